import { posix } from 'node:path';
import { oncePerFolder, type Neighbours } from './neighbours.ts';
import { noteName, notePath, parseNote, propertyOf, type Note } from './note.ts';

const FOLDERS_IN_A_LINK = 4;

/** What the notes of an import are called, so that a name which several have can be told apart. */
export interface Vault {
  isShared(permalink: string): boolean;
  /** The name under which a link in the note at `from` finds its note. */
  resolve(target: string, from: string): string;
}

/** What links may call a note: its title, its aliases, and as much of its path as they need. */
export function namesOf(path: string, note: Note): string[] {
  const aliases = propertyOf(note, 'aliases', 'alias').flatMap((alias) => alias.split(','));
  const titles = [...propertyOf(note, 'title', 'name').slice(0, 1), ...propertyOf(note, 'permalink').slice(0, 1)];
  return [...new Set([...pathNames(path), ...[...titles, ...aliases].map(noteName)])];
}

/** "Kyoto", "Places/Kyoto" and so on, and last the whole path. */
function pathNames(path: string): string[] {
  const segments = notePath(path).split('/');
  const endings = Array.from({ length: FOLDERS_IN_A_LINK }, (_, folders) => segments.slice(-1 - folders).join('/'));
  return [...endings, notePath(path)].map(noteName);
}

const vaults = oncePerFolder(async (neighbours): Promise<Vault> => {
  const holders = new Map<string, string[]>();
  const permalinks = new Map<string, number>();
  for (const { path } of neighbours.files.filter((file) => /\.(md|markdown)$/i.test(file.path))) {
    const note = parseNote(await neighbours.headAt(path));
    const [permalink = ''] = propertyOf(note, 'permalink');
    permalinks.set(permalink, (permalinks.get(permalink) ?? 0) + 1);
    for (const name of namesOf(path, note)) {
      if (!holders.get(name)?.push(path)) holders.set(name, [path]);
    }
  }
  return {
    isShared: (permalink) => (permalinks.get(permalink) ?? 0) > 1,
    resolve(target, from) {
      const paths = holders.get(noteName(target)) ?? [];
      const [beside] = holders.get(noteName(posix.resolve('/', posix.dirname(notePath(from)), target))) ?? [];
      const meant = beside ?? (paths.length > 1 ? nearest(paths, from) : undefined);
      const ownName = meant && pathNames(meant).find((name) => holders.get(name)?.length === 1);
      return ownName ?? noteName(target);
    },
  };
});

export function vaultOf(neighbours: Neighbours): Promise<Vault> {
  return vaults(neighbours, '');
}

/** The one that is fewest folders up from the note, and then fewest down. */
function nearest(paths: string[], from: string): string | undefined {
  const distance = (path: string): number => {
    const steps = posix.relative(posix.dirname(`/${from}`), `/${path}`).split('/');
    return steps.filter((step) => step === '..').length * 1000 + steps.length;
  };
  return paths.map((path) => ({ path, distance: distance(path) })).sort((a, b) => a.distance - b.distance)[0]?.path;
}
