import type { GgufHeader } from '../hub/index.ts';
import type { Convention } from './protocol.ts';

const RECALL_TASK = 'Given a question or a remark, retrieve the messages and notes that bear on it';

/** Families that share an architecture, and so are known by name. */
const NAMED: readonly (readonly [RegExp, Convention])[] = [
  [/nomic-embed/i, { queryPrefix: 'search_query: ', documentPrefix: 'search_document: ' }],
  [/embedding-?gemma/i, { queryPrefix: 'task: search result | query: ', documentPrefix: 'title: none | text: ' }],
  [/\be5-(small|base|large)/i, { queryPrefix: 'query: ', documentPrefix: 'passage: ' }],
  [
    /bge-\w+-en|mxbai-embed/i,
    { queryPrefix: 'Represent this sentence for searching relevant passages: ', documentPrefix: '' },
  ],
];

export function qwen3Instruction(task: string): string {
  return `Instruct: ${task}\nQuery:`;
}

export function conventionFor(header: Pick<GgufHeader, 'architecture' | 'title'>, fileName: string): Convention {
  if (header.architecture === 'qwen3') {
    // Qwen3 pools its last token, which must be this one (151643) whether or not the file asks for it.
    return { queryPrefix: qwen3Instruction(RECALL_TASK), documentPrefix: '', endToken: '<|endoftext|>' };
  }
  const names = `${header.title.replaceAll(' ', '-')} ${fileName}`;
  return NAMED.find(([pattern]) => pattern.test(names))?.[1] ?? { queryPrefix: '', documentPrefix: '' };
}
