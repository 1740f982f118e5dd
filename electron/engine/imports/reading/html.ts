import type { HtmlToTextOptions } from 'html-to-text';

const HEADINGS = ['h1', 'h2', 'h3', 'h4', 'h5', 'h6'];
/** Deeper than any page, and shallower than the stack. */
const MAX_DEPTH = 200;

const OPTIONS: HtmlToTextOptions = {
  wordwrap: false,
  limits: { maxDepth: MAX_DEPTH },
  formatters: {
    fence(element, walk, builder) {
      builder.openBlock({ isPre: true, leadingLineBreaks: 2 });
      builder.addLiteral('```\n');
      walk(element.children, builder);
      builder.closeBlock({ trailingLineBreaks: 2, blockTransform: (code) => `${code.trimEnd()}\n\`\`\`` });
    },
    row(element, walk, builder) {
      builder.openBlock({ leadingLineBreaks: 1 });
      walk(element.children, builder);
      const onOneLine = (cells: string): string => cells.replace(/\s+/g, ' ').replace(/ ?\| ?$/, '');
      builder.closeBlock({ trailingLineBreaks: 1, blockTransform: onOneLine });
    },
  },
  selectors: [
    ...HEADINGS.map((selector) => ({ selector, options: { uppercase: false, leadingLineBreaks: 2 } })),
    ...['img', 'svg', 'script', 'style', 'nav'].map((selector) => ({ selector, format: 'skip' })),
    ...['figure', 'details', 'summary'].map((selector) => ({ selector, format: 'block' })),
    ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' | ' } })),
    { selector: 'tr', format: 'row' },
    { selector: 'pre', format: 'fence' },
    { selector: 'ul', options: { itemPrefix: '- ' } },
    { selector: 'hr', options: { length: 3 } },
    { selector: 'a', options: { ignoreHref: true } },
    { selector: 'a[href^="http"]', format: 'anchor', options: { hideLinkHrefIfSameAsText: true } },
    { selector: '.checkbox-on', format: 'inlineString', options: { string: '[x] ' } },
    { selector: '.checkbox-off', format: 'inlineString', options: { string: '[ ] ' } },
  ],
};

const converters = new Map<string, (html: string) => string>();

/** The words of some HTML, with its lists, tables and code. `within` are selectors for the parts that are wanted. */
export async function textOfHtml(html: string, ...within: string[]): Promise<string> {
  const { compile } = await import('html-to-text');
  const baseElements = within.length > 0 ? { selectors: within, returnDomByDefault: false } : {};
  const convert = converters.get(within.join()) ?? compile({ ...OPTIONS, baseElements });
  converters.set(within.join(), convert);
  return convert(html).trim();
}
