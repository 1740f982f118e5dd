import type { Instant } from '#shared/time.ts';
import { speakerHash } from '../../data/index.ts';
import { FRAMING_WORDS, isContentTerm, termsOf, withoutCitations } from '../../text/index.ts';
import { type Period, readDates } from './dates.ts';

/** All that ranking needs to know of what was asked. */
export interface Cue {
  /** Each term, with how much it counts beside the others: 1 for the cue's own. */
  terms: Map<string, number>;
  /** The hashes of the speakers that it names, in order. */
  speakers: number[];
  /** Whose words it asks for, and how plainly: from 0 to 1. */
  voice: { role: 'user' | 'assistant'; certainty: number } | null;
  periods: Period[];
  asks: boolean;
  asksWhen: boolean;
  asksSuggestions: boolean;
  /** It names a time, and no subject: "What did I say yesterday?" */
  isOnlyATime: boolean;
  /** A word or a name to be found, rather than a question to be answered. */
  isLookup: boolean;
  /** Nothing but a greeting, thanks or stop words. */
  isSmallTalk: boolean;
  /** What is embedded: the cue, and for a follow-up the turns before it. */
  wording: string;
  leadUp: string | null;
}

const EMPHASIS = { own: 1, leadUp: 0.5, date: 0.3, speaker: 0.3 } as const;
const LEAD_UP = { turns: 2, chars: 300 } as const;
const LOOKUP_WORDS = 2;
const FOLLOW_UP_WORDS = { always: 3, withPronoun: 10 } as const;

const FRAMING = new Set(termsOf(FRAMING_WORDS));
const WORD = /([\p{L}\p{M}\p{N}]+)(['’]s\b)?/gu;
const TELLING = '(?:say|said|tell|told|mention|ask|wr[io]te|suggest|recommend|advi[sc]e|propose|explain|g[ai]ve)';
const YOU_SAID = new RegExp(
  `\\b(?:did you ${TELLING}|you (?:\\w+ )?(?:said|told|wrote|gave|${TELLING}e?d)|your (?:advice|suggestion|recommendation|answer))`,
  'i',
);
const I_SAID = new RegExp(`\\bI (?:\\w+ )?${TELLING}`, 'i');
const ABOUT_ME = /\b(?:I|my)\b/i;
const ASKS = /[?？]|^\W*(?:wh\w+|how|did|was|were|tell|show|list|summari[sz]e|remind)\b/i;
const ASKS_WHEN = /^\W*(?:when|how long)\b|\b(?:what|which) (?:year|month|date|day)\b/i;
const ASKS_SUGGESTIONS = new RegExp(
  [
    String.raw`(?:what|where|which)(?: \w+){0,2} (?:can|could) (?:I|we)|(?:should|shall) (?:I|we)`,
    String.raw`recommend(?:ations?)?|suggest(?:ions?)?|advi[cs]e|(?:ideas?|tips) (?:for|on)|any (?:ideas?|tips)`,
    String.raw`(?:give|find|get|book|plan) (?:me|us) (?:an?|some\w*)|help (?:me|us) (?:choose|pick|plan|decide)`,
    String.raw`wh(?:at|ere)(?:['’]s| is| are) (?:a|some) good`,
  ]
    .map((pattern) => String.raw`\b(?:${pattern})\b`)
    .join('|'),
  'i',
);
const ASKS_WHAT_WAS = /^\W*(?:\w+ ){0,3}did\b/i;
const CARRIES_ON = /^\W*(?:and|but|also|what about|how about|what else)\b/i;
const PRONOUN = /\b(?:it|its|that|those|they|them|their|there|he|she|him|his|her)\b/i;

function voiceOf(text: string): Cue['voice'] {
  if (YOU_SAID.test(text)) return { role: 'assistant', certainty: 1 };
  if (I_SAID.test(text)) return { role: 'user', certainty: 1 };
  return ABOUT_ME.test(text) ? { role: 'user', certainty: 0.3 } : null;
}

function isFollowUp(text: string, words: number): boolean {
  const short = words <= FOLLOW_UP_WORDS.always && /[?？]/.test(text);
  return short || CARRIES_ON.test(text) || (words <= FOLLOW_UP_WORDS.withPronoun && PRONOUN.test(text));
}

function contentTerms(text: string): string[] {
  return termsOf(text).filter((term) => isContentTerm(term) && !FRAMING.has(term));
}

export async function readCue(
  text: string,
  recentTurns: readonly string[],
  knownSpeakers: ReadonlySet<number>,
  now: Instant,
): Promise<Cue> {
  const words = text.trim().split(/\s+/).length;
  const isLookup = words <= LOOKUP_WORDS && !/[?？]/.test(text);
  const isName = (word: string): boolean => knownSpeakers.has(speakerHash(word)) && contentTerms(word).length > 0;
  const names = Array.from(text.matchAll(WORD), ([, word = '']) => word).filter(isName);
  const dates = await readDates(text, now);
  const turns = isFollowUp(text, words) ? recentTurns.slice(-LEAD_UP.turns) : [];
  const leadUp = turns
    .map((turn) => withoutCitations(turn.slice(0, LEAD_UP.chars)))
    .join('\n')
    .trim();

  // An old message's "yesterday" was another day, so such words are neither looked for nor embedded.
  const relative = isLookup ? [] : dates.relative;
  const subject = relative.reduce((rest, date) => rest.replace(date, ' '), text);
  const own = contentTerms(subject);
  const isSmallTalk = own.length === 0 && !leadUp && relative.length === 0;
  const terms = new Map((isSmallTalk ? termsOf(text) : own).map((term): [string, number] => [term, EMPHASIS.own]));
  for (const term of contentTerms(leadUp)) if (!terms.has(term)) terms.set(term, EMPHASIS.leadUp);
  if (dates.periods.length > 0)
    for (const term of contentTerms(dates.text)) if (terms.has(term)) terms.set(term, EMPHASIS.date);
  for (const term of names.flatMap(contentTerms)) terms.set(term, EMPHASIS.speaker);
  const isOnlyATime = relative.length > 0 && terms.size === 0;

  return {
    terms,
    speakers: names.map(speakerHash),
    voice: voiceOf(text),
    periods: dates.periods,
    asks: ASKS.test(text),
    asksWhen: ASKS_WHEN.test(text),
    asksSuggestions: ASKS_SUGGESTIONS.test(text) && !ASKS_WHAT_WAS.test(text) && !YOU_SAID.test(text),
    isOnlyATime,
    isLookup,
    isSmallTalk,
    // People speak of themselves as "I", and a name would draw the vector to the turns that greet them.
    wording:
      isLookup || isOnlyATime
        ? text
        : subject.replace(WORD, (whole, word: string, possessive?: string) =>
            isName(word) ? (possessive ? 'my' : 'I') : whole,
          ),
    leadUp: leadUp || null,
  };
}
