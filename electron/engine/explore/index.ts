import type { exploreMethods } from '#shared/api/explore.ts';
import type { Feature } from '../kernel/index.ts';
import { visibleTo } from '../memory/index.ts';
import { memoryMap } from './graph/map.ts';
import { savePlaces } from './graph/places.ts';
import { neighbourhood } from './graph/walk.ts';
import { memoryHealth } from './health.ts';
import { listBlocks } from './list.ts';
import { renderSnapshot } from './snapshot.ts';
import { memoryStats } from './stats.ts';

export const exploreFeature: Feature<typeof exploreMethods> = {
  handlers: {
    'memory.stats': memoryStats,
    'memory.graph': (ctx, query, { caller }) => neighbourhood(ctx, { ...query, id: visibleTo(ctx, caller, query.id) }),
    'memory.render': (ctx, { tier, after }) => renderSnapshot(ctx, tier, after),
    'memory.list': listBlocks,
    'memory.health': (ctx, { days }) => memoryHealth(ctx, days),
    'memory.map': memoryMap,
    'memory.place': (ctx, { places, afresh }) => savePlaces(ctx, places, afresh),
  },
};
