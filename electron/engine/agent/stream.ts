import { replaceCitations } from '#shared/citations.ts';
import { type Context, perEngine } from '../kernel/index.ts';

/** What may yet become a citation, with the space before it. */
const UNFINISHED_MARK = / ?(?:\[(?:\[[\w-]{0,80}\]?)?)?$/;
const LONGEST_MARK = 84;

/** Only what is on screen: the reply itself is in the store at each step. */
const shownText = perEngine(() => new Map<string, string>());

/** Leaves out any citation of something that the model was not given. */
export function withCheckedCitations(text: string, givenIds: readonly string[]): string {
  return replaceCitations(text, (id) => (givenIds.includes(id) ? `[[${id}]]` : ''));
}

export function showReply(ctx: Context, threadId: string, text: string): void {
  const before = shownText(ctx).get(threadId) ?? '';
  if (text === before) return;
  const offset = text.startsWith(before) ? before.length : 0;
  shownText(ctx).set(threadId, text);
  ctx.emit({ type: 'chat.delta', threadId, offset, text: text.slice(offset) });
}

/** Holds back a citation until it is whole, so that a false one never shows. */
export function showPartialReply(ctx: Context, threadId: string, text: string, givenIds: readonly string[]): void {
  const held = UNFINISHED_MARK.exec(text.slice(-LONGEST_MARK))?.[0] ?? '';
  showReply(ctx, threadId, withCheckedCitations(text.slice(0, text.length - held.length), givenIds));
}

/** For a reply that goes on after a wait: these words were sent before it, and a terminal would print them again. */
export function resumeStream(ctx: Context, threadId: string, text: string, givenIds: readonly string[]): void {
  shownText(ctx).set(threadId, withCheckedCitations(text, givenIds));
}

export function replyShown(ctx: Context, threadId: string): string | undefined {
  return shownText(ctx).get(threadId);
}

export function endStream(ctx: Context, threadId: string): void {
  shownText(ctx).delete(threadId);
}
