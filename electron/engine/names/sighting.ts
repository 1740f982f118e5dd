import type { PageKind } from '#shared/proposal.ts';
import {
  contentTest,
  fold,
  MONTHS,
  nameKey,
  termsOf,
  tongueOf,
  WEEKDAYS,
  type Written,
  writtenWords,
} from '../text/index.ts';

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
  european asian african latin vietnamese swiss hebrew hindi mediterranean christian jewish muslim celsius fahrenheit`);
/** They say nothing alone, and begin many names. */
const LEADS = setOf('new great little good north south east west');
/** They are part of a name only between two of its words. */
const PARTICLES = setOf('of de da do dos del van von der la le di bin al');
const HONORIFICS = setOf('dr mr mrs ms miss prof aunt uncle frau herr tante onkel');
/** Only somebody is greeted, or met. */
const BEFORE_PERSON = setOf(
  'met told invited asked asking emailed texted hi hey hello dear thanks bye hallo liebe lieber danke',
);
const KIN =
  setOf(`friend sister brother wife husband partner son daughter mother father cousin niece nephew colleague boss
  neighbour neighbor landlady landlord mentor manager coach therapist
  freund freundin schwester bruder sohn tochter kollege kollegin chef chefin nachbar nachbarin`);
/** What only somebody does. */
const DEEDS = setOf(`said says told tells asked thinks likes loves hates prefers wants lives teaches married
  suggested recommended invited agreed mentioned offered advised promised shared emailed texted
  sagt sagte meint meinte wohnt arbeitet mag denkt fragt erzählt`);
/** Things do these too, but not with a name to follow: "Rehearsal moved to Friday", "Rui moved to Braga". */
const DEEDS_SOMEWHERE = setOf('moved works');
const VISITING = setOf('near visit visited visiting');
/** "In" alone says little: much is done in Python, or in Celsius. */
const DWELLING = setOf(
  'live lives lived living born based stay stayed staying up house flat apartment hotel holiday vacation',
);
const GERMAN_TOWARDS = setOf('in nach aus');
const GERMAN_BEFORE_PLACE = /^(?:wohn|leb|fahr|fuhr|flieg|flog|zieh|zog|reis|komm)\p{L}*$/u;
const MOVING = setOf('moved moving move trip went go going flew flying back travelled traveled been');
const FIRM =
  /\b(?:inc|ltd|llc|gmbh|corp|university|college|school|institute|bank|club|foundation|society|hospital|association|council|company|agency)\b/;
const LAND =
  /^(?:port|fort|mount|lake|cape|san) |\b(?:street|road|avenue|park|lake|river|island|city|bay|beach|canyon|mountains?|valley)$/;
/** A German noun shows itself by what it follows. */
const ARTICLE =
  /^(?:de[rnms]|die|das|[ia]m|ins|zu[mr]|vom|beim|viel|(?:k?ein|mein|dein|sein|ihr|unser|dies|jed)(?:e[rnms]?)?)$/;
/** As the importer words an entity of a knowledge graph: its name, then its type. */
export const ENTITY = /^([^\n():]{1,60}) \(([^\n():]{1,30})\)(?::|$)/;
const CODE = /```[^]*?(?:```|$)|`[^`\n]*`|https?:\/\/\S+|^#+ .*|^\s*\|.*|^(?: {4}|\t).*/gm;
const VERB = /^(?:is|has|had|was|will|can|[a-z]{2,}(?:s|ed))$/;
const LONG_ADVERB = /^[a-z]{7,}ly$/;
const OWNERS = setOf('my our who');
/** A clause begins after them, so "… and I" there is the other half of its subject. */
const JOINERS = setOf('if when that since because so');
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

/** In a heading, a label, a table or code, a capital means nothing. */
export const proseOf = (text: string): Passage => passageOf(text.replace(ENTITY, '').replace(CODE, '\n'));

const follows = (word: Written | undefined): word is Written => word?.gap === ' ';

/** Whether the words after a name say who that is: "Alan, who…", "Alan, a 41-year-old…", "Alan, my new neighbour". */
function isIntroduced([first, ...rest]: readonly Written[]): boolean {
  if (first?.gap !== ', ') return false;
  if (first.key === 'my' || first.key === 'our') return rest.some(({ key, gap }) => gap === ' ' && KIN.has(key));
  return first.key === 'who' || (/^an?$/.test(first.key) && /^\d\d-year-old$/.test(rest[0]?.key ?? ''));
}

/** What the words around a name say that it is. */
function hintAt({ words, isGerman, isPlain }: Passage, from: number, to: number): PageKind | null {
  const [first, next] = [words[from], words[to]];
  const [before = '', earlier = ''] = first?.opens ? [] : [words[from - 1]?.key, words[from - 2]?.key];
  if (BEFORE_PERSON.has(before) || HONORIFICS.has(before) || HONORIFICS.has(first?.key ?? '') || KIN.has(before))
    return 'person';
  if (follows(next) && DEEDS.has(next.key) && !(isGerman && ARTICLE.test(before))) return 'person';
  const where = words[to + 2];
  if (follows(next) && DEEDS_SOMEWHERE.has(next.key) && follows(where) && where.isCapital && !isPlain(where))
    return 'person';
  if (isGerman) return GERMAN_TOWARDS.has(before) && GERMAN_BEFORE_PLACE.test(earlier) ? 'place' : null;
  // Somebody who is spoken to, as in "That's great, Mel!", and not in "My favourite, Lisbon!"
  const standsApart = first?.gap === ', ' && !words[from - 1]?.isCapital && /^[!?.]/.test(next?.gap ?? '.');
  if (standsApart && to - from === 1 && !OWNERS.has(earlier)) return 'person';
  if (isIntroduced(words.slice(to, to + 5))) return 'person';
  if (follows(next) && next.key === 'and' && words[to + 1]?.key === 'i' && (first?.opens || JOINERS.has(before)))
    return 'person';
  const leads = before === 'in' ? DWELLING : before === 'to' || before === 'from' ? MOVING : null;
  return VISITING.has(before) || leads?.has(earlier) ? 'place' : null;
}

/** Not an acronym, a shout or an identifier. */
const isNameLike = (word: Written): boolean => word.isCapital && /\p{Ll}/u.test(word.text) && !/[_\d]/.test(word.text);

/** Where a run of capitals that starts at a word ends. */
function endOfRun({ words, isPlain }: Passage, from: number): number {
  for (let to = from + 1; ; to++) {
    const [last, next, after] = [words[to - 1], words[to], words[to + 1]];
    if (!follows(next) || last?.isPossessive) return to;
    const goesOn = (word: Written | undefined): boolean => follows(word) && isNameLike(word) && !isPlain(word);
    // As in "Lord of the Rings".
    if (next.text === 'of' && after?.text === 'the' && goesOn(words[to + 2])) to += 2;
    else if (!goesOn(next) && !(PARTICLES.has(next.text) && goesOn(after))) return to;
  }
}

/** Whether capitals that open a sentence are its subject, as in "Ottoline Marsh is here", and not in "Ask Quentin". */
function isSubject(passage: Passage, from: number, to: number): boolean {
  const { words } = passage;
  const next = words[to];
  if (LONG_ADVERB.test(words[from]?.key ?? '')) return false;
  // A title in quotation marks.
  if (/["“]$/.test(words[from]?.gap ?? '') && /^[.,]?["”]/.test(next?.gap ?? '"')) return true;
  if (words[to - 1]?.isPossessive || (next?.gap === ', ' && OWNERS.has(next.key))) return true;
  return (follows(next) && VERB.test(next.key)) || hintAt(passage, from, to) === 'person';
}

/** The names that a passage seems to hold, as they are written. */
export function sightingsIn(passage: Passage, isMemory: boolean): string[] {
  const { words, isGerman, isPlain } = passage;
  const found = new Set<string>();
  for (let from = 0; from < words.length; from++) {
    const word = words[from];
    if (!word || !isNameLike(word) || HONORIFICS.has(word.key) || KIN.has(word.key)) continue;
    const to = endOfRun(passage, from);
    if (LEADS.has(word.key) ? to - from === 1 : isPlain(word)) continue;
    if (word.opens && to - from > 1 && !isSubject(passage, from, to)) continue;
    const run = words.slice(from, to);
    // Where grammar explains the capital, the words around it must vouch for it. A memory often opens with a name.
    const needsHint =
      isGerman || /^\d+$/.test(words[from - 1]?.key ?? '') || (word.opens && run.length === 1 && !isMemory);
    if (run.length <= MOST_WORDS && word.text.length > 1 && (!needsHint || hintAt(passage, from, to) !== null))
      found.add(run.map(({ text }) => text).join(' '));
    from = to - 1;
  }
  return [...found];
}

export function isAt(words: readonly Written[], from: number, parts: readonly string[]): boolean {
  return parts.every((part, offset) => words[from + offset]?.key === part);
}

let atlas: ReadonlySet<string> | undefined;

/** The runtime knows the countries, and the city of each time zone. */
export function kindByName(name: string): PageKind {
  if (!atlas) {
    const regions = new Intl.DisplayNames('en', { type: 'region', fallback: 'none' });
    const letters = Array.from('ABCDEFGHIJKLMNOPQRSTUVWXYZ');
    const countries = letters.flatMap((first) => letters.flatMap((second) => regions.of(first + second) ?? []));
    const cities = Intl.supportedValuesOf('timeZone').map((zone) => zone.replace(/.*\//, '').replaceAll('_', ' '));
    atlas = new Set([...countries, ...cities].map((place) => nameKey(place)));
  }
  return atlas.has(nameKey(name)) ? 'place' : 'subject';
}

/** As "York" does in "New York". A name of that alone needs some use of its own. */
function endsLongerName({ words, isPlain, isGerman }: Passage, from: number): boolean {
  const last = words[from - 1];
  if (isGerman || !last?.isCapital || last.isPossessive || !follows(words[from])) return false;
  const isTitle = [HONORIFICS, KIN, BEFORE_PERSON].some((titles) => titles.has(last.key));
  return last.key === 'new' || !(last.opens || isTitle || isPlain(last));
}

/** "Jamaican" and "Nepalese" are of a place, and are not one. */
function isOfPlace(key: string): boolean {
  const stems = ['n', 'an', 'ian', 'ese'].flatMap((ending) =>
    key.endsWith(ending) ? key.slice(0, -ending.length) : [],
  );
  return stems.some((stem) => [stem, `${stem}a`].some((name) => kindByName(name) === 'place'));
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
      else if (endsLongerName(passage, from)) return;
      else if (!word.opens || hint !== null || (parts.length > 1 && isSubject(passage, from, from + parts.length)))
        asName++;
      if (hint === 'person' || hint === 'place') hints[hint]++;
    });
  // Some people write a friend's name in lower case now and then.
  if (asName === 0 || asWord * 3 > asName) return null;
  if (FIRM.test(key)) return 'organisation';
  if (LAND.test(key) || hints.place > Math.max(hints.person, asName / 10)) return 'place';
  if (hints.person > asName / 15 && (parts.length === 1 || couldBeFullName(key))) return 'person';
  const kind = kindByName(key);
  return kind === 'subject' && isOfPlace(key) ? null : kind;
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

/** Whether a title or a speaker's label could be a page: not a date, a number, a long sentence or a word such as "Thanks". */
export function couldBeName(name: string): boolean {
  const { words, isPlain } = passageOf(name);
  const digits = name.match(/\d/g)?.length ?? 0;
  return name.length <= 60 && digits <= 4 && words.some((word) => /\p{L}/u.test(word.text) && !isPlain(word));
}
