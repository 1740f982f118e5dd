import { copyFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { createPatch } from 'diff';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { titleOfClient } from '#shared/api/clients.ts';
import { ClientName, type Connection, type connectMethods, type FileChange } from '#shared/api/connect.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { decodeText } from '../../adapters/system/text.ts';
import { listClients } from '../../engine/clients/index.ts';
import type { Feature } from '../../engine/kernel/index.ts';
import { CLIENTS } from './clients.ts';
import { CLIENT_VARIABLE } from './launch.ts';

interface Planned {
  file: string;
  before: string;
  after: string;
}

interface Setting {
  client: ClientName;
  connected: boolean;
  preview: boolean;
}

/** Every file is read and edited before any is written, so one that cannot be read leaves all as they were. */
function planChanges(env: NodeJS.ProcessEnv, client: ClientName, connected: boolean): Planned[] {
  return CLIENTS[client]
    .files(env)
    .map(([file, edit]) => {
      try {
        const before = existsSync(file) ? decodeText(readFileSync(file)) : '';
        return { file, before, after: edit(before, connected, client, env) };
      } catch (error) {
        const cause =
          error instanceof z.ZodError
            ? 'it is not of the expected shape'
            : toFailure(error).message.split('\n', 1).join('');
        throw new ReverieError(
          'bad-config',
          `${file} cannot be edited (${cause}), so nothing was changed. Mend it and try again.`,
        );
      }
    })
    .filter(({ before, after }) => before !== after);
}

function write({ file, after }: Planned): string | null {
  let backup: string | null = null;
  if (existsSync(file)) {
    // An earlier backup is never overwritten: the first holds the file as it was before Reverie.
    for (let count = 1; backup === null || existsSync(backup); count++)
      backup = `${file}.reverie-backup${count === 1 ? '' : `-${count}`}`;
    copyFileSync(file, backup);
  }
  mkdirSync(dirname(file), { recursive: true });
  writeFileAtomic.sync(file, after);
  return backup;
}

export function setConnected(
  env: NodeJS.ProcessEnv,
  { client, connected, preview }: Setting,
): { changes: FileChange[] } {
  const changes = planChanges(env, client, connected).map((planned) => {
    // No lines of context: these files hold other servers' keys.
    const patch = createPatch(planned.file, planned.before, planned.after, undefined, undefined, { context: 0 });
    return {
      file: planned.file,
      diff: patch.slice(patch.indexOf('\n@@') + 1),
      backup: preview ? null : write(planned),
    };
  });
  return { changes };
}

function connectionOf(env: NodeJS.ProcessEnv, client: ClientName): Connection {
  const title = titleOfClient(client);
  try {
    const ours = planChanges(env, client, false);
    return {
      client,
      title,
      state:
        planChanges(env, client, true).length === 0 ? 'connected' : ours.length === 0 ? 'disconnected' : 'outdated',
      beforeGrants: ours.some(({ before }) => !before.includes(CLIENT_VARIABLE)),
      problem: null,
    };
  } catch (error) {
    return { client, title, state: 'disconnected', beforeGrants: false, problem: toFailure(error).message };
  }
}

export function createConnectFeature(env: NodeJS.ProcessEnv): Feature<typeof connectMethods> {
  const connections = (): Connection[] => ClientName.options.map((client) => connectionOf(env, client));
  return {
    handlers: {
      'clients.list': (ctx) => listClients(ctx, connections()),
      'connect.list': connections,
      'connect.set': (_, setting) => setConnected(env, setting),
    },
  };
}
