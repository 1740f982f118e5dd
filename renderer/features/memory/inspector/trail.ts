import { useEffect } from 'react';
import { create } from 'zustand';

const KEPT = 50;

/** Outside the panel, which is made afresh for each memory. */
const trail = create<string[]>(() => []);

/** The memory that was inspected before this one. Going back to it shortens the trail. */
export function useTrail(id: string): string | undefined {
  useEffect(() => {
    trail.setState((ids) => {
      if (ids.at(-1) === id) return ids;
      return ids.at(-2) === id ? ids.slice(0, -1) : [...ids.slice(-KEPT), id];
    }, true);
  }, [id]);
  return trail((ids) => (ids.at(-1) === id ? ids.at(-2) : undefined));
}
