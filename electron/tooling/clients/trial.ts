import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { MINUTE } from '#shared/time.ts';
import { BUILT } from '../../testing/program.ts';
import { makeRepository } from '../../testing/repositories.ts';
import { type Agent, claudeCode, codex, type Move } from './agents.ts';

const AGENTS = [
  { client: 'claude-code', program: 'claude', start: claudeCode },
  { client: 'codex', program: 'codex', start: codex },
];
const CHECK = `test -f gauge.conf || { echo 'the tide gauge has no configuration file to read' >&2; exit 3; }\n`;

async function tryAgent(client: string, program: string, agent: Agent, home: string): Promise<void> {
  const cwd = makeRepository(join(home, 'tidewatch'));
  writeFileSync(join(cwd, 'check.sh'), CHECK);
  const bare = { HOME: home, PATH: process.env.PATH, TMPDIR: join(home, 'tmp') };
  mkdirSync(bare.TMPDIR);
  async function run(command: string, args: string[], env = {}): Promise<string> {
    const running = promisify(execFile)(command, args, { cwd, env: { ...bare, ...env }, timeout: 2 * MINUTE });
    running.child.stdin?.end();
    return (await running).stdout;
  }
  const reverie = (...args: string[]): Promise<string> => run(process.execPath, [join(BUILT, 'cli.js'), ...args]);
  async function session(prompt: string, ...moves: Move[]): Promise<string[]> {
    await run(program, agent.session(prompt, moves), agent.env);
    return agent.requests();
  }
  function shows(claim: string, text: string | undefined, pattern: RegExp): void {
    assert.ok(pattern.test(text ?? ''), `${client}: not so that ${claim}. It ends:\n${text?.slice(-1500) ?? ''}`);
    console.log(`  ok  ${claim}`);
  }

  console.log(`${client}: ${(await run(program, ['--version'], agent.env)).trim()}`);
  await reverie('remember', 'Is called Ana.', '--core');
  await reverie('remember', 'Releases go out on Thursdays.');
  await reverie('remember', 'The boathouse is painted ochre.');
  await reverie('remember', 'Releases go out on Mondays.', '--scope', 'kiln');
  await reverie('connect', client);
  shows('connect works', await reverie('clients', 'list'), new RegExp(`^${client}  memories`));

  const first = await session(
    'When do releases go out?',
    { recall: 'boathouse' },
    { shell: 'sh check.sh' },
    { shell: 'touch gauge.conf' },
    { shell: 'sh check.sh' },
    { say: 'The gauge needed its own file.' },
  );
  shows('core arrives in the request', first[0], /Is called Ana/);
  shows("the prompt's memory arrives, and no other project's", first[0], /^(?![^]*(Mondays|ochre))[^]*Thursdays/);
  shows('a tool call is answered', first.at(-1), /painted ochre/);
  shows(
    'the transcript is taken in',
    await reverie('memory', 'recall', 'gauge needed', '--scope', 'tidewatch'),
    /its own file/,
  );
  shows(
    'there are receipts',
    await reverie('clients', 'log', client),
    /recall in tidewatch[^]*prompt[^]*session start/,
  );

  rmSync(join(cwd, 'gauge.conf'));
  const second = await session('Carry on.', { shell: 'sh check.sh' }, { say: 'It is back.' });
  shows('the next session is told where the last stopped', second[0], /last-request[^]*releases[^]*its own file/);
  shows('a failure that recurs is given its fix', second.at(-1), /earlier-fix[^]*touch gauge\.conf/);
}

const [installed = ''] = process.argv.slice(2);
for (const { client, program, start } of AGENTS) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'reverie-client-')));
  const agent = await start(home);
  try {
    await tryAgent(client, join(installed, 'node_modules', '.bin', program), agent, home);
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    console.error(error, agent.complaints(), `\nIts home is kept at ${home}`);
    process.exitCode = 1;
  } finally {
    await agent.close();
  }
}
