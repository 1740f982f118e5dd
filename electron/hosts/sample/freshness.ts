import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { api, type MethodName } from '#shared/api/index.ts';
import { type Instant, isoDay } from '#shared/time.ts';
import { clientOver, type Dispatch, type Engine } from '../../engine/index.ts';

/** It holds the day on which the sample was built, and is there only until the user changes something. */
const MARK = 'untouched';

/** Beside what only reads. The sample's settings are the user's own again at each opening. */
const LEAVE_NOTHING: readonly MethodName[] = [
  'attachments.held',
  'conversations.markdown',
  'memory.place',
  'pages.catchUp',
  'proposals.ids',
  'proposals.seen',
  'reminders.fire',
  'settings.set',
  'today.brief',
  'upkeep.running',
];
const LOOKING = new Set<string>([
  ...LEAVE_NOTHING,
  ...Object.entries(api).flatMap(([name, { reads }]) => (reads ? name : [])),
]);

export function markUntouched(folder: string, builtAt: Instant): void {
  writeFileSync(join(folder, MARK), isoDay(builtAt));
}

/** Its due dates, brief and last dream go by the day of building, so an older one has little to show. */
export function wantsRebuilding(storeFile: string, now: Instant): boolean {
  const mark = join(dirname(storeFile), MARK);
  const mayBeOpen = existsSync(`${storeFile}-wal`);
  return !mayBeOpen && existsSync(mark) && readFileSync(mark, 'utf8') !== isoDay(now);
}

/** Any call that is not known to be only a look keeps the sample for good. */
export function noticingUse(engine: Engine, storeFile: string): Engine {
  const dispatch: Dispatch = (sender, name, input, signal) => {
    if (!LOOKING.has(name)) rmSync(join(dirname(storeFile), MARK), { force: true });
    return engine.dispatch(sender, name, input, signal);
  };
  return { ...engine, dispatch, client: (sender) => clientOver(dispatch, engine.subscribe, sender) };
}
