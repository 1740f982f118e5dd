import { ArrowUpDown, Link2, Merge } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type BlockPreview, EdgeType } from '#shared/memory.ts';
import {
  Button,
  Dialog,
  Field,
  IconButton,
  LevelIcon,
  Select,
  Textarea,
  toastError,
  useClient,
} from '../../ui/index.ts';
import { type Step, useChanges } from './changes.ts';
import styles from './memory.module.css';
import { EDGE_WORDS, isMemory } from './words.ts';

const MOST_MERGED = 10;
const EDGE_OPTIONS = EdgeType.options.map((value) => ({ value, label: EDGE_WORDS[value].out }));

interface Ending {
  onClose: () => void;
  onDone: () => void;
}

function Quoted({ block }: { block: BlockPreview }): ReactNode {
  return (
    <p className={styles.quoted}>
      <LevelIcon level={block.level} tier={block.tier} />
      {block.preview}
    </p>
  );
}

function Buttons({ action, disabled, onClose }: { action: string; disabled: boolean; onClose: () => void }): ReactNode {
  return (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" variant="primary" disabled={disabled}>
        {action}
      </Button>
    </>
  );
}

/** Submits one change at a time, and leaves the dialog open if it fails. */
function useSubmit(title: string, onDone: () => void): [(step: Step) => void, boolean] {
  const change = useChanges();
  const [busy, setBusy] = useState(false);
  async function submit(step: Step): Promise<void> {
    setBusy(true);
    if (await change(() => title, [step])) onDone();
    else setBusy(false);
  }
  return [(step) => void submit(step), busy];
}

function LinkDialog({ ends, onClose, onDone }: Ending & { ends: [BlockPreview, BlockPreview] }): ReactNode {
  const [[from, to], setEnds] = useState(ends);
  const [type, setType] = useState<EdgeType>('related');
  const [submit, busy] = useSubmit('Linked', onDone);
  return (
    <Dialog
      title="Link two memories"
      onClose={onClose}
      onSubmit={() => submit((client) => client.call('memory.link', { fromId: from.id, toId: to.id, type }))}
      actions={<Buttons action="Link" disabled={busy} onClose={onClose} />}
    >
      <Quoted block={from} />
      <div className={styles.buttons}>
        <Select label="Relation" value={type} options={EDGE_OPTIONS} onChange={setType} />
        <IconButton icon={ArrowUpDown} label="Swap them" onClick={() => setEnds([to, from])} />
      </div>
      <Quoted block={to} />
    </Dialog>
  );
}

interface MergeDialogProps extends Ending {
  ids: string[];
  text: string;
  onEdit: (text: string) => void;
}

function MergeDialog({ ids, text, onEdit, onClose, onDone }: MergeDialogProps): ReactNode {
  const [submit, busy] = useSubmit('Merged', onDone);
  return (
    <Dialog
      title={`Merge ${ids.length} memories`}
      description="One memory takes their place and their sources. They stay in its history."
      onClose={onClose}
      onSubmit={() => submit((client) => client.call('memory.merge', { ids, text }))}
      actions={<Buttons action="Merge" disabled={busy || !text.trim()} onClose={onClose} />}
    >
      <Field label="Merged memory">
        <Textarea rows={3} value={text} onChange={(event) => onEdit(event.target.value)} />
      </Field>
    </Dialog>
  );
}

/** Link and Merge, for a selection in the graph or the library. */
export function JoinActions({ blocks, onDone }: { blocks: readonly BlockPreview[]; onDone: () => void }): ReactNode {
  const client = useClient();
  const [open, setOpen] = useState<{ ends: [BlockPreview, BlockPreview] } | { ids: string[]; initial: string }>();
  // Kept here, so that a stray Escape or a click beside the dialog does not lose it.
  const [edit, setEdit] = useState<{ of: string; text: string }>();
  const [first, second, third] = blocks;
  const ending = {
    onClose: () => setOpen(undefined),
    onDone() {
      setOpen(undefined);
      onDone();
    },
  };

  async function startMerge(): Promise<void> {
    const ids = blocks.map(({ id }) => id);
    // A preview may be cut short, and merging must not lose the rest.
    const whole = await Promise.all(ids.map((id) => client.call('memory.inspect', { id })));
    setOpen({ ids, initial: whole.map(({ block }) => block.text).join(' ') });
  }

  return (
    <>
      <Button
        size="sm"
        icon={Link2}
        disabled={!second || Boolean(third)}
        onClick={() => setOpen(first && second && { ends: [first, second] })}
      >
        Link
      </Button>
      <Button
        size="sm"
        icon={Merge}
        disabled={!second || blocks.length > MOST_MERGED || !blocks.every(isMemory)}
        onClick={() => void startMerge().catch(toastError)}
      >
        Merge
      </Button>
      {open &&
        ('ends' in open ? (
          <LinkDialog {...open} {...ending} />
        ) : (
          <MergeDialog
            ids={open.ids}
            text={edit?.of === open.initial ? edit.text : open.initial}
            onEdit={(text) => setEdit({ of: open.initial, text })}
            {...ending}
          />
        ))}
    </>
  );
}
