import type { Graph } from '#shared/api/explore.ts';
import type { Context } from '../../kernel/index.ts';
import { type Lens, nodeOf, visibleAmong } from './lens.ts';
import { distinct, sourceLink, sourcesAmong } from './links.ts';
import { walk } from './walk.ts';

function episodeOver(ctx: Context, messageId: string, lens: Lens): string | undefined {
  const ids = ctx.store.column<string>(
    `SELECT id FROM source JOIN memory_block ON id = blockId WHERE sourceId = ? AND +level = 'episode'`,
    messageId,
  );
  return visibleAmong(ctx, ids, lens)[0];
}

/** All that some blocks came from. A memory reaches a message that it quotes by way of the episode over it. */
export function descent(ctx: Context, from: readonly string[], limit: number, lens: Lens): Graph {
  const { nodes, omitted } = walk(ctx, from, { ways: ['sources'], depth: Infinity, limit, lens });
  const shown = new Map(nodes.map((node) => [node.id, node]));
  const links = sourcesAmong(ctx, [...shown.keys()]).flatMap((link) => {
    const [above, below] = [shown.get(link.fromId), shown.get(link.toId)];
    if (!above || above.level === 'episode' || below?.level !== 'message') return link;
    const episodeId = episodeOver(ctx, below.id, lens);
    if (episodeId === undefined) return link;
    if (!shown.has(episodeId)) shown.set(episodeId, nodeOf(ctx, episodeId, above.depth + 1, lens));
    return [sourceLink(above.id, episodeId, link.reason), sourceLink(episodeId, below.id, link.reason)];
  });
  return { nodes: [...shown.values()], links: distinct(links), omitted };
}
