import { create } from 'zustand';
import type { ImportPreview, ImportReport, ImportsEvent } from '#shared/api/imports.ts';
import type { Client } from '#shared/api/index.ts';
import { toFailure } from '#shared/errors.ts';
import { navigate, useClient, usePlatform } from '../../ui/index.ts';

export interface Working {
  step: 'uploading' | 'reading' | 'importing';
  file: string;
  share: number | null;
  counts: ImportsEvent['counts'] | null;
}

type Flow =
  | { step: 'idle' }
  | Working
  | { step: 'previewed'; paths: string[]; preview: ImportPreview }
  | { step: 'imported'; report: ImportReport }
  | { step: 'failed'; message: string };

/** Outside the view, so that an import carries on while the user looks elsewhere. */
export const useFlow = create<Flow>(() => ({ step: 'idle' }));
let current = new AbortController();

export function isWorking(flow: Flow): flow is Working {
  return 'share' in flow;
}

/** Cancels whatever is under way. */
export function dismiss(): void {
  current.abort();
  useFlow.setState({ step: 'idle' }, true);
}

/** A preview or a report quotes its files, which may hold what has been forgotten. */
export function dropImportPreview(): void {
  if (!isWorking(useFlow.getState())) dismiss();
}

interface Attempt {
  ticket: string;
  signal: AbortSignal;
  show: (flow: Flow) => void;
}

async function attempt(
  client: Client,
  step: Working['step'],
  work: (attempt: Attempt) => Promise<Flow>,
): Promise<void> {
  current.abort();
  const { signal } = (current = new AbortController());
  const ticket = crypto.randomUUID();
  const show = (flow: Flow): void => {
    if (!signal.aborted) useFlow.setState(flow, true);
  };
  const unsubscribe = client.subscribe((event) => {
    if (event.type !== 'imports.progress' || event.ticket !== ticket) return;
    show({ step, file: event.file, share: event.share, counts: event.counts });
  });
  show({ step, file: '', share: null, counts: null });
  try {
    show(await work({ ticket, signal, show }));
  } catch (error) {
    show({ step: 'failed', message: toFailure(error).message });
  } finally {
    unsubscribe();
  }
}

interface Importer {
  /** Takes files that were dropped or chosen, and paths. */
  preview: (items: (File | string)[]) => void;
  start: (paths: string[], scope: string | undefined) => void;
}

export function useImporter(): Importer {
  const client = useClient();
  const platform = usePlatform();

  async function preview(items: (File | string)[], { ticket, signal, show }: Attempt): Promise<Flow> {
    const paths: string[] = [];
    for (const item of items) {
      if (typeof item === 'string') {
        paths.push(item);
        continue;
      }
      const onProgress = (share: number): void => show({ step: 'uploading', file: item.name, share, counts: null });
      paths.push(await platform.pathOf(item, onProgress));
      signal.throwIfAborted();
    }
    return { step: 'previewed', paths, preview: await client.call('imports.preview', { paths, ticket }, signal) };
  }

  return {
    preview(items) {
      if (items.length === 0) return;
      navigate('/import');
      void attempt(client, 'reading', (each) => preview(items, each));
    },
    start(paths, scope) {
      void attempt(client, 'importing', async ({ ticket, signal }) => ({
        step: 'imported',
        report: await client.call('imports.run', { paths, scope, ticket }, signal),
      }));
    },
  };
}
