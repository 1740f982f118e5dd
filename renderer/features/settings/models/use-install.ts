import { useState } from 'react';
import { create } from 'zustand';
import type { Installation, Installed, ModelKind } from '#shared/api/models.ts';
import { type Failure, toFailure } from '#shared/errors.ts';
import { navigate, toast, useClient, useEngineEvent, useQuery } from '../../../ui/index.ts';

export type Outcome = { installed: Installed } | { failure: Failure };

export const KINDS = {
  embedding: { title: 'Embedding model', path: '/settings/recall', ready: 'Recall now goes by meaning too' },
  chat: { title: 'Chat model', path: '/settings/brain', ready: 'The local chat model is ready' },
} as const satisfies Record<ModelKind, unknown>;

/** Outside the panels, since a download goes on while the user looks elsewhere. */
const useOutcomes = create<Record<ModelKind, Outcome | null>>(() => ({ embedding: null, chat: null }));

/** The installation of that kind that is under way, whoever started it. */
export function useInstallation(kind: ModelKind): Installation | null {
  const listed = useQuery('models.status', {}).data?.installing.find((each) => each.kind === kind);
  const [reported, setReported] = useState<Installation | null>(null);
  useEngineEvent('models.progress', ({ installation }) => {
    if (installation.kind === kind) setReported(installation);
  });
  if (!listed && reported) setReported(null);
  return listed ? (reported ?? listed) : null;
}

/** With no model named, the engine takes the recommended one, or a smaller one if that cannot be had. */
export function useInstall(kind: ModelKind): { install: (model?: string) => Promise<void>; outcome: Outcome | null } {
  const client = useClient();
  const { title, path, ready } = KINDS[kind];

  async function install(model?: string): Promise<void> {
    useOutcomes.setState({ [kind]: null });
    try {
      const installed = await client.call('models.install', { kind, model });
      useOutcomes.setState({ [kind]: { installed } });
      toast(ready, { id: kind });
    } catch (error) {
      const failure = toFailure(error);
      if (failure.code === 'cancelled') return;
      useOutcomes.setState({ [kind]: { failure } });
      toast(`${title} not set up`, { id: kind, action: { label: 'See why', run: () => navigate(path) } });
    }
  }

  return { install, outcome: useOutcomes((outcomes) => outcomes[kind]) };
}
