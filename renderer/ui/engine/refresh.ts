import type { Query, QueryClient } from '@tanstack/react-query';
import { api } from '#shared/api/index.ts';
import type { Method, Topic } from '#shared/api/method.ts';

const LEAST_PAUSE_MS = 200;
/** So that no view takes more than about a tenth of the engine's time while a long job keeps changing the store. */
const PAUSE_PER_MS_SPENT = 10;

const METHODS = new Map<unknown, Method>(Object.entries(api));

/** A query's key begins with its method's name. */
function restsOn({ queryKey: [name] }: Query, topics: readonly Topic[]): boolean {
  return METHODS.get(name)?.reads?.some((topic) => topics.includes(topic)) ?? false;
}

/**
 * Returns a function that refetches what is on screen and rests on the topics, or with none all of it. Each query goes
 * at its own pace, and one that is resting stays outdated whatever topics come next, so no change is missed.
 */
export function createRefresher(queries: QueryClient): (topics?: readonly Topic[]) => void {
  const busy = new WeakSet<Query>();
  const outdated = new WeakSet<Query>();
  const lastMs = new WeakMap<Query, number>();

  async function refresh(query: Query): Promise<void> {
    outdated.add(query);
    if (busy.has(query)) return;
    busy.add(query);
    while (outdated.has(query)) {
      // A fetch that is already under way may have read the store before the change.
      if (query.state.fetchStatus !== 'fetching') outdated.delete(query);
      const startedAt = performance.now();
      await queries.refetchQueries({ queryKey: query.queryKey, exact: true, type: 'active' }, { cancelRefetch: false });
      const ms = performance.now() - startedAt;
      // One slow read may only have waited for a busy engine, so it takes two in a row to slow a view down.
      const earned = query.meta?.urgent === true ? 0 : Math.min(ms, lastMs.get(query) ?? 0) * PAUSE_PER_MS_SPENT;
      lastMs.set(query, ms);
      await new Promise((resolve) => setTimeout(resolve, Math.max(LEAST_PAUSE_MS, earned)));
    }
    busy.delete(query);
  }

  return (topics) => {
    for (const query of queries.getQueryCache().findAll({ type: 'active' }))
      if (!topics || restsOn(query, topics)) void refresh(query);
  };
}

/** After a forgetting: drops all that is not on screen, reads the rest again, and keeps no old answer where that fails. */
export async function purge(queries: QueryClient): Promise<void> {
  const mutations = queries.getMutationCache();
  for (const mutation of mutations.getAll()) if (mutation.state.status !== 'pending') mutations.remove(mutation);
  queries.removeQueries({ predicate: (query) => query.getObserversCount() === 0 });
  await queries.refetchQueries({ type: 'active' });
  for (const query of queries.getQueryCache().getAll()) if (query.state.error) query.setState({ data: undefined });
}
