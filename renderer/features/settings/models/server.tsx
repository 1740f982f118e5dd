import { type ReactNode, useState } from 'react';
import type { RemoteModel } from '#shared/api/models.ts';
import { USUAL_PORTS } from '#shared/settings.ts';
import { Button, Callout, Field, formatCount, Input, useAction } from '../../../ui/index.ts';
import { readTyped } from '../controls/typed.ts';
import styles from '../settings.module.css';
import type { PanelProps } from '../use-change.ts';
import { useRemoteModels } from './use-remote-models.ts';

function Reach({ data, error }: { data?: RemoteModel[]; error: Error | null }): ReactNode {
  if (error)
    return <Callout tone="warning">The address is saved, but its models cannot be listed. {error.message}</Callout>;
  if (data?.length === 0)
    return (
      <Callout tone="warning">
        Connected, but it has no model that can chat. With Ollama, run <code>ollama pull qwen3</code>, then connect
        again.
      </Callout>
    );
  return data && <Callout tone="success">Connected. It serves {formatCount(data.length, 'chat model')}.</Callout>;
}

/** For the server at `baseUrl`, which takes Anthropic's place. Any other is added as a provider. */
export function ServerPanel({ settings, hasKey }: PanelProps & { hasKey: boolean }): ReactNode {
  const [address, setAddress] = useState(settings.baseUrl ?? '');
  const [problem, setProblem] = useState<string | null>(null);
  const set = useAction('settings.set');
  const list = useAction('models.list', { inline: true });
  const remote = useRemoteModels(settings.baseUrl, settings.baseUrl !== null);

  async function connect(): Promise<void> {
    const reading = readTyped('baseUrl', address, 'text');
    setProblem('problem' in reading ? reading.problem : null);
    if ('problem' in reading) return;
    const saved = await set.run({ ...reading.changes, brain: 'claude' });
    if (!saved) return;
    if (saved.baseUrl === settings.baseUrl) void remote.refetch();
    const served = (await list.run({}))?.map(({ id }) => id) ?? [];
    const [first] = served;
    if (first !== undefined && !served.includes(saved.chatModel))
      await set.run({ chatModel: first, consolidationModel: first, dreamModel: first });
  }

  return (
    <form
      className={styles.stack}
      onSubmit={(event) => {
        event.preventDefault();
        void connect();
      }}
    >
      <Field
        label="Server address"
        hint={`It must speak the Messages API. ${USUAL_PORTS}${hasKey ? ' Your API key is sent to it too.' : ''}`}
        error={problem}
      >
        <div className={styles.line}>
          <Input
            placeholder="http://127.0.0.1:11434"
            spellCheck={false}
            value={address}
            onChange={(event) => {
              setAddress(event.target.value);
              setProblem(null);
            }}
          />
          <Button type="submit" variant="primary" busy={set.pending || list.pending}>
            Connect
          </Button>
        </div>
      </Field>
      {settings.baseUrl !== null && <Reach data={remote.data} error={remote.error} />}
    </form>
  );
}
