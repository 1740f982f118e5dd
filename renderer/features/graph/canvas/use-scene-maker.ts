import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { createScene } from './scene.ts';

/** Cytoscape is as large as the rest of the app, so it loads only here, while the engine is reading the map. */
export function useSceneMaker(): UseQueryResult<typeof createScene> {
  return useQuery({ queryKey: ['cytoscape'], queryFn: async () => (await import('./scene.ts')).createScene });
}
