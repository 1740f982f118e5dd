import type { exploreMethods } from '#shared/api/explore.ts';
import { dropPlaces, pageOfBlocks, savePlace, THE_USER } from '../data/index.ts';
import type { Feature } from '../kernel/index.ts';
import { memoryMap } from './graph/map.ts';
import { summaryOf } from './graph/nodes.ts';
import { neighbourhood } from './graph/walk.ts';
import { memoryHealth } from './health.ts';
import { renderSnapshot } from './snapshot.ts';
import { memoryStats } from './stats.ts';

export { summaryOf } from './graph/nodes.ts';

export const exploreFeature: Feature<typeof exploreMethods> = {
  handlers: {
    'memory.stats': (ctx, _, { audience }) => memoryStats(ctx, audience),
    'memory.graph': (ctx, query, { audience }) => neighbourhood(ctx, audience, query),
    'memory.render': (ctx, { tier, after }, { audience }) => renderSnapshot(ctx, audience, tier, after),
    'memory.list'(ctx, query) {
      const now = ctx.clock.now();
      const { blocks, total } = pageOfBlocks(ctx, THE_USER, query, now);
      return { blocks: blocks.map((block) => summaryOf(block, now)), total };
    },
    'memory.health': (ctx, { days }) => memoryHealth(ctx, days),
    'memory.map': memoryMap,
    'memory.place'(ctx, { places, afresh }) {
      ctx.store.transaction(() => {
        if (afresh) dropPlaces(ctx);
        for (const place of places) savePlace(ctx, place);
      });
      return null;
    },
  },
};
