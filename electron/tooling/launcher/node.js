import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { exclusively } from './lock.js';
import { findOnPath } from './places.js';
import { runStep, say } from './report.js';

const NODE = 24;

/**
 * On an older Node the SQLite binding ends in a segfault, and TypeScript cannot be run as it is.
 * @param {string} version
 */
export function isNewEnough(version) {
  return Number.parseInt(version, 10) >= NODE;
}

/** The path of a Node that is new enough, which is fetched once. */
export async function obtainNode() {
  // Under the account's real home, so that it outlives a scratch HOME.
  const cache = process.env.REVERIE_CACHE ?? join(userInfo().homedir, '.cache', 'reverie');
  const prefix = join(cache, `node-${NODE}`);
  const node = join(prefix, process.platform === 'win32' ? 'node.exe' : 'bin/node');
  const complete = join(prefix, '.complete');
  if (existsSync(complete)) return node;

  const needed = `Reverie needs Node ${NODE} or later, and this is ${process.versions.node}.`;
  const advice = 'Install it from https://nodejs.org and run this again.';
  const micromamba = findOnPath('micromamba');
  if (micromamba === undefined) throw new Error(`${needed} ${advice}`);

  mkdirSync(cache, { recursive: true });
  await exclusively(`${prefix}.lock`, () => {
    if (existsSync(complete)) return;
    say(`${needed} Getting it from conda-forge into ${prefix}, once.`);
    rmSync(prefix, { recursive: true, force: true });
    const args = ['create', '--yes', '--root-prefix', join(cache, 'mamba'), '--prefix', prefix];
    runStep(micromamba, [...args, '--channel', 'conda-forge', `nodejs=${NODE}`], {
      failure: `Node ${NODE} could not be fetched. ${advice}`,
    });
    writeFileSync(complete, '');
  });
  return node;
}
