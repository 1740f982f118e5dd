import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { decodeText } from '../../adapters/system/text.ts';

function runEditor(env: NodeJS.ProcessEnv, text: string): string {
  const editor = [env.EDITOR, env.VISUAL].find(Boolean);
  if (!editor) throw new ReverieError('invalid-input', 'Give the new wording with --text, or set $EDITOR.');
  const folder = mkdtempSync(join(tmpdir(), 'reverie-edit-'));
  try {
    const file = join(folder, 'memory.md');
    writeFileSync(file, `${text}\n`);
    // Through the shell, as git does, because $EDITOR may hold arguments.
    const { status } = spawnSync(`${editor} "${file}"`, { shell: true, stdio: 'inherit', env });
    if (status !== 0) throw new ReverieError('cancelled', `${editor} failed, so nothing was changed.`);
    return decodeText(readFileSync(file)).replaceAll('\r\n', '\n').trim();
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Opens a text in $EDITOR and saves what comes back. If that is refused, the error holds it, since its file is gone. */
export async function editInEditor<Saved>(
  env: NodeJS.ProcessEnv,
  text: string,
  save: (edited: string) => Promise<Saved>,
): Promise<Saved> {
  const edited = runEditor(env, text);
  try {
    return await save(edited);
  } catch (cause) {
    if (edited === '' || edited === text) throw cause;
    const { code, message } = toFailure(cause);
    throw new ReverieError(code, `${message}\n\nWhat you wrote was not saved:\n${edited}`, { cause });
  }
}
