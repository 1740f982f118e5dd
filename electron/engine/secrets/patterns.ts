import type { Finding } from './secretlint.ts';

/** Secretlint holds a key to its exact shape. These take one that was cut short in pasting, and kinds that it lacks. */
const PATTERNS: readonly (readonly [name: string, pattern: RegExp])[] = [
  ['Anthropic key', /(?<![A-Za-z])(sk-ant-[a-z]+\d\d-[\w-]{16,})/dg],
  ['OpenAI key', /(?<![A-Za-z])(sk-(?:proj|svcacct|admin)-[\w-]{32,}|sk-[A-Za-z0-9]{32,})/dg],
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
];

export function findByPattern(text: string): Finding[] {
  return PATTERNS.flatMap(([name, pattern]) =>
    Array.from(text.matchAll(pattern), ({ indices }) => {
      const [start, end] = indices?.[1] ?? [0, 0];
      return { name, start, end };
    }),
  );
}
