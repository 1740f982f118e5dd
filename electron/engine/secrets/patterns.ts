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

/** A shell word: in quotes, which may themselves be escaped inside JSON, or bare up to what ends a command or a quote. */
const VALUE = String.raw`(?:\\?"(?<double>[^"\n]{1,256}?)\\?"|'(?<single>[^'\n]{1,256})'|(?<bare>[^\s"'\x60;|&<>=\\-](?:[^\s"'\x60;|\\]|\\[^\snrt"]){0,255}))`;
const SECRET_NAME = 'pass(?:word|wd|phrase)?|secret(?:[_-]?key)?|token|(?:api|access)[_-]?key';
/** Options that take a password only in these programs: elsewhere -p is a port or "parents". */
const afterProgram = (programs: string, option: string): string =>
  String.raw`\b(?:${programs})\b[^\n|;]{0,200}? ${option}`;

const NOT_A_VALUE =
  /^[$<{[(]|^%\w+%|^(?:your|my)[_-]?(?:\d|[a-z]*[_-]?(?:pass|secret|token|api|key))|^(?:\*+|x{3,}|\.{3}|…|true|false|null|none|undefined|std(?:in|out)|pass(?:word)?|secret|token)[.,)]*$|^[\w.]+[([]|^(?:process\.env|os|self|this|args|config|settings)\./i;
/** What follows the name of an option in a sentence about it. */
const PROSE =
  /^(?:flags?|options?|arg(?:ument)?s?|param(?:eter)?s?|switch|setting|value|prompt|is|was|are|and|or|but|if|as|at|to|in|on|of|for|from|with|without|when|which|that|then|so|the|an?|it|can|cannot|will|would|should|must|may|does|doesn|did|has|isn|takes|sets|needs|works|fails|instead|here|too|only|again)[.,:!?)]*$/i;

/** A password is whatever its owner chose, so on a command line it is known only by what comes before it. */
const COMMAND_LINES = [
  String.raw`(?<![\w-])(?:[A-Z\d_]{0,40}(?:PASSWORD|PASSWD|PASSPHRASE|SECRET|TOKEN|(?:API|ACCESS|SECRET)_?KEY)|(?:[A-Z\d_]{1,40}_|SSH)PASS|[A-Z\d_]{1,40}_PWD|REDISCLI_AUTH)=`,
  String.raw`\$env:\w{0,40}(?:PASSWORD|SECRET|TOKEN|API_?KEY) ?= ?`,
  String.raw`(?<![\w-])--?(?!no-|ask-|prompt-|max-|min-|(?:first|second|one|two|multi)-)(?:[a-z]{1,20}[-.]){0,3}(?:${SECRET_NAME}|(?:store|key)pass|Password)(?:=|[ \t]{1,4}(?:\\\n\s{0,16})?(?!pass:|env:|file:))`,
  String.raw`(?:(?<![\w-])-D[\w.]{0,60}|[;?&]|(?<![\w-])(?:user|dbname|host)=\S{1,64} )(?:[Pp]assword|Pwd|PWD)=`,
  String.raw` -pass(?:in|out)? pass:`,
  afterProgram('mysql|mysqldump|mysqladmin|mariadb|mariadb-dump|7za?|unrar', '-p'),
  afterProgram('(?:docker|podman|az|oc|helm registry) login|mongo(?:sh|dump|restore)?', '-p '),
  String.raw`\bsshpass -p ?`,
  afterProgram('redis-cli', '-a '),
  afterProgram('sqlcmd|zip|unzip|mosquitto_[ps]ub', '-P '),
  afterProgram('curl', String.raw`(?:-u ?|--user[ =])["']?[^\s:"']{1,128}:`),
].map((before) => new RegExp(before + VALUE, 'dg'));

/** Matches wherever a command line could hold a password, and seldom in prose. */
export const COULD_HOLD_PASSWORD =
  /(?:PASS|PWD|SECRET|TOKEN|KEY|AUTH|[Pp]assword|Pwd)\w{0,6} ?=|-[a-z]{0,5}(?:[Pp]ass|secret|token|key)| -(?:[pPau]|-user)/;

function findOnCommandLines(text: string): Finding[] {
  if (!COULD_HOLD_PASSWORD.test(text)) return [];
  return COMMAND_LINES.flatMap((pattern) => [...text.matchAll(pattern)]).flatMap(({ groups, indices }) => {
    const { double, single, bare } = indices?.groups ?? {};
    const [start, end] = double ?? single ?? bare ?? [0, 0];
    const value = text.slice(start, end);
    const isProse = groups?.bare !== undefined && text[start - 1] === ' ' && PROSE.test(value);
    // In single quotes a shell expands nothing, so there a dollar is the password's own.
    const isValue = !NOT_A_VALUE.test(value) || (groups?.single !== undefined && /^\$(?![{A-Z_]+\}?$)/.test(value));
    return isValue && !isProse ? [{ name: 'password', start, end }] : [];
  });
}

/** `asWritten` is the same text with its letters outside ASCII, which a password may hold. */
export function findByPattern(text: string, asWritten = text): Finding[] {
  const byShape = PATTERNS.flatMap(([name, pattern, isSecret]) =>
    Array.from(text.matchAll(pattern), ({ indices }) => {
      const [start, end] = indices?.[1] ?? [0, 0];
      return { name, start, end };
    }).filter(({ start, end }) => isSecret?.(text.slice(start, end)) ?? true),
  );
  return [...byShape, ...findOnCommandLines(asWritten)];
}
