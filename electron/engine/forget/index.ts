import { type forgetMethods, type Forgetting, isNothing, type UndoPreview } from '#shared/api/forget.ts';
import { pathsBeingImported, storeVersion } from '../data/index.ts';
import type { Context, Feature, Task, Work } from '../kernel/index.ts';
import { type Debt, finishForgetting, oweScrub } from '../maintenance/index.ts';
import { runJob } from '../threads/index.ts';
import { carryOut } from './carry-out.ts';
import { describePlan, describeUndo } from './describe.ts';
import { inboxHolding, searchBackups, uploadsHolding } from './in-files.ts';
import { namedBy } from './named.ts';
import { type Plan, planFor, removalOf, type Request, scratchFilesOf } from './plan.ts';
import { planUndo } from './undo-import.ts';

export { restartJobs } from './carry-out.ts';
export { planUndo } from './undo-import.ts';

/** The clients feature's job, which depends on this one through imports. */
const INBOX_JOB = { job: 'inbox', title: 'Taking in transcripts' };

interface Survey {
  plan: Plan;
  /** Scratch files and word of transcripts, which go one by one. */
  files: string[];
  forgetting: Forgetting;
  /** Of the store, as it was read. */
  version: string | null;
}

function survey(ctx: Context, { target, withSources }: Request): Survey {
  const plan = planFor(ctx, namedBy(ctx, target), withSources);
  const { holdsPhrase } = plan.named;
  const files = [...scratchFilesOf(ctx, plan), ...(holdsPhrase ? inboxHolding(ctx, holdsPhrase) : [])];
  const uploads = holdsPhrase ? uploadsHolding(ctx, holdsPhrase) : [];
  const forgetting = describePlan(ctx, target, plan, files.length + uploads.length);
  return { plan, files, forgetting, version: storeVersion(ctx) };
}

function withBackups(forgetting: Forgetting, debts: Map<string, Debt | null>): Forgetting {
  return { ...forgetting, onlyInBackups: isNothing(forgetting) ? [...debts.values()].filter(Boolean).length : 0 };
}

const PREVIEW: Task<Request, Forgetting> = {
  name: 'forget-preview',
  async run(ctx, request, work) {
    const { plan, forgetting } = ctx.store.snapshot(() => survey(ctx, request));
    // Opening every backup is slow, and changes the answer only when the store has nothing.
    return isNothing(forgetting) ? withBackups(forgetting, await searchBackups(ctx, plan, work)) : forgetting;
  },
};

/**
 * The backups are searched while the words are still at hand, and what must leave each is written down as ids. So the
 * scrub can be finished after a kill, and the phrase is never kept.
 */
async function forget(ctx: Context, request: Request, work: Work): Promise<Forgetting> {
  const { dataFolder } = ctx;
  work.progress('Finding all that came of it');
  const ahead = ctx.store.snapshot(() => survey(ctx, request));
  const debts = new Map<string, Debt | null>();

  function commit(): { forgetting: Forgetting; draftKeys: string[] } | null {
    // Another process has just made one.
    if (dataFolder.backups().some(({ name }) => !debts.has(name))) return null;
    const { plan, files, forgetting } = storeVersion(ctx) === ahead.version ? ahead : survey(ctx, request);
    work.progress('Removing it');
    const draftKeys = carryOut(ctx, removalOf(plan));
    oweScrub(ctx);
    work.settle();
    for (const [name, debt] of debts) if (debt) dataFolder.addDebt(name, debt);
    for (const file of files) dataFolder.remove(file);
    // A mistyped phrase must not cost an upload.
    if (!isNothing(withBackups(forgetting, debts))) dataFolder.removeUploads(pathsBeingImported(ctx));
    return { forgetting, draftKeys };
  }

  for (;;) {
    await searchBackups(ctx, ahead.plan, work, debts);
    const done = await work.alone(() => ctx.store.transaction(commit));
    if (!done) continue;
    ctx.emit({ type: 'forgotten', draftKeys: done.draftKeys });
    await finishForgetting(ctx, work);
    return withBackups(done.forgetting, debts);
  }
}

const FORGET: Task<Request, Forgetting> = { name: 'forget', title: 'Forgetting', run: forget };

const PREVIEW_UNDO: Task<string, UndoPreview> = {
  name: 'undo-import-preview',
  run: (ctx, id) => ctx.store.snapshot(() => describeUndo(ctx, planUndo(ctx, id))),
};

export const forgetFeature: Feature<typeof forgetMethods> = {
  handlers: {
    'forget.preview': (ctx, request, { signal }) => ctx.maintain(PREVIEW, request, signal),
    async 'forget.apply'(ctx, request, { signal }) {
      // Or a waiting transcript or receipt would bring the phrase straight back. The rest of it is kept this way.
      if (
        request.target.kind === 'phrase' &&
        ctx.dataFolder.waitingTranscripts().length + ctx.receipts.waiting().length > 0
      )
        await runJob(ctx, INBOX_JOB, signal);
      return ctx.maintain(FORGET, request, signal);
    },
    'imports.previewUndo': (ctx, { id }, { signal }) => ctx.maintain(PREVIEW_UNDO, id, signal),
  },
  tasks: [PREVIEW, FORGET, PREVIEW_UNDO],
};
