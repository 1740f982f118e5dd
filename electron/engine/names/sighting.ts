import type { PageKind } from '#shared/proposal.ts';
import { contentTest, fold, MONTHS, termsOf, tongueOf, WEEKDAYS, type Written, writtenWords } from '../text/index.ts';

// How a name is told from a word, with no model: by its capital where grammar asks for none, and by never being written otherwise.

const setOf = (list: string): ReadonlySet<string> => new Set(fold(list).trim().split(/\s+/));

/** They often have a capital, and name nothing of anybody's. */
const NO_NAME = setOf(`${MONTHS.join(' ')} ${WEEKDAYS.join(' ')} ${WEEKDAYS.map((day) => `${day}s`).join(' ')}
  jan feb mar apr jun jul aug sep sept oct nov dec mon tue tues wed thu thur thurs fri sat sun today tomorrow yesterday tonight
  montag dienstag mittwoch donnerstag freitag samstag sonntag januar februar märz mai juni juli oktober dezember
  hallo danke bitte sie ihnen ihr ihre du dir dich wow cool great nice good awesome amazing sorry sure yep yup nope congrats
  congratulations cheers bye goodbye dear well lol haha omg gosh god morning happy glad love take keep see check look maybe
  user assistant im ive true false none null error note mom mum dad mama papa grandma grandpa sir
  english french german spanish italian portuguese dutch russian chinese japanese korean indian thai greek turkish arabic
  polish swedish danish norwegian finnish irish scottish welsh british american canadian mexican brazilian australian
  european asian african latin vietnamese swiss hebrew hindi mediterranean christian jewish muslim`);
/** They are part of a name only between two of its words. */
const PARTICLES = setOf('of de da do dos del van von der la le di bin al');
const HONORIFICS = setOf('dr mr mrs ms miss prof aunt uncle frau herr tante onkel');
const GREETINGS = setOf('hi hey hello dear thanks bye hallo liebe lieber danke');
const KIN =
  setOf(`friend sister brother wife husband partner son daughter mother father cousin niece nephew colleague boss
  neighbour neighbor landlady landlord freund freundin schwester bruder sohn tochter kollege kollegin chef chefin nachbar nachbarin`);
/** What only somebody does. */
const DEEDS = setOf(`said says told tells asked thinks likes loves hates prefers wants lives works teaches moved married
  sagt sagte meint meinte wohnt arbeitet mag denkt fragt erzählt`);
const BEFORE_PLACE = setOf('in near visited visiting around nach aus');
const GERMAN_BEFORE_PLACE = /^(?:wohn|leb|fahr|fuhr|flieg|flog|zieh|zog|reis|komm)\p{L}*$/u;
const MOVING = setOf('moved moving move trip went go going flew flying back travelled traveled been');
const FIRM = /\b(?:inc|ltd|llc|gmbh|corp|university|college|school|institute|bank|club|foundation|society|hospital)\b/;
const LAND = /\b(?:street|road|avenue|park|lake|river|island|city|bay|beach|canyon|mountains?|valley)$/;
/** A German noun shows itself by what it follows. */
const ARTICLE =
  /^(?:de[rnms]|die|das|[ia]m|ins|zu[mr]|vom|beim|viel|(?:k?ein|mein|dein|sein|ihr|unser|dies|jed)(?:e[rnms]?)?)$/;
const CODE = /```[^]*?(?:```|$)|`[^`\n]*`|https?:\/\/\S+|^#+ .*|^\s*\|.*|^(?: {4}|\t).*/gm;
const MOST_WORDS = 4;

/** A text's words, and what is known of its language. */
export interface Passage {
  words: Written[];
  /** Its nouns have capitals too. */
  isGerman: boolean;
  /** Whether a word says nothing by itself, or is never a name. */
  isPlain: (word: Pick<Written, 'key'>) => boolean;
}

export function passageOf(text: string): Passage {
  const isContent = contentTest(text);
  return {
    words: writtenWords(text),
    isGerman: tongueOf(text).languages.includes('de'),
    isPlain: ({ key }) => NO_NAME.has(key) || key.endsWith("n't") || !termsOf(key).some(isContent),
  };
}

/** In a heading, a table or code, a capital means nothing. */
export const proseOf = (text: string): Passage => passageOf(text.replace(CODE, '\n'));

const follows = (word: Written | undefined): word is Written => word?.gap === ' ';

/** What the words around a name say that it is. */
function hintAt({ words, isGerman }: Passage, from: number, to: number): PageKind | null {
  const [first, next] = [words[from], words[to]];
  const [before = '', earlier = ''] = first?.opens ? [] : [words[from - 1]?.key, words[from - 2]?.key];
  if (GREETINGS.has(before) || HONORIFICS.has(before) || HONORIFICS.has(first?.key ?? '') || KIN.has(before))
    return 'person';
  if (follows(next) && DEEDS.has(next.key) && !(isGerman && ARTICLE.test(before))) return 'person';
  if (isGerman) return BEFORE_PLACE.has(before) && GERMAN_BEFORE_PLACE.test(earlier) ? 'place' : null;
  // Somebody who is spoken to: "That's great, Mel!"
  if (first?.gap === ', ' && !words[from - 1]?.isCapital && /^[!?.]/.test(next?.gap ?? '.')) return 'person';
  return BEFORE_PLACE.has(before) || ((before === 'to' || before === 'from') && MOVING.has(earlier)) ? 'place' : null;
}

/** Not an acronym, a shout or an identifier. */
const isNameLike = (word: Written): boolean => word.isCapital && /\p{Ll}/u.test(word.text) && !/[_\d]/.test(word.text);

/** Where a run of capitals that starts at a word ends. */
function endOfRun({ words, isPlain }: Passage, from: number): number {
  for (let to = from + 1; ; to++) {
    const [last, next, after] = [words[to - 1], words[to], words[to + 1]];
    if (!follows(next) || last?.isPossessive) return to;
    const bridges = PARTICLES.has(next.text) && follows(after) && isNameLike(after) && !isPlain(after);
    if (!bridges && (!isNameLike(next) || isPlain(next))) return to;
  }
}

/** The names that a passage seems to hold, as they are written. */
export function sightingsIn(passage: Passage, isMemory: boolean): string[] {
  const { words, isGerman, isPlain } = passage;
  const found = new Set<string>();
  for (let from = 0; from < words.length; from++) {
    const word = words[from];
    if (!word || !isNameLike(word) || isPlain(word) || HONORIFICS.has(word.key) || KIN.has(word.key)) continue;
    const to = endOfRun(passage, from);
    const run = words.slice(from, to);
    // Where grammar explains the capital, the words around it must vouch for it. A memory often opens with a name.
    const needsHint = isGerman || (word.opens && run.length === 1 && !isMemory);
    if (run.length <= MOST_WORDS && word.text.length > 1 && (!needsHint || hintAt(passage, from, to) !== null))
      found.add(run.map(({ text }) => text).join(' '));
    from = to - 1;
  }
  return [...found];
}

export function isAt(words: readonly Written[], from: number, parts: readonly string[]): boolean {
  return parts.every((part, offset) => words[from + offset]?.key === part);
}

/** Weighs all the uses of a sighted name. Null if it is also written as an everyday word is. */
export function kindByUses(key: string, passages: readonly Passage[]): PageKind | null {
  const parts = key.split(' ');
  const hints = { person: 0, place: 0 };
  let [asName, asWord] = [0, 0];
  for (const passage of passages)
    passage.words.forEach((word, from, words) => {
      if (!isAt(words, from, parts)) return;
      const hint = hintAt(passage, from, from + parts.length);
      const isNoun = passage.isGerman && !word.opens && ARTICLE.test(words[from - 1]?.key ?? '');
      if (!word.isCapital || !words[from + parts.length - 1]?.isCapital || isNoun) asWord++;
      else if (!word.opens || hint !== null || parts.length > 1) asName++;
      if (hint === 'person' || hint === 'place') hints[hint]++;
    });
  // Some people write a friend's name in lower case now and then.
  if (asName === 0 || asWord * 3 > asName) return null;
  if (FIRM.test(key)) return 'organisation';
  if (LAND.test(key) || hints.place > Math.max(hints.person, asName / 5)) return 'place';
  return hints.person > asName / 8 ? 'person' : 'subject';
}

/** Whether a name of several words could be somebody's in full. */
export function couldBeFullName(key: string): boolean {
  const parts = key.split(' ');
  return parts.length > 1 && parts.length <= 3 && !parts.includes('of') && !FIRM.test(key) && !LAND.test(key);
}

/** Whether a first name is ever told from others of its kind, as in "my brother Sam". */
export function isToldApart(key: string, passages: readonly Passage[]): boolean {
  return passages.some(({ words }) =>
    words.some((word, at) => word.key === key && KIN.has(words[at - 1]?.key ?? '') && !words[at + 1]?.isCapital),
  );
}

/** Whether a title or a speaker's label could be a page: not a date, a number, a sentence or an everyday word. */
export function couldBeName(name: string): boolean {
  const { words, isPlain } = passageOf(name);
  const digits = name.match(/\d/g)?.length ?? 0;
  return name.length <= 60 && digits <= 4 && words.some((word) => /\p{L}/u.test(word.text) && !isPlain(word));
}
