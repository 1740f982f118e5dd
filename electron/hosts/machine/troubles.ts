import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const TROUBLES = ['keychain', 'notifications', 'shortcut', 'port'] as const;

/** What only the running desktop app can find out. It leaves a mark, for `reverie doctor` in another process. */
export type Trouble = (typeof TROUBLES)[number];
export type NoteTrouble = (trouble: Trouble, present: boolean) => void;

const markOf = (home: string, trouble: Trouble): string => join(home, 'desktop', `trouble-with-${trouble}`);

export function troubleNoter(home: string): NoteTrouble {
  return (trouble, present) => {
    try {
      mkdirSync(join(home, 'desktop'), { recursive: true, mode: 0o700 });
      if (present) writeFileSync(markOf(home, trouble), '');
      else rmSync(markOf(home, trouble), { force: true });
    } catch (error) {
      // A full disk must not stop what was being noted.
      console.warn(error);
    }
  };
}

export function notedTroubles(home: string): Trouble[] {
  return TROUBLES.filter((trouble) => existsSync(markOf(home, trouble)));
}
