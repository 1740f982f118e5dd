import { useState } from 'react';
import { useLocation, useRoute } from 'wouter';
import { navigate } from '../../ui/index.ts';
import type { View } from './atlas.ts';

export interface Viewing {
  view: View;
  setDepth: (depth: number) => void;
  /** Missing at the ends of the trail. */
  back: (() => void) | undefined;
  forward: (() => void) | undefined;
}

/** The view that the address names, with a trail of its own, so that going back never leaves the graph. */
export function useView(home: 'pages' | 'overview'): Viewing {
  const [path] = useLocation();
  const [, params] = useRoute('/graph/:kind/:id?');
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

  function view(): View {
    const { kind, id } = params ?? {};
    if (id === undefined) return { kind: kind === 'memories' ? 'overview' : kind === 'pages' ? kind : home };
    if (kind === 'focus') return { kind, id, depth };
    return kind === 'trace' || kind === 'conversation' || kind === 'page' ? { kind, id } : { kind: home };
  }

  return { view: view(), setDepth, back: stepper(index - 1), forward: stepper(index + 1) };
}
