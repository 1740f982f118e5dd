import { type RefObject, useEffect, useEffectEvent, useRef } from 'react';
import type { Find } from './use-find.ts';

/** Text in a message that is not what was said: its controls, and the copy of a formula that is for screen readers. */
const NOT_SAID = 'button, [data-aside], .katex-mathml';

function patternOf(spellings: readonly string[]): RegExp {
  const escaped = spellings.map((spelling) => spelling.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll(' ', '\\s+'));
  return new RegExp(escaped.join('|'), 'giu');
}

/** A match may run over several elements, as when a word in it is bold. */
function rangesIn(words: Element, pattern: RegExp): Range[] {
  const walker = document.createTreeWalker(words, NodeFilter.SHOW_TEXT);
  const pieces: { node: Node; start: number }[] = [];
  let text = '';
  for (let node; (node = walker.nextNode());) {
    if (node.parentElement?.closest(NOT_SAID)) continue;
    pieces.push({ node, start: text.length });
    text += node.nodeValue ?? '';
  }
  return [...text.matchAll(pattern)].flatMap(({ 0: matched, index }) => {
    const end = index + matched.length;
    const [first, last] = [pieces.findLast(({ start }) => start <= index), pieces.findLast(({ start }) => start < end)];
    if (!first || !last) return [];
    const range = new Range();
    range.setStart(first.node, index - first.start);
    range.setEnd(last.node, end - last.start);
    return range;
  });
}

/** Paints the matches among the messages that are drawn, and brings the one that is sought into sight once it is. */
export function useHighlights(
  scroller: RefObject<HTMLElement | null>,
  { spellings, match }: Pick<Find, 'spellings' | 'match'>,
  reveal: (target: Range | Element) => void,
): void {
  const { nth = 0, visit } = match ?? {};
  const wordsId = match?.file?.id ?? match?.messageId;
  const visited = useRef<string>(undefined);
  const show = useEffectEvent(reveal);

  useEffect(() => {
    const root = scroller.current;
    if (!root || !spellings || wordsId === undefined) {
      visited.current = undefined;
      return;
    }
    const pattern = patternOf(spellings);
    const paint = (): void => {
      const drawn = Array.from(root.querySelectorAll<HTMLElement>('[data-words]'), (words) => ({
        words,
        ranges: rangesIn(words, pattern),
      }));
      const own = drawn.find(({ words }) => words.dataset.words === wordsId);
      // What the engine found may not be drawn as words: in a link's address, say, or a formula.
      const sought = own?.ranges[nth] ?? own?.ranges.at(-1);
      const found = new Highlight();
      for (const range of drawn.flatMap(({ ranges }) => ranges)) if (range !== sought) found.add(range);
      CSS.highlights.set('found', found).set('sought', sought ? new Highlight(sought) : new Highlight());
      if (!own || visited.current === visit) return;
      visited.current = visit;
      show(sought ?? own.words);
    };
    paint();
    const observer = new MutationObserver(paint);
    observer.observe(root, { childList: true, subtree: true, characterData: true });
    return () => {
      observer.disconnect();
      CSS.highlights.delete('found');
      CSS.highlights.delete('sought');
    };
  }, [scroller, spellings, wordsId, nth, visit]);
}
