import type { Found } from '#shared/api/chat.ts';
import { replaceCitations } from '#shared/citations.ts';
import { getThread, messagesAfter, THE_USER } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { findQuote, fold, phraseTest } from '../../text/index.ts';

function occurrences(text: string, phrase: string): number {
  return text.split(phrase).length - 1;
}

const inOneLine = (text: string): string => text.replace(/\s+/g, ' ');

/** Looks through every message in the line, as they read: whatever their case, accents and emphasis. */
export function findInConversation(ctx: Context, threadId: string, text: string): Found {
  const phrase = inOneLine(text).trim();
  const [lower, folded] = [phrase.toLowerCase(), fold(phrase)];
  const holds = phraseTest({ text: phrase });
  const spellings = new Set([lower]);
  const messages = messagesAfter(ctx, THE_USER, getThread(ctx, threadId).id, -1, -1).flatMap((message) => {
    const words = message.role === 'user' ? message.text : replaceCitations(message.text, () => '');
    if (!holds(words)) return [];
    const line = inOneLine(words).toLowerCase();
    const count = occurrences(fold(line), folded);
    const other = count > occurrences(line, lower) ? findQuote(line.replaceAll(lower, '\0'), phrase) : null;
    if (other !== null) spellings.add(other);
    // One that emphasis cuts through is not counted.
    return { id: message.id, count: Math.max(1, count) };
  });
  return { messages, spellings: [...spellings] };
}
