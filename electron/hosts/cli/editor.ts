import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ReverieError } from '#shared/errors.ts';
import { decodeText } from '../../adapters/system/text.ts';

export function editInEditor(env: NodeJS.ProcessEnv, text: string): string {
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
