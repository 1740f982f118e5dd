import type { Instant } from '#shared/time.ts';
import { speakerHash } from '../../data/index.ts';
import {
  contentTest,
  FRAMING_WORDS,
  LANGUAGES,
  stemsOf,
  SURVEYING_WORDS,
  termsOf,
  type Tongue,
  tongueOf,
  withoutCitations,
} from '../../text/index.ts';
import { type Period, readDates } from './dates.ts';

/** All that ranking needs to know of what was asked. */
export interface Cue {
  /** Each term, with how much it counts beside the others: 1 for the cue's own. */
  terms: Map<string, number>;
  /** For a cue that is not English, the stems under which the index may hold each term's other forms. */
  stems: Map<string, string[]>;
  /** The hashes of the speakers that it names, in order. */
  speakers: number[];
  /** How far it asks for an assistant's words (above 0) or for the user's own (down to -1). */
  voice: number;
  tongue: Tongue;
  periods: Period[];
  asks: boolean;
  asksSuggestions: boolean;
  /** "What is my budget?", "When is the deadline?" */
  asksFact: boolean;
  /** It asks for something now, and not about what has been. */
  isRequest: boolean;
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
const STEMMED_CHARS = 1000;
const FOLLOW_UP_WORDS = { always: 3, withPronoun: 10 } as const;

const FRAMING = new Set(termsOf(FRAMING_WORDS));
const SURVEYING = new Set(termsOf(SURVEYING_WORDS));
const WORD = /([\p{L}\p{M}\p{N}]+)(['’]s\b)?/gu;
const TELLING = '(?:say|said|tell|told|mention|ask|wr[io]te|suggest|recommend|advi[sc]e|propose|explain|help|g[ai]ve)';
const YOU_SAID = new RegExp(
  `\\b(?:did you ${TELLING}|you (?:\\w+ )?(?:said|told|wrote|gave|${TELLING}e?d)|your (?:advice|suggestion|recommendation|answer))`,
  'i',
);
const I_SAID = new RegExp(`\\bI (?:\\w+ )?${TELLING}`, 'i');
const ABOUT_ME = /\b(?:I|my|me|we|our)\b/i;
const ASKS_SUMMARY = /\b(?:summar\w+|overview|recap)\b/i;
const ASKS_COURSE =
  /\b(?:in (?:what |which |chronological )?order|order in which|timeline|over time|so far)\b|\b(?:across|throughout) (?:my|our|all)\b/i;
const LOOKS_BACK = /\b(?:did|was|were|had|has|have (?:I|we)|how (?:many|much|long))\b/i;
const VOICE = { assistant: 0.3, either: 0, unknown: -0.5, user: -1 } as const;
const ASKS = /[?？]|^\W*(?:wh\w+|how|did|was|were|tell|show|list|summari[sz]e|remind)\b/i;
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
const ASKS_FACT = /\b(?:wh(?:at|en|ere|ich|o))(?: \w+)?(?:['’]s| is| are) (?:my|our|the(?! best))\b/i;
/** These have the stem of a framing word, and are what the cue is about: "my blood type", but not "what type of". */
const NOT_FRAMING = /\breminders?\b|\b(?:kind|type|sort)(?:s|ing)?\b(?! of\b)/gi;
const CARRIES_ON = /^\W*(?:and|but|also|what about|how about|what else)\b/i;
const PRONOUN = /\b(?:it|its|that|those|they|them|their|there|he|she|him|his|her)\b/i;

/** The assistant repeats the user's words at length, so its turn is wanted only for what it said itself. */
function voiceOf(text: string): number {
  if (YOU_SAID.test(text) || ASKS_SUMMARY.test(text)) return VOICE.assistant;
  return ABOUT_ME.test(text) ? VOICE.user : VOICE.unknown;
}

function isFollowUp(text: string, words: number): boolean {
  const short = words <= FOLLOW_UP_WORDS.always && /[?？]/.test(text);
  return short || CARRIES_ON.test(text) || (words <= FOLLOW_UP_WORDS.withPronoun && PRONOUN.test(text));
}

function contentTerms(text: string): string[] {
  const isContent = contentTest(text);
  const meant = termsOf(text.match(NOT_FRAMING)?.join(' ') ?? '');
  return termsOf(text).filter((term) => isContent(term) && (!FRAMING.has(term) || meant.includes(term)));
}

export async function readCue(
  text: string,
  recentTurns: readonly string[],
  knownSpeakers: ReadonlySet<number>,
  now: Instant,
): Promise<Cue> {
  const words = text.trim().split(/\s+/).length;
  const isLookup = words <= LOOKUP_WORDS && !/[?？]/.test(text);
  const isName = (word: string): boolean =>
    knownSpeakers.size > 0 && knownSpeakers.has(speakerHash(word)) && contentTerms(word).length > 0;
  const names = Array.from(text.matchAll(WORD), ([, word = '']) => word).filter(isName);
  const tongue = tongueOf(text);
  const dates = await readDates(text, tongue, now);
  const turns = isFollowUp(text, words) ? recentTurns.slice(-LEAD_UP.turns) : [];
  const leadUp = turns
    .map((turn) => withoutCitations(turn.slice(0, LEAD_UP.chars)))
    .join('\n')
    .trim();

  // An old message's "yesterday" was another day, so such words are neither looked for nor embedded.
  const relative = isLookup ? [] : dates.relative;
  const subject = relative.reduce((rest, date) => rest.replace(date, ' '), text);
  const isBroad = ASKS_SUMMARY.test(text) || ASKS_COURSE.test(text);
  const named = contentTerms(subject);
  const topical = isBroad ? named.filter((term) => !SURVEYING.has(term)) : [];
  const own = topical.length > 0 ? topical : named;
  const isSmallTalk = own.length === 0 && !leadUp && relative.length === 0;
  const terms = new Map((isSmallTalk ? termsOf(text) : own).map((term): [string, number] => [term, EMPHASIS.own]));
  for (const term of contentTerms(leadUp)) if (!terms.has(term)) terms.set(term, EMPHASIS.leadUp);
  if (dates.periods.length > 0)
    for (const term of contentTerms(dates.text)) if (terms.has(term)) terms.set(term, EMPHASIS.date);
  for (const term of names.flatMap(contentTerms)) terms.set(term, EMPHASIS.speaker);
  const isOnlyATime = relative.length > 0 && terms.size === 0;

  return {
    terms,
    stems: stemsOf(subject.slice(0, STEMMED_CHARS), tongue.isSure ? tongue.languages : LANGUAGES),
    speakers: names.map(speakerHash),
    voice: isLookup ? VOICE.either : voiceOf(text),
    tongue,
    periods: dates.periods,
    asks: ASKS.test(text),
    asksSuggestions: ASKS_SUGGESTIONS.test(text) && !ASKS_WHAT_WAS.test(text) && !YOU_SAID.test(text),
    asksFact: ASKS_FACT.test(text),
    isRequest:
      !isLookup &&
      !isBroad &&
      !isSmallTalk &&
      names.length + dates.periods.length === 0 &&
      ![LOOKS_BACK, YOU_SAID, I_SAID].some((sign) => sign.test(text)),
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
