import type { FakeModel } from './models.ts';
import { blocksOf, type Body, countTokens, digest } from './wire.ts';

const LOOKS_BACK_BLOCKS = 20;

export interface InputUsage {
  input_tokens: number;
  cache_creation_input_tokens: number;
  cache_read_input_tokens: number;
}

type Piece = Body['tools'][number] | ReturnType<typeof blocksOf>[number];

/** The prompt in the order in which it is cached. */
function piecesOf(body: Body): Piece[] {
  return [...body.tools, ...body.system, ...blocksOf(body)];
}

function markOn(piece: Piece): Body['cache_control'] {
  return 'cache_control' in piece ? piece.cache_control : undefined;
}

function tokensOf(piece: Piece): number {
  return countTokens({ ...piece, cache_control: undefined });
}

export function promptTokens(body: Body): number {
  return piecesOf(body).reduce((sum, piece) => sum + tokensOf(piece), 0);
}

export function* checkCacheMarks(body: Body): Iterable<string> {
  const lives = [...piecesOf(body).map(markOn), body.cache_control].flatMap((mark) => (mark ? [mark.ttl ?? '5m'] : []));
  if (lives.length > 4) yield 'A maximum of 4 blocks with cache_control may be provided';
  if (lives.includes('5m') && lives.lastIndexOf('1h') > lives.indexOf('5m'))
    yield 'A 1h cache mark may not follow a 5m one';
}

/** Reads the longest prefix that `cached` holds within reach of a mark, and writes one at each mark. Nothing expires. */
export function passThroughCache(cached: Set<string>, body: Body, model: FakeModel): InputUsage {
  let key = body.model;
  let tokens = 0;
  const prefixes = piecesOf(body).map((piece, index, pieces) => {
    key = digest([key, piece]);
    tokens += tokensOf(piece);
    const mark = markOn(piece) ?? (index === pieces.length - 1 ? body.cache_control : undefined);
    return { key, tokens, index, marked: Boolean(mark) };
  });
  const marks = prefixes.filter((prefix) => prefix.marked && prefix.tokens >= model.leastCachedTokens);
  const inReach = marks.flatMap(({ index }) => prefixes.slice(Math.max(0, index - LOOKS_BACK_BLOCKS), index + 1));
  const read = Math.max(0, ...inReach.filter((prefix) => cached.has(prefix.key)).map((prefix) => prefix.tokens));
  const written = (marks.at(-1)?.tokens ?? 0) - read;
  for (const mark of marks) cached.add(mark.key);
  return { input_tokens: tokens - read - written, cache_creation_input_tokens: written, cache_read_input_tokens: read };
}
