import { stemmer as danish } from '@orama/stemmers/danish';
import { stemmer as dutch } from '@orama/stemmers/dutch';
import { stemmer as finnish } from '@orama/stemmers/finnish';
import { stemmer as french } from '@orama/stemmers/french';
import { stemmer as german } from '@orama/stemmers/german';
import { stemmer as italian } from '@orama/stemmers/italian';
import { stemmer as norwegian } from '@orama/stemmers/norwegian';
import { stemmer as portuguese } from '@orama/stemmers/portuguese';
import { stemmer as russian } from '@orama/stemmers/russian';
import { stemmer as spanish } from '@orama/stemmers/spanish';
import { stemmer as swedish } from '@orama/stemmers/swedish';
import { stopwords as danishWords } from '@orama/stopwords/danish';
import { stopwords as dutchWords } from '@orama/stopwords/dutch';
import { stopwords as finnishWords } from '@orama/stopwords/finnish';
import { stopwords as frenchWords } from '@orama/stopwords/french';
import { stopwords as germanWords } from '@orama/stopwords/german';
import { stopwords as italianWords } from '@orama/stopwords/italian';
import { stopwords as norwegianWords } from '@orama/stopwords/norwegian';
import { stopwords as portugueseWords } from '@orama/stopwords/portuguese';
import { stopwords as russianWords } from '@orama/stopwords/russian';
import { stopwords as spanishWords } from '@orama/stopwords/spanish';
import { stopwords as swedishWords } from '@orama/stopwords/swedish';
import { STOP_WORDS } from './vocabulary.ts';

/** The languages beside English, each with its Snowball stemmer. */
export const GRAMMARS = {
  da: { stem: danish, stopWords: danishWords },
  nl: { stem: dutch, stopWords: dutchWords },
  fi: { stem: finnish, stopWords: finnishWords },
  fr: { stem: french, stopWords: frenchWords },
  de: { stem: german, stopWords: germanWords },
  it: { stem: italian, stopWords: italianWords },
  no: { stem: norwegian, stopWords: norwegianWords },
  pt: { stem: portuguese, stopWords: portugueseWords },
  ru: { stem: russian, stopWords: russianWords },
  // Its list goes on into everyday verbs and nouns, such as "trabajo".
  es: { stem: spanish, stopWords: spanishWords.filter((word) => word.length <= 5) },
  sv: { stem: swedish, stopWords: swedishWords },
};

export type Language = keyof typeof GRAMMARS;
export const LANGUAGES = Object.keys(GRAMMARS).filter((code): code is Language => code in GRAMMARS);

/** What a text's stop words say of its language. */
export interface Tongue {
  isEnglish: boolean;
  /** Those with the most of its stop words, if they have more than English has. Close relatives often tie. */
  languages: Language[];
  /** One stop word proves little: "son" and "die" are English too. */
  isSure: boolean;
}

const CHARS_READ = 300;
const WORD = /[a-zß-öø-ÿа-яё]+/g;
/** What an apostrophe leaves of "it's" and "I'm" is a word in French. */
const LONE_LETTER = /^[a-z]?$/;

const LANGUAGES_BY_WORD = new Map<string, Language[]>();
for (const language of LANGUAGES)
  for (const word of new Set(GRAMMARS[language].stopWords))
    if (!LONE_LETTER.test(word))
      LANGUAGES_BY_WORD.set(word, LANGUAGES_BY_WORD.get(word)?.concat(language) ?? [language]);

/** A detector that counts letters needs a paragraph, and a cue is a few words. */
export function tongueOf(text: string): Tongue {
  const votes = new Map<Language, number>();
  let english = 0;
  for (const word of text.slice(0, CHARS_READ).normalize().toLowerCase().match(WORD) ?? []) {
    if (STOP_WORDS.has(word)) english++;
    for (const language of LANGUAGES_BY_WORD.get(word) ?? []) votes.set(language, (votes.get(language) ?? 0) + 1);
  }
  const most = Math.max(0, ...votes.values());
  const languages = most > english ? LANGUAGES.filter((language) => votes.get(language) === most) : [];
  return { isEnglish: english > 0 && english >= most, languages, isSure: Math.max(english, most) > 1 };
}
