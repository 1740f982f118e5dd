import { readFileSync, statSync } from 'node:fs';
import writeFileAtomic from 'write-file-atomic';
import { z } from 'zod';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { Settings } from '#shared/settings.ts';
import type { SettingsFile } from '../../engine/ports/machine.ts';
import { decodeText } from '../system/text.ts';

const Stored = z.record(z.string(), z.unknown());

/** It changes whenever the file does, and is empty if there is none. */
export function stampOf(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats ? `${stats.ino}:${stats.mtimeMs}:${stats.size}` : '';
}

function readStored(file: string): Record<string, unknown> {
  if (stampOf(file) === '') return {};
  try {
    return Stored.parse(JSON.parse(decodeText(readFileSync(file)).trim() || '{}'));
  } catch (error) {
    const cause = error instanceof z.ZodError ? 'it is not an object' : toFailure(error).message;
    throw new ReverieError('bad-config', `${file} cannot be read as settings (${cause}). Mend it, or delete it.`);
  }
}

function parse(file: string, stored: Record<string, unknown>): Settings {
  const parsed = Settings.safeParse(stored);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new ReverieError(
    'bad-config',
    `In ${file}, "${issue?.path.join('.') ?? ''}" is not valid (${issue?.message ?? ''}). Mend it, or delete that line.`,
  );
}

/** Only what the user has set is written, so that the rest follows the defaults; keys of a later version are kept. */
export function openSettingsFile(file: string): SettingsFile {
  let stamp: string | undefined;
  let settings: Settings;
  return {
    get() {
      const now = stampOf(file);
      if (now !== stamp) [settings, stamp] = [parse(file, readStored(file)), now];
      return settings;
    },
    set(changes) {
      writeFileAtomic.sync(file, `${JSON.stringify({ ...readStored(file), ...changes }, null, 2)}\n`, { mode: 0o600 });
      stamp = undefined;
    },
  };
}
