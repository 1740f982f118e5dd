import { clsx } from 'clsx';
import { CalendarRange, Folder, Globe, Tag, X } from 'lucide-react';
import { type FocusEvent, type KeyboardEvent, type ReactNode, type Ref, useId } from 'react';
import { LIMITS } from '#shared/limits.ts';
import { KnowledgeType } from '#shared/memory.ts';
import type { Draft } from '#shared/proposal.ts';
import { factDay, type Instant, instantOfDay } from '#shared/time.ts';
import {
  Button,
  Field,
  formatFactDay,
  IconButton,
  Input,
  LevelIcon,
  LEVELS,
  Popover,
  Select,
  useQuery,
} from '../../../ui/index.ts';
import { capitalised } from '../labels.ts';
import styles from './draft-editor.module.css';
import type { Drafts } from './drafts.ts';

interface PartProps {
  draft: Draft;
  onChange: (patch: Partial<Draft>) => void;
  /** An open loop has a project and a day, and no other property. */
  loop?: boolean;
}

const TYPES = KnowledgeType.options.map((value) => ({ value, label: capitalised(value) }));
const LEVEL_HINTS = { knowledge: 'Recalled when it is relevant', core: 'In every prompt' };
const LEVEL_OPTIONS = (['knowledge', 'core'] as const).map((value) => ({
  value,
  hint: LEVEL_HINTS[value],
  label: (
    <span className={styles.level}>
      <LevelIcon level={value} decorative />
      {LEVELS[value].label}
    </span>
  ),
}));

function Scope({ draft, onChange }: PartProps): ReactNode {
  const listId = useId();
  const scopes = useQuery('memory.scopes', {}).data ?? [];
  return (
    <>
      <Field label="Project" hint="Leave it empty for everywhere.">
        <Input
          list={listId}
          placeholder="Everywhere"
          maxLength={LIMITS.nameChars}
          defaultValue={draft.scope ?? ''}
          onChange={(event) => onChange({ scope: event.target.value.trim() || null })}
        />
      </Field>
      <datalist id={listId}>
        {scopes.map((scope) => (
          <option key={scope} value={scope} />
        ))}
      </datalist>
    </>
  );
}

function Day({
  label,
  at,
  edge,
  onChange,
}: {
  label: string;
  at: Instant | null;
  edge: 'start' | 'end';
  onChange: (at: Instant | null) => void;
}): ReactNode {
  return (
    <Field label={label}>
      <Input
        type="date"
        max="9999-12-31"
        defaultValue={at === null ? '' : factDay(at)}
        onChange={({ target }) => onChange(instantOfDay(target.value, edge))}
      />
    </Field>
  );
}

function periodOf({ validFrom, validUntil }: Draft): string {
  if (validFrom === null) return validUntil === null ? 'No dates' : `Until ${formatFactDay(validUntil)}`;
  return validUntil === null
    ? `Since ${formatFactDay(validFrom)}`
    : `${formatFactDay(validFrom)} – ${formatFactDay(validUntil)}`;
}

function Properties({ draft, onChange, loop }: PartProps): ReactNode {
  if (loop)
    return (
      <div className={styles.loop}>
        <Day label="Due" edge="end" at={draft.validUntil} onChange={(validUntil) => onChange({ validUntil })} />
        <Scope draft={draft} onChange={onChange} />
      </div>
    );
  return (
    <>
      <Select
        quiet
        icon={Tag}
        label="Type"
        value={draft.type}
        options={TYPES}
        onChange={(type) => onChange({ type })}
      />
      <Select
        quiet
        label="Level"
        value={draft.level}
        options={LEVEL_OPTIONS}
        onChange={(level) => onChange({ level })}
      />
      <Popover
        label="Where it applies"
        trigger={
          <Button variant="ghost" icon={draft.scope === null ? Globe : Folder} className={styles.property}>
            <span className="truncate">{draft.scope ?? 'Everywhere'}</span>
          </Button>
        }
      >
        <Scope draft={draft} onChange={onChange} />
      </Popover>
      <Popover
        label="When it holds"
        trigger={
          <Button variant="ghost" icon={CalendarRange} className={styles.property}>
            {periodOf(draft)}
          </Button>
        }
      >
        <div className={styles.dates}>
          <Day label="True from" edge="start" at={draft.validFrom} onChange={(validFrom) => onChange({ validFrom })} />
          <Day
            label="True until"
            edge="end"
            at={draft.validUntil}
            onChange={(validUntil) => onChange({ validUntil })}
          />
        </div>
      </Popover>
    </>
  );
}

/** A field that has not been touched has its caret at the start, and an edit is most often an addition. */
function continueAtEnd({ target }: FocusEvent<HTMLTextAreaElement>): void {
  if (target.selectionEnd === 0) target.setSelectionRange(target.value.length, target.value.length);
}

interface DraftEditorProps {
  editing: Drafts;
  /** Of the last part's wording, which is where a split leaves work to do. */
  ref?: Ref<HTMLTextAreaElement>;
  compact?: boolean;
  autoFocus?: boolean;
  disabled?: boolean;
  onApprove: () => void;
  onLeave: () => void;
}

/** The memory as it would be stored. There is no separate mode for editing: the text is the field. */
export function DraftEditor({
  editing: { drafts, problem, change, loop },
  ref,
  compact,
  autoFocus,
  disabled,
  onApprove,
  onLeave,
}: DraftEditorProps): ReactNode {
  function onKeyDown(event: KeyboardEvent): void {
    const approves = event.key === 'Enter' && (event.metaKey || event.ctrlKey);
    if (event.nativeEvent.isComposing || !(approves || event.key === 'Escape')) return;
    event.preventDefault();
    (approves ? onApprove : onLeave)();
  }

  return (
    <fieldset className={clsx(styles.editor, compact && styles.compact)} disabled={disabled}>
      {drafts.map((draft, index) => {
        const patch = (fields: Partial<Draft>): void => change(drafts.with(index, { ...draft, ...fields }));
        return (
          <div key={index} className={styles.part}>
            <textarea
              ref={index === drafts.length - 1 ? ref : undefined}
              aria-label={drafts.length === 1 ? 'Wording' : `Wording of part ${index + 1}`}
              placeholder="What should be remembered?"
              dir="auto"
              autoFocus={(autoFocus ?? false) || draft.text === ''}
              maxLength={LIMITS.memoryChars}
              value={draft.text}
              onChange={(event) => patch({ text: event.target.value })}
              onFocus={continueAtEnd}
              onKeyDown={onKeyDown}
            />
            <div className={styles.properties}>
              <Properties draft={draft} onChange={patch} loop={loop} />
              {drafts.length > 1 && (
                <IconButton
                  icon={X}
                  label={`Remove part ${index + 1}`}
                  className={styles.remove}
                  onClick={() => change(drafts.toSpliced(index, 1))}
                />
              )}
            </div>
          </div>
        );
      })}
      {problem && (
        <p role="alert" className={styles.problem}>
          {problem}
        </p>
      )}
    </fieldset>
  );
}
