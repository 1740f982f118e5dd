import { type ReactNode, useState } from 'react';
import type { KeyStatus } from '#shared/api/models.ts';
import { Button, Callout, confirm, Field, Input, useAction } from '../../../ui/index.ts';
import styles from '../settings.module.css';
import { useRemoteModels } from './use-remote-models.ts';

const SOURCES = { saved: 'Your key is saved', environment: 'The key comes from ANTHROPIC_API_KEY' };

function KeyForm({ onSaved, onCancel }: { onSaved: () => void; onCancel?: () => void }): ReactNode {
  const [key, setKey] = useState('');
  const save = useAction('models.setKey', { inline: true });

  async function submit(): Promise<void> {
    if (!(await save.run({ key }))) return;
    setKey('');
    onSaved();
  }

  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void submit();
      }}
    >
      <Field
        label="API key"
        hint="Make one at platform.claude.com. It is kept on this machine, and never shown again."
        error={save.error?.message}
      >
        <div className={styles.line}>
          <Input
            type="password"
            autoComplete="off"
            placeholder="sk-ant-…"
            value={key}
            onChange={(event) => {
              setKey(event.target.value);
              save.reset();
            }}
          />
          <Button type="submit" variant="primary" busy={save.pending} disabled={key.trim() === ''}>
            Check and save
          </Button>
          {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        </div>
      </Field>
    </form>
  );
}

export function KeyPanel({ source }: KeyStatus): ReactNode {
  const [replacing, setReplacing] = useState(false);
  const { error, isFetching, refetch } = useRemoteModels(null, source !== null);
  const clear = useAction('models.clearKey');

  async function remove(): Promise<void> {
    const body = 'Reverie cannot show it, so you will need your own copy to enter it again.';
    if (!(await confirm({ title: 'Remove the key?', body, action: 'Remove', danger: true }))) return;
    if ((await clear.run({}))?.source) await refetch();
  }

  function saved(): void {
    setReplacing(false);
    void refetch();
  }

  if (source === null) return <KeyForm onSaved={saved} />;
  if (replacing) return <KeyForm onSaved={saved} onCancel={() => setReplacing(false)} />;
  const actions = (
    <>
      {error && (
        <Button size="sm" busy={isFetching} onClick={() => void refetch()}>
          Check again
        </Button>
      )}
      <Button size="sm" onClick={() => setReplacing(true)}>
        Replace
      </Button>
      {source === 'saved' && (
        <Button size="sm" onClick={() => void remove()}>
          Remove
        </Button>
      )}
    </>
  );
  const [tone, verdict] = isFetching
    ? (['neutral', '. Checking it…'] as const)
    : error
      ? (['warning', `, but cannot be used now. ${error.message}`] as const)
      : (['success', ', and it works.'] as const);
  return (
    <Callout tone={tone} actions={actions}>
      <span role="status">{SOURCES[source] + verdict}</span>
    </Callout>
  );
}
