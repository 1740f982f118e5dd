import { type ReactNode, useState } from 'react';
import type { Provider } from '#shared/api/providers.ts';
import { isSelfHosted, PresetName, PRESETS, type ProviderApi, usualAddress } from '#shared/providers.ts';
import { Button, Callout, Field, Input, Segmented, Select, useAction } from '../../../ui/index.ts';
import styles from '../settings.module.css';
import type { PanelProps } from '../use-change.ts';
import type { ProviderKind } from './kinds.ts';

interface Props extends PanelProps {
  kind: ProviderKind;
  onAdded: (provider: Provider) => unknown;
  onCancel?: () => void;
}

type Choice = PresetName | 'other';

const APIS = [
  { value: 'openai', label: 'Chat Completions', hint: 'As OpenAI has it' },
  { value: 'anthropic', label: 'Messages', hint: 'As Anthropic has it' },
] as const;

function freeName(wanted: string, taken: object): string {
  let name = wanted;
  for (let count = 2; name in taken; count++) name = `${wanted}-${count}`;
  return name;
}

/** With a preset, all that is left to do is to press the button, or to paste a key. */
export function AddProviderForm({ settings, kind, onAdded, onCancel }: Props): ReactNode {
  const presets = PresetName.options.filter((name) => isSelfHosted(name) === (kind === 'server'));
  const [choice, setChoice] = useState<Choice>(presets[0] ?? 'other');
  const [typed, setTyped] = useState<{ name?: string; baseUrl?: string; key?: string; api?: ProviderApi }>({});
  const add = useAction('providers.add', { inline: true });
  const preset = choice === 'other' ? undefined : choice;
  const { account, baseUrl: usual = '' } = preset ? PRESETS[preset] : {};
  const { name = freeName(preset ?? kind, settings.providers), baseUrl = usual, key = '', api = 'openai' } = typed;

  function type(change: typeof typed): void {
    setTyped({ ...typed, ...change });
    add.reset();
  }

  async function connect(): Promise<void> {
    const added = await add.run({ name, preset, api, baseUrl, key: key.trim() || undefined, mustAnswer: true });
    if (added) await onAdded(added);
  }

  const address = (
    <Field label="Server address" hint={preset && usualAddress(preset)}>
      <Input
        placeholder={kind === 'server' ? 'http://localhost:8080/v1' : 'https://api.example.com/v1'}
        spellCheck={false}
        value={baseUrl}
        onChange={({ target }) => type({ baseUrl: target.value })}
      />
    </Field>
  );
  const keyHint = account ? `Make one at ${account.keysAt}.` : 'Only if it wants one.';
  return (
    <form
      className={styles.stack}
      onSubmit={(event) => {
        event.preventDefault();
        void connect();
      }}
    >
      <Segmented<Choice>
        label={kind === 'server' ? 'Server' : 'Service'}
        value={choice}
        options={[
          ...presets.map((value) => ({ value, label: PRESETS[value].title })),
          { value: 'other', label: 'Other' },
        ]}
        onChange={(next) => {
          setChoice(next);
          setTyped({});
          add.reset();
        }}
      />
      {!preset && (
        <div className={styles.pair}>
          <Field label="Name">
            <Input spellCheck={false} value={name} onChange={({ target }) => type({ name: target.value })} />
          </Field>
          <Field label="It speaks">
            <Select label="It speaks" value={api} options={APIS} onChange={(next) => type({ api: next })} />
          </Field>
        </div>
      )}
      {!account && address}
      {(!isSelfHosted(preset ?? null) ||
        add.error?.message.includes('API key') === true ||
        typed.key !== undefined) && (
        <Field
          label="API key"
          hint={`${keyHint} It is kept on this machine, goes only to this provider, and is never shown again.`}
        >
          <Input
            type="password"
            autoComplete="off"
            value={key}
            onChange={({ target }) => type({ key: target.value })}
          />
        </Field>
      )}
      {add.error && <Callout tone="danger">{add.error.message}</Callout>}
      <div className={styles.line}>
        <Button type="submit" variant="primary" busy={add.pending} disabled={baseUrl.trim() === ''}>
          Connect
        </Button>
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
      </div>
    </form>
  );
}
