// KaTeX is large, so this module is loaded only when a text first holds a formula.
import 'katex/dist/katex.min.css';
import type { Root } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import type { Options } from 'react-markdown';
import rehypeKatex from 'rehype-katex';
import remarkMath from 'remark-math';
import { visit } from 'unist-util-visit';
import { DISPLAY_FENCE, withFormulasFenced } from './formulas.ts';

/** Code is left as it is. */
export function prepare(markdown: string): string {
  let [prepared, reached] = ['', 0];
  visit(fromMarkdown(markdown), ['code', 'inlineCode'], ({ position }) => {
    const [start, end] = [position?.start.offset ?? reached, position?.end.offset ?? reached];
    prepared += withFormulasFenced(markdown, reached, start) + markdown.slice(start, end);
    reached = end;
  });
  return prepared + withFormulasFenced(markdown, reached, markdown.length);
}

/** `remark-math` takes any formula within a paragraph to be inline. */
function remarkDisplayed(): (tree: Root, file: { toString(): string }) => void {
  return (tree, file) => {
    const source = file.toString();
    visit(tree, 'inlineMath', (node, index = 0, parent) => {
      if (!source.startsWith(DISPLAY_FENCE, node.position?.start.offset)) return;
      node.data = { ...node.data, hProperties: { className: ['math-display'] } };
      // It ends its line by itself, so the break after it would be a blank line.
      const next = parent?.children[index + 1];
      if (next?.type === 'text') next.value = next.value.trimStart();
    });
  };
}

export const remarkPlugins: NonNullable<Options['remarkPlugins']> = [
  [remarkMath, { singleDollarTextMath: false }],
  remarkDisplayed,
];

/** Without `trust`, a formula can fetch no image and make no link. `maxSize` is in ems. */
export const rehypePlugins: NonNullable<Options['rehypePlugins']> = [
  [rehypeKatex, { strict: 'ignore', maxSize: 20, errorColor: 'var(--danger)' }],
];
