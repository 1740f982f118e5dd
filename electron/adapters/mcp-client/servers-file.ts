import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { Permission, ServerDefinition } from '#shared/api/tools.ts';
import { ReverieError } from '#shared/errors.ts';
import type { OfferedTool } from '../../engine/ports/tool-servers.ts';
import { decodeText } from '../system/text.ts';

const Entry = z.object({
  name: z.string(),
  definition: ServerDefinition,
  enabled: z.boolean(),
  problem: z.string().nullable(),
  // Kept, so that a turn can offer them without waiting for any server to start.
  tools: z.array(
    z.object({
      name: z.string(),
      description: z.string(),
      inputSchema: z.record(z.string(), z.unknown()),
      permission: Permission,
    }),
  ),
});
export type Entry = z.output<typeof Entry>;

const Stored = z.object({ servers: z.array(Entry) });

export function readServers(file: string): Entry[] {
  if (!existsSync(file)) return [];
  const text = decodeText(readFileSync(file));
  try {
    return Stored.parse(JSON.parse(text)).servers;
  } catch (error) {
    // The parser's own message would quote the file, secrets and all.
    const cause =
      error instanceof z.ZodError ? `"${error.issues[0]?.path.join('.') ?? ''}" is not valid` : 'it is not JSON';
    throw new ReverieError('bad-config', `${file} cannot be read (${cause}). Mend it, or delete it.`);
  }
}

export function changeServers(file: string, change: (servers: Entry[]) => Entry[]): void {
  const before = readServers(file);
  const servers = change(before);
  if (isDeepStrictEqual(servers, before)) return;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(file, `${JSON.stringify({ servers }, null, 2)}\n`, { mode: 0o600 });
}

/** "Always" was said of a tool as it then described itself, so one that has changed asks again. */
export function withPermissions(offered: readonly OfferedTool[], known: Entry['tools']): Entry['tools'] {
  return offered.map((tool) => {
    const { permission = 'ask', ...before } = { ...known.find(({ name }) => name === tool.name) };
    return { ...tool, permission: permission === 'always' && !isDeepStrictEqual(tool, before) ? 'ask' : permission };
  });
}
