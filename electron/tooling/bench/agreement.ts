import { THE_USER } from '../../engine/data/index.ts';
import type { Context } from '../../engine/kernel/index.ts';
import { recall } from '../../engine/recall/index.ts';
import { mean } from './report.ts';

export const AGREEMENT_TARGET = 0.98;

/** The share of the top ten that is the same when every block is scored in full. */
export async function agreement(ctx: Context, cues: readonly string[]): Promise<number> {
  const shares = [];
  for (const cue of cues) {
    const quick = new Set((await recall(ctx, { audience: THE_USER, cue })).hits.map(({ id }) => id));
    const { hits } = await recall(ctx, { audience: THE_USER, cue, exhaustive: true });
    shares.push(mean(hits.map(({ id }) => Number(quick.has(id)))));
  }
  return mean(shares);
}
