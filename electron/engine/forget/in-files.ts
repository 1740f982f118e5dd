import { z } from 'zod';
import { hasCode } from '#shared/errors.ts';
import {
  blocksOfImport,
  blocksOfThreads,
  BOOKKEEPING,
  everyStatement,
  findThread,
  pathsBeingImported,
  type Statement,
  statementsAmong,
  storedAtOf,
  withCopy,
} from '../data/index.ts';
import { type Context, newId, type Work } from '../kernel/index.ts';
import { contextOver, type Debt, openUp, type Removal, withDraft } from '../maintenance/index.ts';
import type { KeptCopy } from '../ports/data-folder.ts';
import { phraseTest, type TextTest } from '../text/index.ts';
import { blocksHolding, type Named } from './named.ts';
import { type Plan, planFor, removalOf } from './plan.ts';

/** A shorter message, such as "thanks", is in any store, and is no sign of what is being forgotten. */
const TELLING_CHARS = 20;
/** In a damaged file a text is known by its start, since a long one lies in several pages. */
const OPENING = { chars: 60, most: 200 } as const;

function fileHolds({ dataFolder }: Context, file: string, holds: TextTest): boolean {
  return Iterator.from(dataFolder.textsIn(file)).some(holds);
}

// Uploads and the hooks' inbox

const WaitingCall = z.object({ path: z.string() });

/** Every upload goes with any forgetting. These hold the phrase or, being archives, may. */
export function uploadsHolding(ctx: Context, holds: TextTest): string[] {
  const { dataFolder } = ctx;
  return dataFolder
    .uploads(pathsBeingImported(ctx))
    .filter(
      (file) =>
        holds(file.split(/[/\\]/).at(-1) ?? '') ||
        ['packed', 'archive'].includes(dataFolder.kindOf(file)) ||
        fileHolds(ctx, file, holds),
    );
}

/** Word of a transcript that has not been taken in, where either holds the phrase. */
export function inboxHolding(ctx: Context, holds: TextTest): string[] {
  return ctx.dataFolder.waitingTranscripts().flatMap(({ file, call }) => {
    const path = WaitingCall.safeParse(call).data?.path;
    return fileHolds(ctx, file, holds) || (path !== undefined && fileHolds(ctx, path, holds)) ? file : [];
  });
}

// Backups

/** What is forgotten, in terms that hold in a copy of this store from any time, and in another store. */
interface Sought extends Pick<Plan, 'proposalIds' | 'withSources'> {
  named: Named;
  /** An id such as `ltm_fact_001` is given in every store, so a block is known by when it was stored too. */
  storedAt: Map<string, number | null>;
  texts: Set<string>;
}

const isTelling = ({ level, text }: Statement): boolean => level !== 'message' || text.length >= TELLING_CHARS;

function soughtBy(ctx: Context, { named, proposalIds, withSources }: Plan): Sought {
  const said = Iterator.from(statementsAmong(ctx, BOOKKEEPING, named.blockIds)).filter(isTelling);
  const texts = new Set(said.map(({ text }) => text));
  const storedAt = new Map(named.blockIds.map((id) => [id, storedAtOf(ctx, BOOKKEEPING, id)]));
  return { named, proposalIds, withSources, storedAt, texts };
}

/** The same blocks, and any that says the very same and that this store does not keep. */
function namedInCopy(ctx: Context, copy: Context, { named, storedAt, texts }: Sought): Named {
  const { holdsPhrase, importId } = named;
  const threadIds = named.threadIds.filter((id) => findThread(copy, id));
  const twins = Iterator.from(everyStatement(copy, BOOKKEEPING))
    .filter((block) => texts.has(block.text) && storedAtOf(ctx, BOOKKEEPING, block.id) !== block.storedAt)
    .map(({ id }) => id)
    .toArray();
  const blockIds = new Set([
    ...named.blockIds.filter((id) => storedAtOf(copy, BOOKKEEPING, id) === storedAt.get(id)),
    ...twins,
    ...blocksOfThreads(copy, BOOKKEEPING, threadIds),
    ...(importId === null ? [] : blocksOfImport(copy, BOOKKEEPING, importId)),
    ...(holdsPhrase ? blocksHolding(copy, holdsPhrase) : []),
  ]);
  return { ...named, threadIds, blockIds: [...blockIds] };
}

/** Null if nothing of it is there. */
function removalFrom(ctx: Context, copy: Context, sought: Sought): Removal | null {
  const plan = planFor(copy, namedInCopy(ctx, copy, sought), sought.withSources, sought.proposalIds);
  const removal = removalOf(plan);
  const { blockIds, threadIds, proposalIds, copies } = removal;
  return [blockIds, threadIds, proposalIds, copies].some(({ length }) => length > 0) ? removal : null;
}

/** For the part of a damaged file that no query can read. */
function bytesTest({ named, texts }: Sought): TextTest {
  if (named.holdsPhrase) return named.holdsPhrase;
  if (texts.size > OPENING.most) return () => true;
  const openings = [...texts].map((text) => phraseTest({ text: text.slice(0, OPENING.chars).toWellFormed() }));
  return (text) => openings.some((holds) => holds(text));
}

function debtTo(ctx: Context, backup: KeptCopy, sought: Sought, onStep: () => void): Promise<Debt | null> {
  return withDraft(ctx.dataFolder, undefined, async (draft) => {
    const seen = { inBytes: false };
    const ifDamaged = (bytes: string): void => void (seen.inBytes = fileHolds(ctx, bytes, bytesTest(sought)));
    const condition = await openUp(ctx.dataFolder, backup, draft, { onStep, ifDamaged });
    const removal =
      condition === 'unreadable'
        ? null
        : withCopy(draft, 'read', (copy) => removalFrom(ctx, contextOver(ctx, copy), sought));
    return removal || seen.inBytes ? { id: newId(ctx.random, 'debt'), removal } : null;
  });
}

/** Looks in each backup that `found` lacks, and adds to it what must leave that one, or null. */
export async function searchBackups(
  ctx: Context,
  plan: Plan,
  work: Work,
  found = new Map<string, Debt | null>(),
): Promise<Map<string, Debt | null>> {
  const backups = ctx.dataFolder.backups();
  let sought: Sought | undefined;
  for (const [index, backup] of backups.entries()) {
    if (found.has(backup.name)) continue;
    const onStep = (): void => work.progress('Looking in the backups', index / backups.length);
    try {
      found.set(backup.name, await debtTo(ctx, backup, (sought ??= soughtBy(ctx, plan)), onStep));
    } catch (error) {
      // Another process has packed it, or let it go, since the list was read.
      if (!hasCode(error, 'not-found') || ctx.dataFolder.sizeOf(backup.file) !== null) throw error;
    }
  }
  return found;
}
