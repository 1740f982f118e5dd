import { Cloud, Ellipsis, KeyRound, Plus, RefreshCw, Server, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { ModelCard, Provider } from '#shared/api/providers.ts';
import {
  Badge,
  Button,
  Card,
  confirm,
  Dialog,
  Field,
  formatCount,
  IconButton,
  Input,
  Menu,
  MenuItem,
  MenuSeparator,
  Section,
  toast,
  useAction,
} from '../../../ui/index.ts';
import { ModelSelect } from '../../models/index.ts';
import { Row, Rows } from '../controls/rows.tsx';
import styles from '../settings.module.css';
import { type PanelProps, useChange } from '../use-change.ts';
import { AddProviderForm } from './add-form.tsx';
import { DetailsDialog } from './details-dialog.tsx';
import type { ProviderKind } from './kinds.ts';

const KEYS = { saved: 'key saved', environment: 'key from the environment' };

function KeyDialog({
  provider: { name, title, baseUrl },
  onClose,
}: {
  provider: Provider;
  onClose: () => void;
}): ReactNode {
  const [key, setKey] = useState('');
  const save = useAction('providers.setKey', { inline: true });

  async function submit(): Promise<void> {
    const saved = await save.run({ name, key });
    if (!saved) return;
    toast(
      saved.problem
        ? `The key is saved, but could not be checked. ${saved.problem.message}`
        : 'The key is saved, and it works',
    );
    onClose();
  }

  return (
    <Dialog
      title={`A key for ${title}`}
      onClose={onClose}
      onSubmit={() => void submit()}
      actions={
        <>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" busy={save.pending} disabled={key.trim() === ''}>
            Check and save
          </Button>
        </>
      }
    >
      <Field
        label="API key"
        hint={`It goes only to ${baseUrl ?? title}, and is never shown again.`}
        error={save.error?.message}
      >
        <Input type="password" autoComplete="off" value={key} onChange={({ target }) => setKey(target.value)} />
      </Field>
    </Dialog>
  );
}

function ProviderRow({ settings, provider }: PanelProps & { provider: Provider }): ReactNode {
  const { name, title, baseUrl, key, models, onMachine } = provider;
  const [keying, setKeying] = useState(false);
  const change = useChange();
  const refresh = useAction('providers.refresh');
  const setKey = useAction('providers.setKey');
  const remove = useAction('providers.remove');
  const added = settings.providers[name];
  const listed = models.length > 0 ? formatCount(models.length, 'chat model') : 'no model listed';

  async function check(): Promise<void> {
    const found = await refresh.run({ name });
    if (found) toast(`${title} answers, with ${formatCount(found.models.length, 'chat model')}`);
  }

  async function askToRemove(): Promise<void> {
    const body =
      'Its key goes too. Its roles pass to another model that has one, or to none, and a conversation that uses it asks you to choose again.';
    if (await confirm({ title: `Remove ${title}?`, body, action: 'Remove', danger: true })) await remove.run({ name });
  }

  return (
    <Row
      title={
        <>
          {title} {onMachine && <Badge tone="success">On this machine</Badge>}
        </>
      }
      hint={[baseUrl, listed, key ? KEYS[key] : !onMachine && 'no key'].filter(Boolean).join(' · ')}
    >
      <Menu trigger={<IconButton variant="ghost" icon={Ellipsis} label={`${title}: actions`} busy={refresh.pending} />}>
        <MenuItem icon={RefreshCw} onSelect={() => void check()}>
          Check it
        </MenuItem>
        <MenuItem icon={KeyRound} onSelect={() => setKeying(true)}>
          {key === null ? 'Add a key…' : 'Replace the key…'}
        </MenuItem>
        {key === 'saved' && (
          <MenuItem icon={KeyRound} onSelect={() => void setKey.run({ name, key: null })}>
            Remove the key
          </MenuItem>
        )}
        {added && (onMachine || added.remote) && (
          <MenuItem
            icon={Cloud}
            checked={added.remote}
            onSelect={() =>
              void change({ providers: { ...settings.providers, [name]: { ...added, remote: !added.remote } } })
            }
          >
            It passes requests on
          </MenuItem>
        )}
        <MenuSeparator />
        <MenuItem danger icon={Trash2} onSelect={() => void askToRemove()}>
          Remove…
        </MenuItem>
      </Menu>
      {keying && <KeyDialog provider={provider} onClose={() => setKeying(false)} />}
    </Row>
  );
}

/** For a model that has no role, and answers only where a conversation chooses it. */
function DetailsRow({ settings, names }: PanelProps & { names: string[] }): ReactNode {
  const [described, setDescribed] = useState<ModelCard | null>(null);
  const find = useAction('chatModel.get');
  return (
    <Row title="About a model" hint="Enter its price or its window, or say that it sees images.">
      <ModelSelect
        className={styles.wide}
        label="About a model"
        only={names}
        value={null}
        shown="Choose a model"
        onChange={(model) => void find.run({ model }).then((found) => setDescribed(found?.model ?? null))}
      />
      {described && <DetailsDialog settings={settings} model={described} onClose={() => setDescribed(null)} />}
    </Row>
  );
}

function bringIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'center' });
}

/** Those that the user has added. Claude and the local model have their own panels. */
export function ProviderList({ settings, providers }: PanelProps & { providers: Provider[] }): ReactNode {
  const [adding, setAdding] = useState<ProviderKind | null>(null);
  const added = providers.filter(({ builtIn }) => !builtIn);
  const done = (): void => setAdding(null);
  const add = (
    <Menu trigger={<Button icon={Plus}>Add a provider</Button>}>
      <MenuItem icon={Server} onSelect={() => setAdding('server')}>
        A local server
      </MenuItem>
      <MenuItem icon={Cloud} onSelect={() => setAdding('service')}>
        Another service
      </MenuItem>
    </Menu>
  );
  return (
    <Section title="Providers" hint="Several can be connected at once." actions={add}>
      <div className={styles.stack}>
        {added.length > 0 && (
          <Rows>
            {added.map((provider) => (
              <ProviderRow key={provider.name} settings={settings} provider={provider} />
            ))}
            <DetailsRow settings={settings} names={added.map(({ name }) => name)} />
          </Rows>
        )}
        {adding && (
          <div ref={bringIntoView}>
            <Card>
              <AddProviderForm key={adding} settings={settings} kind={adding} onAdded={done} onCancel={done} />
            </Card>
          </div>
        )}
      </div>
    </Section>
  );
}
