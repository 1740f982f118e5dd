import { ArrowUpDown, Link2, Merge } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { type Block, type BlockPreview, EdgeType } from '#shared/memory.ts';
import { mayReplace, placeOf } from '#shared/proposal.ts';
import {
  Button,
  Callout,
  Dialog,
  Field,
  IconButton,
  LevelIcon,
  Select,
  Textarea,
  toastError,
  useClient,
} from '../../ui/index.ts';
import { Changed } from '../review/index.ts';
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
function useSubmit(title: string, onDone: () => void, onRefused?: () => void): [(step: Step) => void, boolean] {
  const change = useChanges();
  const [busy, setBusy] = useState(false);
  async function submit(step: Step): Promise<void> {
    setBusy(true);
    if (await change(() => title, [step])) onDone();
    else {
      setBusy(false);
      onRefused?.();
    }
  }
  return [(step) => void submit(step), busy];
}

function LinkDialog({ ends, onClose, onDone }: Ending & { ends: [BlockPreview, BlockPreview] }): ReactNode {
  const [[from, to], setEnds] = useState(ends);
  const [type, setType] = useState<EdgeType>('related');
  const [submit, busy] = useSubmit('Linked', onDone);
  const retires = type === 'supersedes' && isMemory(to);
  const refused = retires && !mayReplace(from, to);
  return (
    <Dialog
      title="Link two memories"
      onClose={onClose}
      onSubmit={() => submit((client) => client.call('memory.link', { fromId: from.id, toId: to.id, type }))}
      actions={<Buttons action="Link" disabled={busy || refused} onClose={onClose} />}
    >
      <Quoted block={from} />
      <div className={styles.buttons}>
        <Select label="Relation" value={type} options={EDGE_OPTIONS} onChange={setType} />
        <IconButton icon={ArrowUpDown} label="Swap them" onClick={() => setEnds([to, from])} />
      </div>
      <Quoted block={to} />
      {retires && (
        <Callout tone="warning">
          {refused
            ? `The first holds only ${placeOf(from)}, so it cannot supersede what holds ${placeOf(to)}.`
            : 'The second stops being current, and is kept as history.'}
        </Callout>
      )}
    </Dialog>
  );
}

interface MergeDialogProps extends Ending {
  parts: Block[];
  text: string;
  onEdit: (text: string) => void;
  /** They may have changed, so they are read again. */
  onRefused: () => void;
  children: ReactNode;
}

function MergeDialog({ parts, text, onEdit, onRefused, onClose, onDone, children }: MergeDialogProps): ReactNode {
  const [submit, busy] = useSubmit('Merged', onDone, onRefused);
  const ids = parts.map(({ id }) => id);
  const seen = Object.fromEntries(parts.map(({ id, version }) => [id, version]));
  const places = [...new Set(parts.map(placeOf))];
  return (
    <Dialog
      title={`Merge ${ids.length} memories`}
      description="One memory takes their place, their sources and their links. They stay in its history."
      onClose={onClose}
      onSubmit={() => submit((client) => client.call('memory.merge', { ids, text, seen }))}
      actions={
        <Buttons
          action={places.length > 1 ? 'Merge for everywhere' : 'Merge'}
          disabled={busy || !text.trim()}
          onClose={onClose}
        />
      }
    >
      <Field label="Merged memory">
        <Textarea rows={3} value={text} onChange={(event) => onEdit(event.target.value)} />
      </Field>
      {children}
      {places.length > 1 && (
        <Callout tone="warning">
          These hold {new Intl.ListFormat('en').format(places)}. Merged, all of it holds everywhere, in every project.
        </Callout>
      )}
    </Dialog>
  );
}

/** Link and Merge, for a selection in the graph or the library. */
export function JoinActions({ blocks, onDone }: { blocks: readonly BlockPreview[]; onDone: () => void }): ReactNode {
  const client = useClient();
  const [open, setOpen] = useState<{ ends: [BlockPreview, BlockPreview] } | { parts: Block[]; initial: string }>();
  // Kept here, so that a stray Escape or a click beside the dialog does not lose it.
  const [edit, setEdit] = useState<{ of: string; from: string; text: string }>();
  const chosen = blocks.map(({ id }) => id).join();
  const kept = edit?.of === chosen ? edit : undefined;
  const [first, second, third] = blocks;
  const ending = {
    onClose: () => setOpen(undefined),
    onDone() {
      setOpen(undefined);
      onDone();
    },
  };

  async function startMerge(): Promise<void> {
    // A preview may be cut short, and merging must not lose the rest.
    const whole = await Promise.all(blocks.map(({ id }) => client.call('memory.inspect', { id })));
    const parts = whole.map(({ block }) => block);
    setOpen({ parts, initial: parts.map(({ text }) => text).join(' ') });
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
            parts={open.parts}
            text={kept?.text ?? open.initial}
            onEdit={(text) => setEdit({ of: chosen, from: kept?.from ?? open.initial, text })}
            onRefused={() => void startMerge().catch(toastError)}
            {...ending}
          >
            {kept && kept.from !== open.initial && (
              <Changed
                title="They were changed elsewhere while you were editing:"
                before={kept.from}
                after={open.initial}
              />
            )}
          </MergeDialog>
        ))}
    </>
  );
}
