import type { Hit, Recalled } from '#shared/api/recall.ts';
import type { Context } from '../kernel/index.ts';
import { previewOf } from '../memory/index.ts';
import { countUnembedded } from './backlog.ts';
import { outdatedIn } from './context/outdated.ts';
import { somethingMatches } from './context/relevance.ts';
import { type Cue, readCue } from './cue/cue.ts';
import { embedCue } from './cue/vector.ts';
import { catalogueOf } from './indexes/catalogue.ts';
import { type Meaning, tryMeaning } from './meaning.ts';
import { rank, type Ranked, type Ranking } from './ranking/rank.ts';

export interface Query extends Omit<Ranking, 'k'> {
  k?: number;
  cue: string;
  /** The turns before the cue, oldest first, for a follow-up that makes no sense without them. */
  recentTurns?: readonly string[];
  /** Goes by words alone: no model is loaded, and nothing is written. */
  lexicalOnly?: boolean;
  signal?: AbortSignal;
}

export interface Found extends Pick<Recalled, 'ms' | 'lexicalOnly'> {
  cue: Cue;
  meaning: Meaning | null;
  ranked: Ranked[];
}

const DEFAULT_HITS = 10;
/** The score that is shown as 0.5, and how quickly shown scores near 0 and 1. */
const SHOWN = { middle: 4, spread: 2.5 } as const;

const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;

export async function find(ctx: Context, query: Query): Promise<Found> {
  const startedAt = performance.now();
  const speakers = query.bestWordsOnly ? new Set<number>() : ctx.store.snapshot(() => catalogueOf(ctx).speakers);
  const cue = await readCue(query.cue, query.recentTurns ?? [], speakers, query.asOf ?? ctx.clock.now());
  const blank = query.cue.trim() === '';
  const embeddingAt = performance.now();
  const meaning =
    query.lexicalOnly || blank ? null : await tryMeaning(ctx, (embedder) => embedCue(ctx, embedder, cue), query.signal);
  const embed = performance.now() - embeddingAt;
  query.signal?.throwIfAborted();
  const ranked = rank(ctx, cue, meaning, { ...query, k: query.k ?? DEFAULT_HITS });
  const ms = { embed: rounded(embed), search: rounded(performance.now() - startedAt - embed) };
  return { cue, meaning, ranked, ms, lexicalOnly: blank ? !ctx.models.embedder() : !meaning };
}

export function toHit({ block, score, shares, wordShare, cosine, weight }: Ranked): Hit {
  return {
    ...previewOf(block),
    score: rounded(1 / (1 + Math.exp((SHOWN.middle - score) / SHOWN.spread))),
    signals: { lexical: rounded(wordShare), semantic: rounded(Math.max(0, cosine)), lifecycle: rounded(weight) },
    shares,
    externalId: block.externalId,
  };
}

/** The one search, for chat, the CLI and MCP. */
export async function recall(ctx: Context, query: Query): Promise<Recalled> {
  const { cue, ranked, ms, lexicalOnly } = await find(ctx, query);
  return ctx.store.snapshot(() => {
    const unembedded = countUnembedded(ctx, query.lexicalOnly ? null : ctx.models.embedder());
    const hits = (somethingMatches(cue, ranked) ? ranked : []).map((one): Hit => {
      const outdated = outdatedIn(ctx, query.audience, one.block).map(({ why, quote }) => ({ why, quote }));
      return outdated.length > 0 ? { ...toHit(one), outdated } : toHit(one);
    });
    return { cue: query.cue, ms, hits, lexicalOnly, unembedded };
  });
}
