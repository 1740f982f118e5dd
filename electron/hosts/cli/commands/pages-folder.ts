import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { PageFile } from '#shared/api/pages.ts';
import { ReverieError } from '#shared/errors.ts';
import { digest } from '../../../engine/text/index.ts';
import type { Cli } from '../cli.ts';

// Each file ends in a digest of the rest. That is how a later export knows a file as its own, and as never edited.
const SEAL = /\n<!-- reverie (\S+) -->\n$/;

const sealed = (markdown: string): string => `${markdown}\n<!-- reverie ${digest(markdown)} -->\n`;

function isSealed(file: string): boolean {
  const text = readFileSync(file, 'utf8').replaceAll('\r\n', '\n');
  return text === sealed(text.replace(SEAL, ''));
}

function onFolder<Result>(folder: string, work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new ReverieError(
      'invalid-input',
      `${folder} cannot be used as a folder (${error.message}). Choose another.`,
      { cause: error },
    );
  }
}

/** Replaces an earlier export in the folder, so a page that has gone leaves no file. Any other file is left as it is. */
export async function exportToFolder(
  cli: Cli,
  folder: string,
  withPrivate: boolean,
): Promise<{ files: string[]; removed: number }> {
  const { own = [], others = [] } = onFolder(folder, () => {
    mkdirSync(folder, { recursive: true });
    return Object.groupBy(readdirSync(folder, { withFileTypes: true }), (entry) =>
      entry.isFile() && entry.name.endsWith('.md') && isSealed(join(folder, entry.name)) ? 'own' : 'others',
    );
  });
  const taken = others.map(({ name }) => name);
  const files: PageFile[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const some: { files: PageFile[]; next: number | null } = await cli.call('pages.export', {
      private: withPrivate,
      taken,
      offset,
    });
    files.push(...some.files);
    offset = some.next;
  }
  const names = new Set(files.map(({ name }) => name));
  const stale = own.filter(({ name }) => !names.has(name));
  onFolder(folder, () => {
    for (const { name } of stale) rmSync(join(folder, name));
    for (const { name, markdown } of files) writeFileSync(join(folder, name), sealed(markdown), { mode: 0o600 });
  });
  return { files: [...names], removed: stale.length };
}
