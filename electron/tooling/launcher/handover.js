import { spawn } from 'node:child_process';

const PARENT = 'REVERIE_LAUNCHER_PID';
const WATCH_EVERY_MS = 200;
/** @type {NodeJS.Signals[]} */
const FORWARDED = ['SIGINT', 'SIGTERM', 'SIGHUP'];

/**
 * Runs this same command under another Node, with the same streams and signals, and ends as that does.
 * @param {string} node
 */
export function handOver(node) {
  const child = spawn(node, process.argv.slice(1), {
    stdio: 'inherit',
    env: { ...process.env, [PARENT]: String(process.pid) },
  });
  for (const signal of FORWARDED) {
    // A terminal sends Ctrl-C to the child as well, and a second one would cut its clean-up short.
    process.on(signal, () => (signal === 'SIGINT' && process.stdin.isTTY) || child.kill(signal));
  }
  child.on('exit', (code, signal) => {
    if (signal === null) process.exit(code);
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  });
}

/**
 * Ends this process when the launcher above it has gone. A kill cannot be forwarded, and the shell through which npm
 * runs a script forwards nothing.
 * @param {boolean} underNpm
 */
export function followParent(underNpm) {
  const launcher = process.env[PARENT];
  Reflect.deleteProperty(process.env, PARENT);
  if (launcher === undefined && !underNpm) return;

  const parent = launcher === undefined ? process.ppid : Number(launcher);
  const watch = setInterval(() => {
    if (process.ppid === parent) return;
    clearInterval(watch);
    process.kill(process.pid, 'SIGTERM');
  }, WATCH_EVERY_MS).unref();
}
