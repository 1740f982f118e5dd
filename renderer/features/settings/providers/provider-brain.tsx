import type { ReactNode } from 'react';
import type { Provider } from '#shared/api/providers.ts';
import { splitRef } from '#shared/providers.ts';
import { Button, Callout, Field, formatCount, useAction, useQuery } from '../../../ui/index.ts';
import { inAList, ModelSelect } from '../../models/index.ts';
import { Rows } from '../controls/rows.tsx';
import styles from '../settings.module.css';
import type { PanelProps } from '../use-change.ts';
import { AddProviderForm } from './add-form.tsx';
import { kindOf, type ProviderKind } from './kinds.ts';

/** Connects a first server or service, and then gives one of its models every role. */
export function ProviderBrain({ settings, kind }: PanelProps & { kind: ProviderKind }): ReactNode {
  const listed = useQuery('providers.list', {}).data;
  const use = useAction('providers.use');
  const refresh = useAction('providers.refresh');
  if (!listed) return null;
  const names = Object.entries(settings.providers).flatMap(([name, added]) => (kindOf(added) === kind ? name : []));
  const providers = listed.providers.filter(({ name }) => names.includes(name));
  const [first] = providers;
  const chat = listed.roles?.chat;
  const isMixed = Object.values(listed.roles ?? {}).some(({ ref }) => ref !== chat?.ref);
  const inUse = chat && names.includes(splitRef(chat.ref)?.provider ?? '') ? chat : undefined;
  const count = providers.reduce((sum, { models }) => sum + models.length, 0);

  /** Never a model that costs money or is elsewhere: the user chooses those. */
  async function adoptFirstFree(provider: Provider | undefined): Promise<void> {
    const free = provider?.models.find(({ usdPerMillion: price }) => price && price.input + price.output === 0);
    if (kind === 'server' && free) await use.run({ model: free.ref });
  }

  if (!first) return <AddProviderForm key={kind} settings={settings} kind={kind} onAdded={adoptFirstFree} />;
  const again = (
    <Button
      size="sm"
      busy={refresh.pending}
      onClick={() => void refresh.run({ name: first.name }).then(adoptFirstFree)}
    >
      Look again
    </Button>
  );
  return (
    <div className={styles.stack}>
      {count === 0 ? (
        <Callout tone="warning" actions={again}>
          {first.title} has listed no model that can chat.{' '}
          {first.preset === 'ollama' ? (
            <>
              Run <code>ollama pull qwen3</code>, then look again.
            </>
          ) : (
            'Load one, then look again.'
          )}
        </Callout>
      ) : (
        <Callout tone="success">
          {inAList(providers.map(({ title }) => title))} {providers.length > 1 ? 'are' : 'is'} set up, with{' '}
          {formatCount(count, 'chat model')}.
        </Callout>
      )}
      <Rows>
        <Field
          row
          label="Model for every role"
          hint={inUse ? 'It answers, summarises and dreams.' : 'Choose one to start using it.'}
        >
          <ModelSelect
            className={styles.wider}
            label="Model for every role"
            only={names}
            value={inUse && !isMixed ? inUse.ref : null}
            shown={inUse ? (isMixed ? 'Differs by role' : inUse.name) : 'Choose a model'}
            onChange={(model) => void use.run({ model })}
          />
        </Field>
      </Rows>
    </div>
  );
}
