import { ArrowUpRight, Check, Clock, PenLine, X } from 'lucide-react';
import { type ReactNode, type Ref, useEffect, useImperativeHandle, useRef, useState } from 'react';
import { draftOf, type Proposal, staysBeside } from '#shared/proposal.ts';
import { Badge, formatFactDay, IconButton, navigate, useHotkeys, useQuery, WordDiff } from '../../../ui/index.ts';
import { Joining } from '../detail/joining.tsx';
import { AdviceNotice } from '../detail/notices.tsx';
import { DraftEditor } from '../editor/draft-editor.tsx';
import { type Drafts, useDrafts } from '../editor/drafts.ts';
import { KINDS } from '../labels.ts';
import { Marks } from '../queue/list.tsx';
import { EditConflict, Refused, Warnings } from '../warnings.tsx';
import styles from './groups.module.css';
import type { Fate, Sifting } from './sifting.ts';

const FATE_ICONS = { kept: Check, struck: X, held: Clock };

/** All that approving would store or change, since the line is approved without being opened. */
function Words({ proposal, drafts }: { proposal: Proposal; drafts: Drafts['drafts'] }): ReactNode {
  const { id, kind, mergeIntoId, sources, reason } = proposal;
  const replaces = kind === 'revise' || kind === 'merge' || mergeIntoId !== null;
  const targets = useQuery('proposals.show', { id, around: 0 }, { enabled: replaces }).data?.targets ?? [];
  const replaced = replaces ? targets.filter((target) => !staysBeside(proposal, target)) : [];
  const text = drafts.map((draft) => draft.text).join('\n') || proposal.text;
  const quote = sources.find((source) => source.quote !== null)?.quote;
  const { level, scope, validUntil } = drafts[0] ?? draftOf({ text });
  return (
    <>
      <div dir="auto" className={styles.text}>
        <span>
          {replaced.length > 0 ? (
            <WordDiff before={replaced.map((target) => target.text).join(' ')} after={text} />
          ) : (
            text
          )}
        </span>{' '}
        <span className={styles.marks}>
          {kind !== 'create' && kind !== 'page' && <Badge tone="accent">{KINDS[kind].label}</Badge>}
          {level === 'core' && <Badge>Core</Badge>}
          {scope !== null && <Badge>In {scope}</Badge>}
          {validUntil !== null && (
            <Badge>
              {kind === 'loop' ? 'Due' : 'Until'} {formatFactDay(validUntil)}
            </Badge>
          )}
          <Marks proposal={proposal} />
        </span>
      </div>
      {reason && !quote && <small dir="auto">{reason}</small>}
      {quote && !text.includes(quote) && (
        <q dir="auto" title={quote} className="truncate">
          {quote}
        </q>
      )}
    </>
  );
}

interface LineProps {
  ref: Ref<Drafts['settle']>;
  proposal: Proposal;
  sifting: Sifting;
  active: boolean;
  onActivate: () => void;
}

export function Line({ ref, proposal, sifting, active, onActivate }: LineProps): ReactNode {
  const { id, change, stale, advice } = proposal;
  const editing = useDrafts(proposal);
  const [open, setOpen] = useState(false);
  const item = useRef<HTMLLIElement>(null);
  const tick = useRef<HTMLButtonElement>(null);
  useImperativeHandle(ref, () => editing.settle);
  useEffect(() => {
    if (!active) return;
    item.current?.scrollIntoView({ block: 'nearest' });
    // The focus goes with the cursor, so that a screen reader reads each line as it is reached.
    if (!item.current?.contains(document.activeElement)) tick.current?.focus({ preventScroll: true });
  }, [active]);

  const fate = sifting.fateOf(proposal);
  const Icon = FATE_ICONS[fate];
  const editable = editing.drafts.length > 0;
  const toggle = (wanted: Fate) => (): void => sifting.mark([proposal], fate === wanted ? 'kept' : wanted);
  const openAlone = (): void => navigate(`/review/${id}`);
  function edit(): void {
    if (!editable) return;
    sifting.mark([proposal], 'kept');
    setOpen(true);
  }
  function stopEditing(): void {
    setOpen(false);
    tick.current?.focus();
  }
  useHotkeys(
    { x: toggle('struck'), r: toggle('struck'), l: toggle('held'), e: edit, o: openAlone },
    { enabled: active },
  );

  return (
    <li
      ref={item}
      className={styles.line}
      data-fate={fate}
      data-active={active}
      onFocus={onActivate}
      onPointerDown={onActivate}
    >
      <button
        ref={tick}
        type="button"
        role="checkbox"
        aria-checked={fate === 'held' ? 'mixed' : fate === 'kept'}
        aria-label={`Keep: ${proposal.text}`}
        title={fate === 'kept' ? 'Strike it out' : 'Keep it'}
        className={styles.tick}
        onClick={toggle(fate === 'held' && !stale ? 'held' : 'struck')}
      >
        <Icon size={12} aria-hidden />
      </button>
      <div className={styles.body}>
        {open ? (
          <DraftEditor compact autoFocus editing={editing} onApprove={stopEditing} onLeave={stopEditing} />
        ) : (
          <div className={styles.wording} onDoubleClick={edit}>
            <Words proposal={proposal} drafts={editing.drafts} />
          </div>
        )}
        {change.kind === 'page' && <Joining edit={change.edit} />}
        {advice && advice.decision !== 'approve' && fate !== 'struck' && <small dir="auto">{advice.reason}</small>}
        {advice?.edit && fate === 'kept' && !editing.edited && (
          <AdviceNotice {...{ advice, editing }} appliesAt={null} />
        )}
        {stale && <small>It is out of date, so it cannot be approved here. Open it, or strike it out.</small>}
        {!open && editing.problem !== null && <small role="alert">{editing.problem}</small>}
        {!editing.conflict && <Refused seen={sifting.refused.get(id)} proposal={proposal} />}
        <EditConflict editing={editing} />
        {fate === 'kept' && <Warnings proposal={proposal} />}
      </div>
      <span className={styles.tools}>
        {editable && (
          <IconButton
            size="sm"
            icon={PenLine}
            label={open ? 'Stop editing' : 'Edit'}
            keys={open ? 'Escape' : 'e'}
            onClick={open ? stopEditing : edit}
          />
        )}
        <IconButton
          size="sm"
          icon={Clock}
          label="Leave for later"
          keys="l"
          aria-pressed={fate === 'held'}
          onClick={toggle('held')}
        />
        <IconButton size="sm" icon={ArrowUpRight} label="Open with its sources" keys="o" onClick={openAlone} />
      </span>
    </li>
  );
}
