import { join } from 'node:path';
import { ROOT } from '../launcher/places.js';

const PERSONAL =
  /^(ANTHROPIC_|CLAUDE_|OPENAI_|(GEMINI|OPENROUTER)_API_KEY$|CODEX_HOME$|FORCE_COLOR$|XDG_(CONFIG|DATA|STATE)_HOME$|REVERIE_(HOME|MEMORY_DB|MODELS)$)/;

/** Tests start many processes and threads from the sources, and each would strip and compile them all again. */
const NODE_COMPILE_CACHE = join(ROOT, 'node_modules', '.cache', 'compiled');

/** The environment of a test: a scratch home, and none of the keys, stores or client settings of whoever runs it. */
export function cleanEnv(home: string): Record<string, string> {
  const kept = Object.entries(process.env).flatMap(([name, value]): [string, string][] =>
    value === undefined || PERSONAL.test(name) ? [] : [[name, value]],
  );
  return { ...Object.fromEntries(kept), HOME: home, USERPROFILE: home, NODE_COMPILE_CACHE };
}
