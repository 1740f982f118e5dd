import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rig } from './rig.ts';

interface Transcript {
  /** As a hook's input names it. */
  session: { sessionId: string; cwd: string; path: string; ended: boolean };
  say: (role: 'user' | 'assistant', text: string) => void;
}

/** A Claude Code transcript in a rig's folder, which grows a turn at a time. */
export function transcriptIn({ home, ctx }: Rig, sessionId: string, cwd: string): Transcript {
  const path = join(home, `${sessionId}.jsonl`);
  let turns = 0;
  return {
    session: { sessionId, cwd, path, ended: false },
    say(role, content) {
      const uuid = `${sessionId}-${++turns}`;
      const timestamp = new Date(ctx.clock.now() + turns).toISOString();
      const line = { type: role, uuid, sessionId, cwd, timestamp, message: { id: uuid, role, content } };
      appendFileSync(path, `${JSON.stringify(line)}\n`);
    },
  };
}
