import type { Block } from '#shared/memory.ts';
import { preview } from '../../kernel/index.ts';
import { wordsOf } from '../../memory/index.ts';

const LINES = 3;
const LINE_CHARS = 160;
const READ_CHARS = 2000;
const USER_FAVOUR = 2;

const sentences = new Intl.Segmenter(undefined, { granularity: 'sentence' });

function linesOf(child: Block): string[] {
  if (child.level === 'episode') return child.text.split('\n').map((line) => preview(line, LINE_CHARS * 2));
  const said = Array.from(sentences.segment(wordsOf(child).slice(0, READ_CHARS)), ({ segment }) => segment.trim());
  const who = child.speaker === null ? child.role : `${child.role} ${child.speaker}`;
  return said.filter(Boolean).map((sentence) => `${who ?? ''}: ${preview(sentence, LINE_CHARS)}`);
}

/** Distinct runs of four letters stand for content words, and work in scripts that have no spaces. */
function substance(line: string): number {
  const runs = new Set(line.toLowerCase().match(/[\p{L}\p{N}]{4}/gu)).size;
  return runs * (line.startsWith('user') ? USER_FAVOUR : 1);
}

/** An episode made without a model: the fullest sentence of each child, then the next fullest, in their order. */
export function extractText(children: readonly Block[]): string {
  const lines = children.map(linesOf);
  const fullestFirst = (a: string, b: string): number => substance(b) - substance(a);
  const leaders = lines.flatMap((ofChild) => ofChild.toSorted(fullestFirst).slice(0, 1));
  const chosen = [...new Set([...leaders, ...lines.flat().toSorted(fullestFirst)])].slice(0, LINES);
  return [...new Set(lines.flat())].filter((line) => chosen.includes(line)).join('\n') || '…';
}
