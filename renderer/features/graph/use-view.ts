import { useState } from 'react';
import { useLocation, useRoute } from 'wouter';
import type { MapView } from '#shared/api/explore.ts';
import { navigate } from '../../ui/index.ts';

export interface Viewing {
  view: MapView;
  setDepth: (depth: number) => void;
  /** Missing at the ends of the trail. */
  back: (() => void) | undefined;
  forward: (() => void) | undefined;
}

/** The view that the address names, with a trail of its own, so that going back never leaves the graph. */
export function useView(): Viewing {
  const [path] = useLocation();
  const [, params] = useRoute('/graph/:kind/:id');
  const [depth, setDepth] = useState(2);
  const [{ paths, index }, setTrail] = useState({ paths: [path], index: 0 });
  const [seen, setSeen] = useState(path);
  if (seen !== path) {
    setSeen(path);
    if (paths[index] !== path) setTrail({ paths: [...paths.slice(0, index + 1), path], index: index + 1 });
  }

  function stepper(to: number): Viewing['back'] {
    const target = paths[to];
    if (target === undefined) return undefined;
    return () => {
      setTrail({ paths, index: to });
      navigate(target, { replace: true });
    };
  }

  function view(): MapView {
    if (params?.kind === 'focus') return { kind: 'focus', id: params.id, depth };
    if (params?.kind === 'trace' || params?.kind === 'conversation') return { kind: params.kind, id: params.id };
    return { kind: 'overview' };
  }

  return { view: view(), setDepth, back: stepper(index - 1), forward: stepper(index + 1) };
}
