import { createInterface } from 'node:readline/promises';
import type { Client, MethodName } from '#shared/api/index.ts';
import type { LongWork } from '#shared/api/upkeep.ts';
import { ReverieError } from '#shared/errors.ts';
import { connectSocket } from '../socket/connect.ts';
import { locate } from '../wiring/paths.ts';
import { printable, progressLine, toJson } from './terminal.ts';

/** What a command is given. Results go to standard output; all else goes to standard error. */
export interface Cli {
  env: NodeJS.ProcessEnv;
  json(): boolean;
  /** The running app if there is one, so that its model is warm; otherwise an engine of this process's own. */
  client(): Promise<Client>;
  call: Client['call'];
  /** Prints the value under `--json`, and the text otherwise. */
  print(value: unknown, text: () => string): void;
  /** Part of a streamed result, with no newline added. */
  write(text: string): void;
  warn: (text: string) => void;
  /** Rewrites one line in a terminal; elsewhere it prints a line every few seconds. */
  progress: (text: string) => void;
  /** Asks before something is destroyed, unless `yes`. With no terminal to ask at, it refuses. */
  confirm(question: string, yes: boolean | undefined): Promise<void>;
  close(): Promise<void>;
}

type Connection = Client & { close(): void | Promise<void> };

const PROGRESS_LINE_EVERY_MS = 3000;

const LONG_WORK: ReadonlySet<MethodName> = new Set([
  'forget.apply',
  'imports.undo',
  'recall.reindex',
  'upkeep.backup',
  'upkeep.check',
  'upkeep.export',
  'upkeep.restore',
]);

/**
 * Shows a call's long work, and cancels it at Ctrl-C. The engine is asked to, and the call is waited for, since only
 * the engine knows whether it was in time. A second Ctrl-C ends the process, which is safe at any moment.
 */
export async function followWork<Result>(
  client: Client,
  { progress, warn }: Pick<Cli, 'progress' | 'warn'>,
  call: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const others = new Set((await client.call('upkeep.running', {})).map(({ id }) => id));
  const aborting = new AbortController();
  let own: LongWork | undefined;
  const stop = client.subscribe((event) => {
    if (event.type !== 'maintenance.progress') return;
    own = event.running.find(({ id }) => !others.has(id));
    if (own) progress(progressLine(own));
  });
  function interrupt(): void {
    if (!own) aborting.abort();
    else if (!own.cancellable) warn('It is too late to cancel, so it is being finished. Ctrl-C again stops waiting.');
    else client.call('upkeep.cancel', { id: own.id }).catch(() => aborting.abort());
  }
  process.once('SIGINT', interrupt);
  try {
    return await call(aborting.signal);
  } finally {
    process.off('SIGINT', interrupt);
    stop();
  }
}

async function connect(env: NodeJS.ProcessEnv): Promise<Connection> {
  const running = await connectSocket(locate(env).storeFile, 'user');
  if (running) return running;
  const { openHost } = await import('../wiring/index.ts');
  const host = await openHost({ env, lifetime: 'short', workApart: process.stderr.isTTY });
  return { ...host.client('user'), close: () => host.close() };
}

export function createCli(env: NodeJS.ProcessEnv, json: () => boolean): Cli {
  const { stdin, stdout, stderr } = process;
  let connection: Promise<Connection> | undefined;
  let progressAt = 0;

  function endProgress(): void {
    if (stderr.isTTY && progressAt > 0) stderr.write('\r\x1b[K');
    progressAt = 0;
  }

  function warn(text: string): void {
    endProgress();
    stderr.write(`${printable(text)}\n`);
  }

  function write(text: string): void {
    endProgress();
    stdout.write(printable(text));
  }

  const client = (): Promise<Connection> =>
    (connection ??= connect(env).then((opened) => {
      opened.subscribe((event) => {
        if (event.type === 'notice' && !event.desktop) warn([event.title, event.body].filter(Boolean).join(': '));
      });
      return opened;
    }));

  function progress(text: string): void {
    if (stderr.isTTY) stderr.write(`\r\x1b[K${printable(text).slice(0, stderr.columns - 1)}`);
    else if (Date.now() - progressAt >= PROGRESS_LINE_EVERY_MS) stderr.write(`${printable(text)}\n`);
    else return;
    progressAt = Date.now();
  }

  return {
    env,
    json,
    client,
    warn,
    write,
    async call(name, input, signal) {
      const opened = await client();
      if (signal || !stderr.isTTY || !LONG_WORK.has(name)) return opened.call(name, input, signal);
      return followWork(opened, { progress, warn }, (own) => opened.call(name, input, own)).finally(endProgress);
    },
    print: (value, text) => write(`${json() ? toJson(value) : text()}\n`),
    progress,
    async confirm(question, yes) {
      if (yes) return;
      if (!stdin.isTTY)
        throw new ReverieError(
          'invalid-input',
          'This cannot be undone, and there is no terminal to ask at. Add --yes.',
        );
      const lines = createInterface({ input: stdin, output: stderr });
      const answer = await lines.question(`${printable(question)} [y/N] `).finally(() => lines.close());
      if (!/^y(es)?$/i.test(answer.trim())) throw new ReverieError('cancelled', 'Nothing was changed.');
    },
    async close() {
      endProgress();
      // A connection that failed to open has already been reported by the command that wanted it.
      await connection?.then(
        (opened) => opened.close(),
        () => undefined,
      );
    },
  };
}
