import type { Block } from '#shared/memory.ts';
import { type Audience, childrenOfEpisode, rootEpisode } from '../../data/index.ts';
import { clipToTokens, type Context, estimateTokens } from '../../kernel/index.ts';
import { spanOf } from './tree.ts';

/** What the tag around an episode costs in a prompt. */
const TAG_TOKENS = 20;

interface Cover {
  /** Oldest first, with no gap between them. The last may reach a little past `coveredUntil`. */
  episodes: Block[];
  /** The position of the first message that they do not stand for. */
  coveredUntil: number;
}

function tokensIn(episodes: readonly Block[]): number {
  return episodes.reduce((sum, episode) => sum + estimateTokens(episode.text) + TAG_TOKENS, 0);
}

/**
 * The episodes that stand in a prompt for the messages before a position: the root, opened up for as long as the
 * budget lasts, with the recent past in most detail.
 */
export function episodesCovering(
  ctx: Context,
  audience: Audience,
  threadId: string,
  before: number,
  tokens: number,
): Cover {
  const root = rootEpisode(ctx, audience, threadId);
  if (!root || spanOf(root).position >= before) return { episodes: [], coveredUntil: 0 };
  const coarseness = (episode: Block): number => {
    const { position, lastPosition } = spanOf(episode);
    return (lastPosition + 1 - position) / (before - position);
  };

  let episodes = [{ ...root, text: clipToTokens(root.text, Math.max(TAG_TOKENS, tokens - TAG_TOKENS)) }];
  const closed = [...episodes];
  for (let next = closed.pop(); next; next = closed.sort((a, b) => coarseness(a) - coarseness(b)).pop()) {
    const children = childrenOfEpisode(ctx, audience, next.id).filter((child) => spanOf(child).position < before);
    const opened = episodes.toSpliced(episodes.indexOf(next), 1, ...children);
    if (children.some((child) => child.level === 'message') || tokensIn(opened) > tokens) continue;
    episodes = opened;
    closed.push(...children);
  }
  return { episodes, coveredUntil: Math.min(before, spanOf(root).lastPosition + 1) };
}
