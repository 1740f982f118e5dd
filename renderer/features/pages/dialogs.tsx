import { Command as List } from 'cmdk';
import { type ReactNode, useState } from 'react';
import { SEARCH_CHARS } from '#shared/api/explore.ts';
import type { Page, PageLink } from '#shared/api/pages.ts';
import { LIMITS } from '#shared/limits.ts';
import { PageKind } from '#shared/proposal.ts';
import {
  Button,
  Checkbox,
  Dialog,
  Field,
  Input,
  PAGE_KINDS,
  PageIcon,
  PageName,
  Select,
  useDebounced,
  useQuery,
} from '../../ui/index.ts';
import { type Step, useChanges } from '../memory/index.ts';
import styles from './dialogs.module.css';

const OFFERED = 8;
const KIND_OPTIONS = PageKind.options.map((value) => {
  const { label, icon } = PAGE_KINDS[value];
  return { value, label, icon };
});

interface PageDialogProps {
  page: Page;
  onClose: () => void;
}

/** Makes the change with an offer to undo it. The dialog stays if it fails. */
function useSubmit(onClose: () => void): (done: string, step: Step) => void {
  const change = useChanges();
  return (done, step) => void change(() => done, [step]).then((made) => made && onClose());
}

function Buttons({ action, ready, onClose }: { action: string; ready: boolean; onClose: () => void }): ReactNode {
  return (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={!ready}>
        {action}
      </Button>
    </>
  );
}

function NameField({
  label,
  name,
  onChange,
}: {
  label: string;
  name: string;
  onChange: (name: string) => void;
}): ReactNode {
  return (
    <Field label={label}>
      <Input
        dir="auto"
        autoComplete="off"
        maxLength={LIMITS.nameChars}
        value={name}
        onFocus={({ target }) => target.select()}
        onChange={({ target }) => onChange(target.value)}
      />
    </Field>
  );
}

export function RenameDialog({ page, onClose }: PageDialogProps): ReactNode {
  const submit = useSubmit(onClose);
  const [typed, setTyped] = useState(page.name);
  const [kind, setKind] = useState(page.kind);
  const name = typed.trim();
  return (
    <Dialog
      title="Rename this page"
      description="It still answers to its old name. No memory is reworded."
      onClose={onClose}
      onSubmit={() => submit('Renamed', (client) => client.call('pages.rename', { id: page.id, name, kind }))}
      actions={
        <Buttons action="Rename" ready={name !== '' && (name !== page.name || kind !== page.kind)} onClose={onClose} />
      }
    >
      <NameField label="Name" name={typed} onChange={setTyped} />
      <Field label="Kind">
        <Select label="Kind" value={kind} options={KIND_OPTIONS} onChange={setKind} />
      </Field>
    </Dialog>
  );
}

export function JoinDialog({ page, onClose }: PageDialogProps): ReactNode {
  const submit = useSubmit(onClose);
  const [typed, setTyped] = useState('');
  const [chosenId, setChosenId] = useState<string | null>(null);
  const search = useDebounced(typed.trim());
  const found = useQuery('pages.list', { search, kind: search === '' ? page.kind : undefined, limit: OFFERED });
  // Enter must never take what was found for other words than are in the field.
  const listed = search === typed.trim() ? found.data?.pages : undefined;
  const likeliest = typed === '' ? page.namesakes : [];
  const offered = new Map<string, PageLink>([...likeliest, ...(listed ?? [])].map((other) => [other.id, other]));
  offered.delete(page.id);
  const chosen = offered.get(chosenId ?? '') ?? offered.values().next().value;
  const join = (into: PageLink): void =>
    submit(`${page.name} is now part of ${into.name}`, (client) =>
      client.call('pages.join', { id: page.id, intoId: into.id }),
    );

  return (
    <Dialog
      title={`Join ${page.name} with another page`}
      description="For when two pages are about the same thing. The one that you choose keeps its name, and gains this one’s."
      onClose={onClose}
    >
      <List
        label="Find the other page"
        shouldFilter={false}
        vimBindings={false}
        value={chosen?.id ?? ''}
        onValueChange={setChosenId}
        className={styles.chooser}
      >
        <List.Input asChild value={typed} onValueChange={setTyped}>
          <Input placeholder="Find the other page" maxLength={SEARCH_CHARS} />
        </List.Input>
        <List.List label="Pages">
          {[...offered.values()].map((other) => (
            <List.Item key={other.id} value={other.id} onSelect={() => join(other)}>
              <PageIcon kind={other.kind} />
              <PageName page={other} />
            </List.Item>
          ))}
        </List.List>
        {!chosen && <p role="status">{found.error?.message ?? (listed ? 'No other page matches.' : 'Searching…')}</p>}
      </List>
    </Dialog>
  );
}

interface TicksProps {
  legend: string;
  /** Each value with its words. */
  options: [string, string][];
  ticked: string[];
  onChange: (ticked: string[]) => void;
}

function Ticks({ legend, options, ticked, onChange }: TicksProps): ReactNode {
  if (options.length === 0) return null;
  return (
    <fieldset className={styles.ticks}>
      <legend>{legend}</legend>
      <div>
        {options.map(([value, words]) => (
          <Checkbox
            key={value}
            checked={ticked.includes(value)}
            onChange={(on) => onChange(on ? [...ticked, value] : ticked.filter((other) => other !== value))}
          >
            <span dir="auto">{words}</span>
          </Checkbox>
        ))}
      </div>
    </fieldset>
  );
}

export function SplitDialog({ page, onClose }: PageDialogProps): ReactNode {
  const submit = useSubmit(onClose);
  const [typed, setTyped] = useState<string | null>(null);
  const [names, setNames] = useState<string[]>([]);
  const [memoryIds, setMemoryIds] = useState<string[]>([]);
  const shown = typed ?? names[0] ?? page.name;
  const name = shown.trim();
  return (
    <Dialog
      wide
      title={`Split ${page.name}`}
      description="For when one page holds two people or things. What you tick moves to a new page."
      onClose={onClose}
      onSubmit={() =>
        submit(`${name} has a page of its own`, (client) =>
          client.call('pages.split', { id: page.id, name, names, memoryIds }),
        )
      }
      actions={<Buttons action="Split" ready={name !== '' && names.length + memoryIds.length > 0} onClose={onClose} />}
    >
      <NameField label="Name of the new page" name={shown} onChange={setTyped} />
      <Ticks
        legend="Names, each with all that was filed under it"
        options={page.otherNames.map((other) => [other, other])}
        ticked={names}
        onChange={setNames}
      />
      <Ticks
        legend="Memories"
        options={page.lines.map(({ id, text }) => [id, text])}
        ticked={memoryIds}
        onChange={setMemoryIds}
      />
    </Dialog>
  );
}
