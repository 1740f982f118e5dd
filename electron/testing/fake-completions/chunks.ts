import { randomUUID } from 'node:crypto';
import { type Body, type Dialect, REASONING, SIGNATURE } from './rules.ts';

export interface Said {
  text?: string;
  calls?: [name: string, input: object][];
  /** In place of the usual `finish_reason`. With `length`, the last call is cut in half; with null, there is none. */
  finish?: string | null;
  /** After the first word: an error inside the stream, a closed connection, or silence until the client leaves. */
  midway?: { error: object } | 'drop' | 'hang';
}

const THINKS_IN: Partial<Record<Dialect, string>> = {
  openrouter: 'reasoning',
  ollama: 'reasoning',
  'lm-studio': 'reasoning_content',
  'llama-server': 'reasoning_content',
};

function thinking(dialect: Dialect): object[] {
  // As vLLM does when it was started with no reasoning parser.
  if (dialect === 'vllm') return ['<thi', 'nk>Let me see.</th', 'ink>\n\n'].map((content) => ({ content }));
  const field = THINKS_IN[dialect];
  return field ? [{ [field]: 'Let me see.', ...(dialect === 'openrouter' && { reasoning_details: [REASONING] }) }] : [];
}

function callPieces({ calls = [], finish }: Said, dialect: Dialect): object[] {
  const split = calls.map(([name, input], index) => {
    const json = JSON.stringify(input);
    const rest = finish === 'length' && index === calls.length - 1 ? '' : json.slice(4);
    return { index, id: `call_${randomUUID().slice(0, 8)}`, name, start: json.slice(0, 4), rest };
  });
  if (dialect === 'ollama')
    return split.map(({ id, name, start, rest }) => ({ index: 0, id, function: { name, arguments: start + rest } }));
  if (dialect === 'gemini')
    return split.flatMap(({ index, id, name, start, rest }) => [
      {
        id,
        function: { name, arguments: start },
        ...(index === 0 && { extra_content: { google: { thought_signature: SIGNATURE } } }),
      },
      { function: { arguments: rest } },
    ]);
  return [
    ...split.map(({ index, id, name, start }) => ({
      index,
      id: dialect === 'lm-studio' ? `call_${index}` : id,
      function: { name, arguments: start },
    })),
    ...split.map(({ index, rest }) => ({ index, function: { arguments: rest } })),
  ];
}

/** A reply as the dialect streams it: up to its first word, and the rest. */
export function chunksOf(said: Said, body: Body, dialect: Dialect): [head: object[], tail: object[]] {
  const chunk = (delta: object, finish_reason: string | null = null): object => ({
    choices: [{ index: 0, delta, finish_reason }],
  });
  const words = (said.text?.match(/\s*\S+/g) ?? []).map((content) => chunk({ content }));
  const { finish = said.calls && dialect !== 'gemini' ? 'tool_calls' : 'stop' } = said;
  const usage = {
    prompt_tokens: Math.ceil(JSON.stringify([body.tools, body.messages]).length / 4),
    completion_tokens: finish === 'length' ? (body.max_tokens ?? body.max_completion_tokens) : words.length + 5,
    prompt_tokens_details: { cached_tokens: 2 },
    ...(dialect === 'openrouter' && { cost: 0.0042 }),
  };
  const ending = [chunk({}, finish), ...(body.stream_options?.include_usage ? [{ choices: [], usage }] : [])];
  return [
    [...[{ role: 'assistant', content: '' }, ...thinking(dialect)].map((delta) => chunk(delta)), ...words.slice(0, 1)],
    [
      ...words.slice(1),
      ...callPieces(said, dialect).map((piece) => chunk({ tool_calls: [piece] })),
      ...(finish === null ? [] : ending),
    ],
  ];
}
