import { ReverieError } from '#shared/errors.ts';
import { createClaude, DEFAULT_MODELS } from '../../adapters/anthropic/index.ts';
import type { LanguageModel } from '../../engine/ports/language-model.ts';
import { createRelayModel } from './relay-model.ts';

const RELAY = 'relay:';

function claude(apiKey: string | undefined): LanguageModel {
  if (!apiKey) throw new ReverieError('no-key', '--brain claude needs a key. Set ANTHROPIC_API_KEY.');
  return createClaude({ apiKey, baseUrl: 'https://api.anthropic.com', models: DEFAULT_MODELS });
}

/** It is given no key: the one in the environment is for Anthropic alone. */
function localServer(url: URL): LanguageModel {
  const model = url.hash.slice(1) || 'local';
  const models = { chat: model, consolidation: model, dream: model };
  return createClaude({ apiKey: null, baseUrl: url.origin + url.pathname, models });
}

/** The model that `--brain` names: `relay:DIR`, `claude`, or a local server's `URL` or `URL#MODEL`. */
export function pickBrain(brain: string, env: NodeJS.ProcessEnv): LanguageModel {
  if (brain === 'claude') return claude(env.ANTHROPIC_API_KEY);
  if (brain.startsWith(RELAY) && brain !== RELAY) return createRelayModel(brain.slice(RELAY.length));
  const url = URL.parse(brain);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return localServer(url);
  throw new ReverieError(
    'invalid-input',
    `"${brain}" is not a brain. Give relay:DIR, claude, or a local server's URL.`,
  );
}
