import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { ROOT } from './places.js';

const LOCKFILE = JSON.stringify({ packages: { '': {}, 'node_modules/vite': { version: '1.0.0' } } });

/** The real launcher in a tiny checkout, where npm, the build and micromamba are scripts that note their calls. */
const FILES = {
  'package.json': '{ "type": "module" }',
  'package-lock.json': LOCKFILE,
  'steps.log': '',
  'electron/hosts/cli.js': `
    const [mode, ...rest] = process.argv.slice(2);
    if (mode === 'wait') {
      process.on('SIGTERM', () => process.stdout.write(', stopped', () => process.exit(7)));
      setTimeout(() => {}, 60_000);
      process.stdout.write('waiting');
    } else if (mode === 'echo') process.stdin.pipe(process.stdout);
    else console.log(JSON.stringify([mode, ...rest]));`,
  'electron/tooling/build/main.ts': `
    import fs from 'node:fs';
    console.log('noise');
    fs.appendFileSync('steps.log', 'build ');
    fs.cpSync('electron/hosts/cli.js', 'dist/node/cli.js');`,
  'npm-cli.js': `
    import fs from 'node:fs';
    console.log('noise');
    fs.appendFileSync('steps.log', 'install ');
    fs.mkdirSync('node_modules/vite', { recursive: true });
    fs.writeFileSync('node_modules/.package-lock.json', fs.readFileSync('package-lock.json'));`,
  'old-node.cjs': `Object.defineProperty(process.versions, 'node', { value: '20.1.0' });`,
  'tools/micromamba': `#!${process.execPath}
    import fs from 'node:fs';
    const prefix = process.argv[process.argv.indexOf('--prefix') + 1];
    fs.appendFileSync('steps.log', 'node ');
    fs.mkdirSync(prefix + '/bin', { recursive: true });
    fs.symlinkSync(process.execPath, prefix + '/bin/node');`,
};

function newCheckout({ oldNode = false, micromamba = true } = {}) {
  const cwd = mkdtempSync(join(homedir(), 'a checkout '));
  const write = (path: string, content: string) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), content, { mode: 0o755 });
  };
  for (const [path, content] of Object.entries(FILES)) write(path, content);
  for (const path of ['bin', 'electron/tooling/launcher'])
    cpSync(join(ROOT, path), join(cwd, path), { recursive: true });

  const env = {
    PATH: micromamba ? join(cwd, 'tools') : '',
    REVERIE_CACHE: join(cwd, 'cache'),
    npm_execpath: join(cwd, 'npm-cli.js'),
  };
  const command = [...(oldNode ? ['--require', './old-node.cjs'] : []), 'bin/reverie.js'];
  return {
    cwd,
    write,
    steps: () => readFileSync(join(cwd, 'steps.log'), 'utf8').trim(),
    start: (...args: string[]) => spawn(process.execPath, [...command, ...args], { cwd, env }),
    run: (...args: string[]) =>
      spawnSync(process.execPath, [...command, ...args], { cwd, env, encoding: 'utf8', input: 'from stdin' }),
  };
}

test('a fresh checkout is installed and built once, with nothing on standard output but the result', () => {
  const checkout = newCheckout();
  expect(checkout.run('ask', 'two words')).toMatchObject({ status: 0, stdout: '["ask","two words"]\n' });
  expect(checkout.run('again')).toMatchObject({ stdout: '["again"]\n', stderr: '' });
  expect(checkout.steps()).toBe('install build');
});

test('a change to the source is built, one to a test is not, and a new package is installed', () => {
  const checkout = newCheckout();
  checkout.run('first');
  checkout.write('electron/hosts/cli.js', 'console.log("changed")');
  expect(checkout.run().stdout).toBe('changed\n');
  checkout.write('electron/hosts/cli.test.ts', '');
  checkout.run();
  expect(checkout.steps()).toBe('install build build');
  checkout.write('package-lock.json', LOCKFILE.replace('1.0.0', '2.0.0'));
  checkout.run();
  expect(checkout.steps()).toBe('install build build install build');
});

test('commands that start together share one set-up, even after a launcher was killed in it', async () => {
  const checkout = newCheckout();
  checkout.write('.setup.lock', String(spawnSync(process.execPath, ['--version']).pid));
  checkout.run('first');
  rmSync(join(checkout.cwd, 'dist'), { recursive: true });
  const outputs = await Promise.all(['a', 'b', 'c'].map((name) => text(checkout.start(name).stdout)));
  expect(outputs).toEqual(['["a"]\n', '["b"]\n', '["c"]\n']);
  expect(checkout.steps()).toBe('install build build');
});

test('a failed build is shown, and the old one is not run', () => {
  const checkout = newCheckout();
  checkout.run('first');
  checkout.write('electron/tooling/build/main.ts', 'console.log("Line 3 is wrong."); process.exit(1);');
  const { status, stdout, stderr } = checkout.run('second');
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toContain('Line 3 is wrong.\nThe build failed.');
});

describe.skipIf(process.platform === 'win32')('on a Node that is too old', () => {
  test('without micromamba it says which is needed', () => {
    const { status, stderr } = newCheckout({ oldNode: true, micromamba: false }).run('ask');
    expect(status).toBe(1);
    expect(stderr).toMatch(/^Reverie needs Node 24 or later, and this is 20\.1\.0\. Install it .*\n$/);
  });

  test('it fetches a newer one once, says so, and passes standard input through', () => {
    const checkout = newCheckout({ oldNode: true });
    expect(checkout.run('first').stderr).toContain('Getting it from conda-forge');
    expect(checkout.run('echo')).toMatchObject({ status: 0, stdout: 'from stdin', stderr: '' });
    expect(checkout.steps()).toBe('node install build');
  });

  test.each([
    ['SIGTERM', 7],
    ['SIGKILL', null],
  ] as const)('%s to the launcher stops the command cleanly', async (signal, status) => {
    const launcher = newCheckout({ oldNode: true }).start('wait');
    await once(launcher.stdout, 'readable');
    launcher.kill(signal);
    const [output] = await Promise.all([text(launcher.stdout), once(launcher, 'exit')]);
    expect([output, launcher.exitCode]).toEqual(['waiting, stopped', status]);
  });
});
