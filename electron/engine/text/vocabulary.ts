import { stemmer } from 'stemmer';
import { fold } from './fold.ts';

/** It may seem to come twice, before a word whose own first letters are the same. */
const ARABIC_ARTICLE = /^(?:ال)+(?=.{2})/;

const words = (list: string): string[] => list.trim().split(/\s+/);
const foldedSet = (list: string): ReadonlySet<string> => new Set(words(fold(list)));

/** They say nothing of what a text is about. Other languages' are in `languages.ts`. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  words(`
    a about above after again against all also am an and any anything are as at be because been before being below
    between both but by can cannot could did do does doing done down during each else ever few for from further had has
    have having he her here hers herself him himself his how i if in into is it its itself just let many may me might
    more most much must my myself no nor not now of off on once only or other our ours ourselves out over own same shall
    she should so some something such than that the their theirs them themselves then there these they this those
    through to too under until up us very was we were what when where which while who whom whose why will with would you
    your yours yourself yourselves hello hey hi oh ok okay please thank thanks yeah yes`),
);

/** The forms that a stemmer cannot undo, each after its plain form. Those with another common sense are left out. */
const PLAIN_FORM: ReadonlyMap<string, string> = new Map(
  words(`
    become:became begin:began:begun break:broke:broken bring:brought build:built buy:bought catch:caught child:children
    choose:chose:chosen come:came deal:dealt dig:dug draw:drew:drawn dream:dreamt drink:drank:drunk drive:drove:driven
    eat:ate:eaten fall:fell:fallen feed:fed feel:felt fight:fought find:found fly:flew:flown foot:feet
    forget:forgot:forgotten freeze:froze:frozen get:got:gotten give:gave:given go:went:gone:goes grow:grew:grown
    hang:hung hear:heard hide:hid:hidden hold:held keep:kept know:knew:known lead:led learn:learnt lend:lent lose:lost
    make:made man:men mean:meant meet:met mouse:mice pay:paid ride:rode:ridden run:ran say:said see:saw:seen seek:sought
    sell:sold send:sent shoot:shot show:shown sing:sang:sung sit:sat sleep:slept speak:spoke:spoken spend:spent
    stand:stood steal:stole:stolen swim:swam:swum take:took:taken teach:taught tell:told think:thought
    throw:threw:thrown tooth:teeth understand:understood wake:woke:woken wear:wore:worn wife:wives win:won woman:women
    write:wrote:written`).flatMap((entry) => {
    const [plain = '', ...forms] = entry.split(':');
    return forms.map((form) => [form, plain] as const);
  }),
);

/** They frame a question, and are seldom in its answer. */
export const FRAMING_WORDS = 'kind type sort likely mention describe say tell remember remind recall';

/** In a request for a summary or a timeline, they say what form the answer should take, and not what it is about. */
export const SURVEYING_WORDS = `summary summarize summarise overview recap timeline list order bring different aspect item
  throughout across conversation chat session discuss give walk clear brief comprehensive include key main develop evolve
  progress time far three four five six seven eight nine ten`;

export const MONTHS = words('january february march april may june july august september october november december');
export const WEEKDAYS = words('monday tuesday wednesday thursday friday saturday sunday');

/** Words that can change without changing what is claimed. */
export const FILLER = foldedSet(`a an the user users i me my mine myself they them their he she his her it its this that
  these those is am are be being do does have has got own owns to of in on at as for by with and also too every each
  all very really strongly go goes going currently now there which who`);

export const NEGATIONS = foldedSet(`not no never neither nor without cannot stopped quit
  não nunca nicht kein keine keinen nie pas jamais non niet geen не нет 不 没 沒`);

/** What a translation may have where English has one of those. They are apart, since digests are made with those. */
export const FOREIGN_NEGATIONS = new Set(
  [
    ...foldedSet(`inte aldrig ikke aldri ei eivät nooit niemals keinem keiner aucun aucune nessun nessuna ningún ninguna
  никогда ohne sans senza sem zonder utan uden uten ilman без aufgehört arrêté dejado smesso gestopt slutat`),
  ].map(stem),
);

/** They negate `like`. */
export const DISLIKES = foldedSet('dislike dislikes hate hates detest detests loathe loathes');

/** Verbs that statements about a person use in place of each other, each under the first of its row. */
export const SYNONYMS: ReadonlyMap<string, string> = new Map(
  [
    'like enjoy love prefer favourite favorite fond',
    'live reside based home',
    'work employed job',
    'name call',
    'buy purchase',
    'want wish hope',
    'begin start',
    'child children kid',
  ]
    .map((row) => words(row).map(stem))
    .flatMap(([first = '', ...others]) => others.map((other): [string, string] => [other, first])),
);

/** Words that a paraphrase keeps. An embedding barely moves when one changes, though the fact does. */
export const SPECIFICS = new Set(
  [
    ...foldedSet(`zero one two three four five six seven eight nine ten eleven twelve twenty hundred once twice first second third last
  monday tuesday wednesday thursday friday saturday sunday weekday weekend morning afternoon evening night
  daily weekly monthly yearly spring summer autumn winter early late before after
  mother father mum mom dad parent sister brother son daughter child wife husband partner niece nephew aunt uncle cousin
  grandmother grandfather friend colleague boss neighbour neighbor dog cat
  red orange yellow green blue purple pink brown black white grey gray dark light left right more less
  but except unless only rarely sometimes formerly previously former`),
  ].map(stem),
);

export function stem(word: string): string {
  if (STOP_WORDS.has(word)) return word;
  if (!/^[a-z]+$/.test(word)) return word.replace(ARABIC_ARTICLE, '');
  const stemmed = stemmer(PLAIN_FORM.get(word) ?? word);
  // "use" must not become "us".
  return STOP_WORDS.has(stemmed) ? `${stemmed}_` : stemmed;
}
