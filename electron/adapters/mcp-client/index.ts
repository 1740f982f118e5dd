import { isDeepStrictEqual } from 'node:util';
import type { ServerDefinition } from '#shared/api/tools.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import type { OfferedTool, ToolServers } from '../../engine/ports/tool-servers.ts';
import { type Connection, openConnection, type Surroundings } from './connection.ts';
import { described } from './definition.ts';
import { changeServers, type Entry, readServers, withPermissions } from './servers-file.ts';

/** A server is started by its first call, and runs until this host closes. */
export function openToolServers(file: string, { env, askShell }: Surroundings): ToolServers {
  const running = new Map<string, { definition: ServerDefinition; connection: Connection }>();
  const ending = new Set<Promise<void>>();

  function change(name: string, changes: (entry: Entry) => Partial<Entry>): void {
    changeServers(file, (all) => all.map((entry) => (entry.name === name ? { ...entry, ...changes(entry) } : entry)));
  }

  /** It may have been replaced meanwhile, by another server of the same name. */
  function note({ name, definition }: Entry, changes: (entry: Entry) => Partial<Entry>): void {
    change(name, (now) => (isDeepStrictEqual(now.definition, definition) ? changes(now) : {}));
  }

  function noteTools(entry: Entry, offered: readonly OfferedTool[]): void {
    note(entry, ({ tools }) => ({ tools: withPermissions(offered, tools), problem: null }));
  }

  async function disconnect(name: string): Promise<void> {
    const closed = running.get(name)?.connection.close();
    running.delete(name);
    if (!closed) return;
    ending.add(closed);
    await closed.finally(() => ending.delete(closed));
  }

  async function start(entry: Entry): Promise<Connection> {
    const { name, definition } = entry;
    void disconnect(name);
    let connection: Connection | undefined;
    try {
      connection = openConnection({ definition, env: { ...env }, askShell }, (offered) => {
        try {
          noteTools(entry, offered);
        } catch {
          // Nobody is waiting for this news. The next call starts it again, and is told why its tools cannot be noted.
          void disconnect(name);
        }
      });
      running.set(name, { definition, connection });
      noteTools(entry, await connection.opened);
      return connection;
    } catch (error) {
      // One that was stopped from here has no problem.
      if (running.get(name)?.connection === connection) note(entry, () => ({ problem: toFailure(error).message }));
      throw error;
    }
  }

  return {
    list: () => readServers(file).map(({ definition, ...entry }) => ({ ...entry, ...described(definition) })),
    put(name, definition, enabled) {
      const added: Entry = { name, definition, enabled, tools: [], problem: null };
      changeServers(file, (all) =>
        [...all.filter((entry) => entry.name !== name), added].sort((a, b) => a.name.localeCompare(b.name)),
      );
    },
    enable: (name, enabled) => change(name, () => ({ enabled })),
    permit: (name, tool, permission) =>
      change(name, ({ tools }) => ({
        tools: tools.map((each) => (each.name === tool ? { ...each, permission } : each)),
      })),
    remove: (name) => changeServers(file, (all) => all.filter((entry) => entry.name !== name)),
    async connect(name) {
      const entry = readServers(file).find((each) => each.name === name);
      if (!entry) throw new ReverieError('not-found', 'It has been removed.');
      const { definition, connection } = { ...running.get(name) };
      if (!connection?.isOpen() || !isDeepStrictEqual(definition, entry.definition)) return start(entry);
      await connection.opened;
      return connection;
    },
    disconnect,
    async close() {
      await Promise.all([...Array.from(running.keys(), disconnect), ...ending]);
    },
  };
}
