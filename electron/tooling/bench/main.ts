import { spawnSync } from 'node:child_process';
import { cpus, loadavg } from 'node:os';
import { join } from 'node:path';

/** Each is a script beside this one, and runs in a process of its own. */
const SECTIONS = [
  'search',
  'turn',
  'backlog',
  'imports',
  'threads',
  'graph',
  'pages',
  'conversation',
  'hook',
  'long-work',
];

const words = process.argv.slice(2);
const firstOption = words.findIndex((word) => word.startsWith('-'));
const names = firstOption < 0 ? words : words.slice(0, firstOption);
const options = words.slice(names.length);

if (names.some((name) => !SECTIONS.includes(name)) || (options.length > 0 && names.length !== 1)) {
  console.error(`Usage: npm run bench -- [${SECTIONS.join('|')}]…\nOne section alone can be followed by its options.`);
  process.exit(2);
}

console.log(
  `${cpus().length} × ${cpus()[0]?.model ?? 'unknown'}, Node ${process.version}, load ${loadavg()[0]?.toFixed(1) ?? '?'}`,
);
for (const name of names.length > 0 ? names : SECTIONS) {
  console.log();
  const { status } = spawnSync(process.execPath, [join(import.meta.dirname, `${name}.ts`), ...options], {
    stdio: 'inherit',
  });
  if (status !== 0) process.exitCode = 1;
}
