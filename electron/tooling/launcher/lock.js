import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 100;
/** A lock this old is a leftover, even if some other process has been given its holder's id. */
const STALE_AFTER_MS = 30 * 60 * 1000;

/**
 * Runs `work` while no other launcher does: an editor starts its hooks and its MCP server all at once.
 * @param {string} file
 * @param {() => void} work
 */
export async function exclusively(file, work) {
  while (!take(file)) {
    if (isAbandoned(file)) rmSync(file, { force: true });
    else await sleep(POLL_MS);
  }
  try {
    work();
  } finally {
    rmSync(file, { force: true });
  }
}

/** @param {string} file */
function take(file) {
  try {
    writeFileSync(file, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  }
}

/** @param {string} file */
function isAbandoned(file) {
  try {
    const holder = Number(readFileSync(file, 'utf8'));
    // Signal 0 only asks whether the process exists.
    if (holder > 0) process.kill(holder, 0);
    return Date.now() - statSync(file).mtimeMs > STALE_AFTER_MS;
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/** @param {unknown} error */
function codeOf(error) {
  return error instanceof Error && 'code' in error ? error.code : undefined;
}
