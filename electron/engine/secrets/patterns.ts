import type { Finding } from './secretlint.ts';

type Rule = readonly [name: string, pattern: RegExp, isSecret?: (value: string) => boolean];

const PLACEHOLDER = /^[$<{[*]|^%(?:s$|\()|^(?:your_?)?password$/i;
const LETTER_BY_DIGIT = /[a-z]\d|\d[a-z]/i;
/** Names and paths are made of words, though one may end in a number. */
const WORD = /[A-Z]?[a-z]{3,}|(?<![A-Za-z\d])[A-Z]{3,}(?![A-Za-z])/g;
const MOST_IN_WORDS = 0.7;

function looksRandom(value: string): boolean {
  const inWords = value.length - value.replace(WORD, '').length;
  return LETTER_BY_DIGIT.test(value) && inWords < value.length * MOST_IN_WORDS;
}

function isLogin(base64: string): boolean {
  return /^[^\p{C}\uFFFD:]*:[^\p{C}\uFFFD]*$/u.test(Buffer.from(base64, 'base64').toString().trimEnd());
}

/** Secretlint holds a key to its exact shape. These take one that was cut short in pasting, and kinds that it lacks. */
const PATTERNS: readonly Rule[] = [
  ['Anthropic key', /(?<![A-Za-z])(sk-ant-[a-z]+\d\d-[\w-]{16,})/dg],
  ['OpenAI key', /(?<![A-Za-z])(sk-(?:proj|svcacct|admin)-[\w-]{32,}|sk-[A-Za-z0-9]{32,})/dg],
  ['OpenRouter key', /(?<![A-Za-z])(sk-or-v\d-[A-Za-z0-9]{32,})/dg],
  ['xAI key', /(?<![A-Za-z])(xai-[A-Za-z0-9]{32,})/dg],
  ['Google client secret', /(?<![A-Za-z])(GOCSPX-[\w-]{20,})/dg],
  ['Telegram token', /(?<!\d)(\d{8,12}:A[\w-]{34})(?![\w-])/dg],
  ['private key', /(AGE-SECRET-KEY-(?:PQ-)?1[A-Z0-9]{32,})/dg],
  ['GitHub token', /(?<![A-Za-z])(gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})/dg],
  ['Google key', /(?<![A-Za-z])(AIza[\w-]{35})/dg],
  ['AWS key', /(?:secret_?access_?key|aws_?secret_?key|session_?token)["']?[\s:=>]{1,9}["']?([A-Za-z0-9/+=]{40,})/dgi],
  ['access token', /(?<![\w-])(eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{20,})/dg],
  ['access token', /\bBearer ((?=[\w.~+/-]{0,40}\d)[\w.~+/-]{31,}[\w=]=?)/dg],
  [
    'private key',
    /(-----BEGIN[A-Z ]{1,20}PRIVATE KEY(?: BLOCK)?-----(?:(?!-----)[^]){40,16000}-----END[A-Z ]{1,40}-----)/dg,
  ],
  ['private key', /(-----BEGIN[A-Z ]{1,20}PRIVATE KEY(?: BLOCK)?-----(?:\s{1,20}[A-Za-z0-9+/=]{20,}){1,300})/dg],
  ['password', /authorization["']?[\s:=,]{1,4}["']?Basic ([A-Z0-9+/]{8,}={0,2})(?![\w(])/dgi, isLogin],
  ['password', /:\/\/[^\s:/@]{0,256}:([^\s@/?#]{1,256})@/dg, (value) => !PLACEHOLDER.test(value)],
  [
    'key',
    /(?:(?:api|access|secret|private)[_-]?key|secret|token|password)["']?[ \t]{0,4}[:=][ \t]{0,4}["']?([\w+/-]{32,512}={0,2})(?![\w+/(-]|\.\w)/dgi,
    looksRandom,
  ],
];

export function findByPattern(text: string): Finding[] {
  return PATTERNS.flatMap(([name, pattern, isSecret]) =>
    Array.from(text.matchAll(pattern), ({ indices }) => {
      const [start, end] = indices?.[1] ?? [0, 0];
      return { name, start, end };
    }).filter(({ start, end }) => isSecret?.(text.slice(start, end)) ?? true),
  );
}
