import { appendFileSync, existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import type { Log } from '../../engine/ports/machine.ts';
import { maskSecrets } from '../../engine/secrets/index.ts';
import { systemCode } from '../system/index.ts';
import { PRIVATE, sizeOf } from './files.ts';

const FILE_BYTES = 1024 * 1024;
const OLD_FILES = 3;
/** An id, a code or a model's name. Anything else could be something that was said. */
const LABEL = /^[\w.:/-]{0,80}$/;

function screened(_name: string, value: unknown): unknown {
  if (typeof value !== 'string') return value;
  return LABEL.test(value) && maskSecrets(value).found.length === 0 ? value : '[withheld]';
}

/** JSON Lines, shared by every process. A line is one append, so lines never interleave. */
export function openLog(folder: string): Log {
  const fileAt = (age: number): string => join(folder, age === 0 ? 'reverie.log' : `reverie.${age}.log`);

  function rotate(): void {
    for (let age = OLD_FILES; age > 0; age--) if (existsSync(fileAt(age - 1))) renameSync(fileAt(age - 1), fileAt(age));
  }

  return (event, fields) => {
    const line = JSON.stringify({ at: new Date().toISOString(), pid: process.pid, event, ...fields }, screened);
    try {
      mkdirSync(folder, { recursive: true, mode: PRIVATE.folder });
      if ((sizeOf(fileAt(0)) ?? 0) >= FILE_BYTES) rotate();
      appendFileSync(fileAt(0), `${line}\n`, { mode: PRIVATE.file });
    } catch (error) {
      // A full disk is what the log may be trying to report, and must not hide the failure that was being logged.
      if (systemCode(error) === undefined) throw error;
    }
  };
}
