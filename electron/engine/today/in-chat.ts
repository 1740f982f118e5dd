import type { Item } from '#shared/api/today.ts';
import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import { awaitsAnswer, chatIn, hasBlock, markRaised, putInView } from '../data/index.ts';
import { type Context, element, estimateTokens, fitting, preview, type Run, section } from '../kernel/index.ts';
import { type Entry, entriesFor } from './agenda.ts';
import { hereAndNow } from './calendar.ts';

const MOST_DUE = 8;
const ITEM_CHARS = 200;

/** What a model is shown, with the messages that it may then cite. */
interface Told {
  text: string;
  ids: string[];
}

/**
 * Those of the chat's own project, or of none. A chat in no project may read them all, but to be told of one unasked
 * would tie each of its answers to that project.
 */
function entriesIn(ctx: Context, thread: Thread): Entry[] {
  return entriesFor(ctx, chatIn(thread), hereAndNow(ctx)).filter(
    ({ item }) => (item.scope ?? thread.scope) === thread.scope,
  );
}

function citeOf(ctx: Context, thread: Thread, { source }: Item): string | null {
  return source && hasBlock(ctx, chatIn(thread), source.blockId) ? source.blockId : null;
}

function lineOf(ctx: Context, thread: Thread, item: Item, note?: string): string {
  const { id, type, text, when, repeats, overdue } = item;
  const attributes = {
    id,
    type,
    due: when,
    repeats,
    overdue: overdue ? 'yes' : null,
    cite: citeOf(ctx, thread, item),
    note,
  };
  return element('item', attributes, preview(text, ITEM_CHARS));
}

/** Records that the thread has them in view, so that a private mark on one passes to what it then says. */
function show(ctx: Context, thread: Thread, entries: readonly Entry[]): string[] {
  const marks = entries.flatMap((entry) => entry.marks);
  putInView(ctx, thread.id, marks);
  return entries.flatMap(({ item }) => citeOf(ctx, thread, item) ?? []);
}

/** A snooze or a repeat makes it due anew. */
const occasionOf = ({ at, day }: Item): string => String(at ?? day);

/** A reply that failed has told the user nothing, and a new version of one should say what the old one did. */
function isNews(ctx: Context, { item, raisedFor, raisedIn }: Entry, asked: Block): boolean {
  return raisedFor !== occasionOf(item) || raisedIn === asked.id || awaitsAnswer(ctx, raisedIn);
}

/** What is due, for the reply to a message. An incognito chat brings nothing up, since it can leave no record of that. */
function takeDue(
  ctx: Context,
  thread: Thread,
  asked: Block,
  fits: (entry: Entry, news: boolean) => boolean,
): { entries: Entry[]; news: Set<Entry> } {
  const due = entriesIn(ctx, thread).filter(({ item }) => item.due);
  const news = new Set(thread.incognito ? [] : due.filter((entry) => isNews(ctx, entry, asked)));
  // A private one is shown only to be brought up, or every chat would be private for as long as it is due.
  const others = due.filter((entry) => !news.has(entry) && !entry.item.private);
  const entries = [...news, ...others].slice(0, MOST_DUE).filter((entry) => fits(entry, news.has(entry)));
  for (const { item } of entries.filter((entry) => news.has(entry)))
    markRaised(ctx, { id: item.id, raisedFor: occasionOf(item), raisedIn: asked.id });
  return { entries, news };
}

const ABOUT =
  "After your answer, mention in a line each item noted 'bring up'. Mention no other unless it bears on the message.";

/** For a turn's prompt. */
export function dueForTurn(ctx: Context, { thread, commit }: Run, messages: readonly Block[], tokens: number): Told {
  const asked = messages.findLast(({ role }) => role === 'user');
  if (thread.kind !== 'conversation' || !asked || !entriesIn(ctx, thread).some(({ item }) => item.due))
    return { text: '', ids: [] };
  const line = ({ item }: Entry, news: boolean): string => lineOf(ctx, thread, item, news ? 'bring up' : undefined);
  return commit(() => {
    let left = tokens;
    const { entries, news } = takeDue(
      ctx,
      thread,
      asked,
      (entry, isNew) => (left -= estimateTokens(line(entry, isNew))) >= 0,
    );
    const lines = entries.map((entry) => line(entry, news.has(entry)));
    return { text: section('due', lines, { about: ABOUT }), ids: show(ctx, thread, entries) };
  });
}

/** For a reply that no model writes: what is due and has not been brought up. It needs a transaction. */
export function dueToBringUp(ctx: Context, thread: Thread, asked: Block): Item[] {
  const { entries } = takeDue(ctx, thread, asked, (_, news) => news);
  show(ctx, thread, entries);
  return entries.map(({ item }) => item);
}

/** For a model that asks: all that is open, soonest first. It needs a transaction. */
export function agendaForChat(ctx: Context, thread: Thread, tokens: number): Told {
  const open = entriesIn(ctx, thread);
  const entries = fitting(open, tokens, ({ item }) => lineOf(ctx, thread, item));
  const lines = entries.map(({ item }) => lineOf(ctx, thread, item));
  const text = section('agenda', lines, { more: open.length - entries.length || null }) || 'Nothing is open.';
  const elsewhere =
    thread.scope === null ? '\nWhat belongs to a project is not listed here. The Today view has it all.' : '';
  return { text: text + elsewhere, ids: show(ctx, thread, entries) };
}
