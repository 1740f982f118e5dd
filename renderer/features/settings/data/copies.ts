import { useMutation } from '@tanstack/react-query';
import type { Contents } from '#shared/api/upkeep.ts';
import { hasCode } from '#shared/errors.ts';
import { confirm, formatCount, toast, toastError, useChoosePath, useClient, usePlatform } from '../../../ui/index.ts';

const COPIES = {
  'upkeep.backup': { title: 'Back up to a file', name: 'reverie-backup.db', done: 'Backed up' },
  'upkeep.export': { title: 'Export to a file', name: 'reverie-export.jsonl', done: 'Exported' },
} as const;

interface Errand<Input = void> {
  start: (input: Input) => void;
  pending: boolean;
}

export function describeContents({ memories, messages, conversations }: Contents): string {
  const said = `${formatCount(messages, 'message')} in ${formatCount(conversations, 'conversation')}`;
  return `${formatCount(memories, 'memory', 'memories')} and ${said}`;
}

function useErrand<Input = void>(work: (input: Input) => Promise<void>): Errand<Input> {
  const { mutate, isPending } = useMutation({ mutationFn: work, onError: (error) => toastError(error) });
  return { start: mutate, pending: isPending };
}

/** Asks where, and writes a backup or an export there. */
export function useCopy(method: keyof typeof COPIES): Errand {
  const client = useClient();
  const choosePath = useChoosePath();
  // The system's dialog has asked about overwriting already.
  const overwrite = usePlatform().choosePath !== null;
  const { title, name, done } = COPIES[method];

  return useErrand(async () => {
    const file = await choosePath('new-file', title, name);
    if (file === null) return;
    const written = await client.call(method, { file, overwrite }).catch(async (error: unknown) => {
      if (!hasCode(error, 'conflict')) throw error;
      const agreed = await confirm({ title: 'Overwrite this file?', body: file, action: 'Overwrite', danger: true });
      return agreed ? client.call(method, { file, overwrite: true }) : null;
    });
    if (written) toast(done, { body: `${describeContents(written)}, to ${written.file}` });
  });
}

/** Puts back that file or, given null, one that it asks for. */
export function useRestore(held: Contents): Errand<string | null> {
  const client = useClient();
  const choosePath = useChoosePath();

  return useErrand(async (given) => {
    const file = given ?? (await choosePath('file', 'Restore a backup or an export', COPIES['upkeep.backup'].name));
    if (file === null) return;
    const body = `It takes the place of ${describeContents(held)}. What is here now is kept as a backup.`;
    if (!(await confirm({ title: 'Restore this copy?', body, action: 'Restore', danger: true }))) return;
    toast('Restored', { body: describeContents(await client.call('upkeep.restore', { file, replace: true })) });
  });
}
