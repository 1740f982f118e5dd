import { stemmer } from 'stemmer';

function setOf(words: string): ReadonlySet<string> {
  return new Set(words.split(/\s+/));
}

/** Words that can change without changing what is claimed. */
export const FILLER = setOf(`a an the user users i me my mine myself they them their he she his her it its this that
  these those is am are be being do does have has got own owns to of in on at as for by with and also too every each
  all very really strongly go goes going currently now there which who`);

export const NEGATIONS = setOf(`not no never neither nor without cannot stopped quit
  não nunca nicht kein keine keinen nie pas jamais non niet geen не нет 不 没 沒`);

/** They negate `like`. */
export const DISLIKES = setOf('dislike dislikes hate hates detest detests loathe loathes');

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
    .map((row) => row.split(' ').map((word) => stemmer(word)))
    .flatMap(([first = '', ...others]) => others.map((other): [string, string] => [other, first])),
);

/** Words that a paraphrase keeps. An embedding barely moves when one changes, though the fact does. */
export const SPECIFICS = new Set(
  [
    ...setOf(`zero one two three four five six seven eight nine ten eleven twelve twenty hundred once twice first second third last
  monday tuesday wednesday thursday friday saturday sunday weekday weekend morning afternoon evening night
  daily weekly monthly yearly spring summer autumn winter early late before after
  mother father mum mom dad parent sister brother son daughter child wife husband partner niece nephew aunt uncle cousin
  grandmother grandfather friend colleague boss neighbour neighbor dog cat
  red orange yellow green blue purple pink brown black white grey gray dark light left right more less
  but except unless only rarely sometimes formerly previously former`),
  ].map((word) => stemmer(word)),
);
