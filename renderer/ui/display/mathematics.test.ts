import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import ReactMarkdown from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { expect, test } from 'vitest';
import { mayHoldFormulas } from './formulas.ts';
import { prepare, rehypePlugins, remarkPlugins } from './mathematics.ts';

const plain = (markdown: string): string =>
  renderToStaticMarkup(createElement(ReactMarkdown, { remarkPlugins: [remarkGfm] }, markdown));
const drawn = (markdown: string): string =>
  renderToStaticMarkup(
    createElement(ReactMarkdown, { remarkPlugins: [remarkGfm, ...remarkPlugins], rehypePlugins }, prepare(markdown)),
  );

/** The source of each formula that was drawn; a displayed one is in brackets. */
function formulasIn(markdown: string): string[] {
  const formulas = drawn(markdown).matchAll(/<math [^>]*?(display="block")?>.*?x-tex">([^<]*)</gs);
  return Array.from(formulas, ([, block, tex = '']) => (block ? `[${tex}]` : tex).replace(/\s+/g, ''));
}

const r = String.raw;

test.each([
  [r`Inline $e^{i\pi}$ and \(a_1 * b_2 * c\).`, [r`e^{i\pi}`, 'a_1*b_2*c']],
  ['It costs $5, and $x$ is the $n$th.', ['x', 'n']],
  ['面积是$r^2$的倍数', ['r^2']],
  ['$$x = 1$$ and then\n\n$$\ny = 2\n$$', ['[x=1]', '[y=2]']],
  ['So:\r\n\\[\r\na\r\n=\r\n- b % a note\r\n+ c\r\n\\]\r\nDone.', ['[a=-b+c]']],
  ['1. First:\n   \\[\n   a \\\\[2pt] b\n   \\]\n2. Then \\( c \\)', [r`[a\\[2pt]b]`, 'c']],
  ['> \\[\n> a^2\n> \\]', ['[a^2]']],
  ['| size |\n|---|\n| $|x|$ |', [r`\vertx\vert`]],
  [r`\( \$5 + x \)`, [r`\$5+x`]],
  ['```math\nx^2\n```', ['[x^2]']],
])('%j holds formulas', (markdown, formulas) => {
  expect(mayHoldFormulas(markdown)).toBe(true);
  expect(formulasIn(markdown)).toEqual(formulas);
});

test.each([
  '$5 and $6',
  'From $5-$6, **$7**/**$8**, or US$9 and US$10.',
  'Either 5$ or 6$, or $5 (in US$).',
  'Luigi ($$) is cheaper than Mario ($$$) and Peach ($$).',
  '$$\n\nA sum that is never closed, and *more* after it.',
  r`Escaped \$x\$, a note \[1\], and $HOME/$USER.`,
  'https://example.com/?$a=1&b$',
  '`$x$` and `\\(y\\)`\n\n```sh\necho $$ $a$\n```\n\n    \\[ indented \\]',
])('%j stays as it is, even beside a formula', (markdown) => {
  expect(drawn(`${markdown}\n\n---\n\n$z$`).split('\n<hr/>')[0]).toBe(plain(markdown));
});

test('prices alone do not load KaTeX', () => {
  expect(mayHoldFormulas('$5 and $6')).toBe(false);
});

test('a formula makes no link and fetches no image, and a broken one shows its source', () => {
  expect(drawn(r`\( \href{https://example.com}{x} \includegraphics{a.png} \)`)).not.toMatch(/<(a|img) /);
  expect(drawn(r`\( \frac{1 \)`)).toMatch(/katex-error.*\\frac\{1/);
});
