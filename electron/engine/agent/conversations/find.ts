import type { Found, FoundInFile } from '#shared/api/chat.ts';
import { type SentFile, wordsForFiles } from '#shared/attachment.ts';
import { replaceCitations } from '#shared/citations.ts';
import { attachmentsInThreads, getThread, messagesAfter, passagesOf, THE_USER } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { findQuote, fold, phraseTest, splitAtPhrase } from '../../text/index.ts';

const AROUND_CHARS = 70;

function occurrences(text: string, phrase: string): number {
  return text.split(phrase).length - 1;
}

const inOneLine = (text: string): string => text.replace(/\s+/g, ' ');

/** Counts a phrase in one text after another, and notes in `spellings` how they write it. */
function counter(phrase: string, spellings: Set<string>): (words: string) => number {
  const [lower, folded] = [phrase.toLowerCase(), fold(phrase)];
  const holds = phraseTest({ text: phrase });
  return (words) => {
    if (!holds(words)) return 0;
    const line = inOneLine(words).toLowerCase();
    const count = occurrences(fold(line), folded);
    const other = count > occurrences(line, lower) ? findQuote(line.replaceAll(lower, '\0'), phrase) : null;
    if (other !== null) spellings.add(other);
    // One that emphasis cuts through is not counted.
    return Math.max(1, count);
  };
}

function excerptOf(text: string, phrase: string): string {
  const [before = '', match = '', after = ''] = splitAtPhrase(inOneLine(text), { text: phrase }) ?? [];
  const start = before.length > AROUND_CHARS ? `…${before.slice(-AROUND_CHARS)}` : before;
  const end = after.length > AROUND_CHARS ? `${after.slice(0, AROUND_CHARS)}…` : after;
  return `${start}${match}${end}`.toWellFormed().trim();
}

function findInFile(ctx: Context, file: SentFile, phrase: string, countIn: (words: string) => number): FoundInFile[] {
  const passages = file.hasText ? passagesOf(ctx, THE_USER, file.id) : [];
  const counts = passages.map(({ text }) => countIn(text));
  const first = passages[counts.findIndex((count) => count > 0)];
  if (!first) return countIn(file.name) > 0 ? [{ id: file.id, passage: null }] : [];
  const times = counts.reduce((sum, count) => sum + count);
  return [{ id: file.id, passage: { id: first.id, page: first.page, excerpt: excerptOf(first.text, phrase), times } }];
}

/** Looks through every message in the line and its files, as they read: whatever their case, accents and emphasis. */
export function findInConversation(ctx: Context, threadId: string, text: string): Found {
  const phrase = inOneLine(text).trim();
  const spellings = new Set([phrase.toLowerCase()]);
  const countIn = counter(phrase, spellings);
  const attached = Map.groupBy(attachmentsInThreads(ctx, THE_USER, [threadId]), ({ messageId }) => messageId);
  const messages = messagesAfter(ctx, THE_USER, getThread(ctx, threadId).id, -1, -1).flatMap((message) => {
    const { id, role } = message;
    const files = attached.get(id) ?? [];
    const inFiles = files.flatMap((file) => findInFile(ctx, file, phrase, countIn));
    const isOnlyFiles = files.length > 0 && message.text === wordsForFiles(files);
    const count = isOnlyFiles ? 0 : countIn(role === 'user' ? message.text : replaceCitations(message.text, () => ''));
    return [...inFiles.map((file) => ({ id, count: 1, file })), ...(count > 0 ? [{ id, count }] : [])];
  });
  return { messages, spellings: [...spellings] };
}
