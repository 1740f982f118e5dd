import type { RecalledContext } from '#shared/api/recall.ts';
import type { Block, Level } from '#shared/memory.ts';
import { weightAt } from '#shared/weight.ts';
import { type Audience, messagesBefore } from '../../data/index.ts';
import { type Context, estimateTokens } from '../../kernel/index.ts';
import { memoriesNamedIn } from '../../names/index.ts';
import { fold } from '../../text/index.ts';
import type { Cue } from '../cue/cue.ts';
import { admitsBlock } from '../filter.ts';
import { catalogueIsDear } from '../indexes/catalogue.ts';
import type { Meaning } from '../meaning.ts';
import { rank, type Ranked } from '../ranking/rank.ts';
import { find, type Query, toHit } from '../search.ts';
import { entryFor, excerpt, textOf } from './entry.ts';
import { BY_MEANING, closestPreferences, typedPreferences } from './preferences.ts';
import { relevant } from './relevance.ts';

export interface ContextQuery extends Pick<Query, 'cue' | 'recentTurns' | 'audience' | 'lexicalOnly' | 'signal'> {
  budget: number;
  /** What the prompt holds already. */
  exclude?: (block: Block) => boolean;
  /** All but core, if not given. */
  levels?: readonly Level[];
  /** Narrows the hits. What replaces one of them, or asked for it, is still given. */
  only?: (block: Block) => boolean;
  /** Whether the prompt's standing memory is all of long-term memory, or a part. */
  standing?: 'whole' | 'part';
}

interface Packing {
  ctx: Context;
  audience: Audience;
  cue: Cue;
  budget: number;
  admits: (block: Block) => boolean;
  entries: Map<string, { hit: Ranked; line: string; gist: string }>;
}

const HITS = { least: 10, most: 300, tokensEach: 40 } as const;
/** The most that one text may take: a share of the budget, but enough to say something. */
const LONGEST = { share: 0.2, tokens: 60, question: 60 } as const;
/** The first hits always come with their question; a later one, only if it is too short to stand alone. */
const WITH_QUESTION = { hits: 3, chars: 80 } as const;
/** Of the memories that standing memory had no room for: how many a turn gets at most, and their share of the budget. */
const NEAREST = { count: 12, share: 0.3, tagTokens: 18 } as const;

function companion(ctx: Context, block: Block, score: number): Ranked {
  return {
    block,
    score,
    shares: { lexical: 0, semantic: 0, lifecycle: 0, other: 1 },
    wordShare: 0,
    cosine: 0,
    closeness: 0,
    inPeriod: false,
    weight: weightAt(block, ctx.clock.now()),
  };
}

function tokensOf(lines: readonly string[]): number {
  return estimateTokens(lines.join('\n'));
}

const gistOf = (text: string): string =>
  fold(text)
    .replace(/[\s\p{P}]+/gu, ' ')
    .trim();

/** An episode only retells its conversation, so it adds nothing to a message of that stretch. */
function retells(episode: Block, { threadId, position }: Block): boolean {
  const inside = (position ?? -1) >= (episode.position ?? 0) && (position ?? -1) <= (episode.lastPosition ?? -1);
  return episode.level === 'episode' && episode.threadId === threadId && inside;
}

/** Adds a hit if it is new and fits, with what has replaced its facts. True if it is there afterwards. */
function add(packing: Packing, hit: Ranked, tokens: number): boolean {
  const { ctx, audience, cue, entries, admits } = packing;
  const { block } = hit;
  if (entries.has(block.id)) return true;
  const text = excerpt(textOf(block), cue.terms, tokens);
  const gist = gistOf(text);
  const held = [...entries.values()];
  if (held.some((entry) => entry.gist === gist || retells(block, entry.hit.block))) return false;
  const { line, heirs } = entryFor(ctx, audience, block, text);
  if (tokensOf([...held.map((entry) => entry.line), line]) > packing.budget) return false;
  entries.set(block.id, { hit, line, gist });
  for (const memory of heirs.filter(admits)) add(packing, companion(ctx, memory, hit.score), tokens);
  return true;
}

function questionBefore({ ctx, audience }: Packing, { level, threadId, position, role }: Block): Block | undefined {
  if (level !== 'message' || threadId === null || position === null) return undefined;
  return messagesBefore(ctx, audience, threadId, 1, position).find(
    (turn) => (role === 'assistant' && turn.role === 'user') || /[?？؟]/.test(turn.text),
  );
}

/** What a request for suggestions should heed, beside what is plainly relevant to it. */
async function preferencesFor(
  { ctx, audience, cue, admits }: Packing,
  meaning: Meaning | null,
  foundNothing: boolean,
  signal = new AbortController().signal,
): Promise<Ranked[]> {
  if (!meaning)
    return typedPreferences(ctx, audience, foundNothing)
      .filter(admits)
      .map((block) => companion(ctx, block, 0));
  // Ranked apart, since messages on the subject may fill the hits.
  const memories = rank(ctx, cue, meaning, { tier: 'ltm', level: 'knowledge', audience, k: BY_MEANING.read });
  return closestPreferences(
    ctx,
    memories.filter(({ block }) => admits(block)),
    signal,
  );
}

/** A memory can matter to a message that it hardly resembles, so the nearest are given whether or not they seem to. */
function nearestMemories({ ctx, audience, cue, admits, budget }: Packing, meaning: Meaning | null): Ranked[] {
  if (cue.isSmallTalk) return [];
  let left = budget * NEAREST.share;
  // Another project's memory would tie the answer to that project, so it is given only when it is plainly relevant.
  const exclude = (block: Block): boolean => !admits(block) || (block.scope ?? audience.scope) !== audience.scope;
  return rank(ctx, cue, meaning, { tier: 'ltm', audience, exclude, k: NEAREST.count }).filter(
    ({ block }) => (left -= Math.min(estimateTokens(block.text), LONGEST.tokens) + NEAREST.tagTokens) >= 0,
  );
}

async function heededBy(
  packing: Packing,
  query: ContextQuery,
  meaning: Meaning | null,
  foundNothing: boolean,
): Promise<Ranked[]> {
  if (query.standing) return query.standing === 'part' ? nearestMemories(packing, meaning) : [];
  const isAdvice = packing.cue.asksSuggestions && !query.lexicalOnly && !query.only;
  return isAdvice ? preferencesFor(packing, meaning, foundNothing, query.signal) : [];
}

/** What a turn is given: the relevant hits that fit the budget, in order of time. */
export async function recallContext(ctx: Context, query: ContextQuery): Promise<RecalledContext> {
  const { budget, audience, levels = ['message', 'episode', 'knowledge'], only } = query;
  const filter = { audience, level: levels };
  const exclude = only ? (block: Block): boolean => !only(block) || query.exclude?.(block) === true : query.exclude;
  const k = Math.min(HITS.most, Math.max(HITS.least, Math.ceil(budget / HITS.tokensEach)));
  const bestWordsOnly = query.lexicalOnly && ctx.process.lifetime === 'short' && catalogueIsDear(ctx);
  const { cue, meaning, ranked, lexicalOnly } = await find(ctx, { ...query, ...filter, exclude, k, bestWordsOnly });
  const admits = (block: Block): boolean => admitsBlock(filter, block) && !query.exclude?.(block);
  const packing: Packing = { ctx, audience, cue, budget, admits, entries: new Map() };
  const longest = Math.max(LONGEST.tokens, budget * LONGEST.share);

  const hits = relevant(cue, ranked);
  const heeded = await heededBy(packing, query, meaning, hits.length === 0);
  if (!only) heeded.push(...memoriesNamedIn(ctx, { ...query, admits }).map((block) => companion(ctx, block, 0)));
  // Straight after the first hits, since the rest may fill the budget.
  const offered = heeded.map((memory) => hits.find(({ block }) => block.id === memory.block.id) ?? memory);
  hits.toSpliced(WITH_QUESTION.hits, 0, ...offered).forEach((hit, place) => {
    if (!add(packing, hit, longest) || (place >= WITH_QUESTION.hits && hit.block.text.length > WITH_QUESTION.chars))
      return;
    const question = questionBefore(packing, hit.block);
    if (question && admits(question)) add(packing, companion(ctx, question, hit.score), LONGEST.question);
  });

  const entries = [...packing.entries.values()];
  const text = entries
    .toSorted(({ hit: { block: a } }, { hit: { block: b } }) => a.createdAt - b.createdAt || a.seq - b.seq)
    .map(({ line }) => line)
    .join('\n');
  return { text, tokens: estimateTokens(text), hits: entries.map(({ hit }) => toHit(hit)), lexicalOnly };
}
