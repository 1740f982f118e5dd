import { ArrowLeft, Eraser, X } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import { create } from 'zustand';
import type { Inspection } from '#shared/api/memory.ts';
import { toFailure } from '#shared/errors.ts';
import {
  Badge,
  Button,
  Callout,
  EmptyState,
  IconButton,
  LevelBadge,
  Loaded,
  openInspector,
  TIER_LABELS,
  useAction,
  useQuery,
} from '../../../ui/index.ts';
import { GivenTo } from '../../clients/index.ts';
import { Revisions } from '../../review/index.ts';
import { PrivateSwitch } from '../../privacy/index.ts';
import { STATUS_LABELS } from '../words.ts';
import { Details } from './details.tsx';
import { Edges } from './edges.tsx';
import styles from './inspector.module.css';
import { OnPages } from './on-pages.tsx';
import { Part } from './part.tsx';
import { Statement } from './statement.tsx';
import { Usage } from './usage.tsx';
import { Versions } from './versions.tsx';
import { WhyBelieved } from './why-believed.tsx';

const KEPT = 50;

/** Outside the panel, which is made afresh for each memory. */
const trail = create<string[]>(() => []);

/** The memory that was inspected before this one. Going back to it shortens the trail. */
function useTrail(id: string): string | undefined {
  useEffect(() => {
    trail.setState((ids) => {
      if (ids.at(-1) === id) return ids;
      return ids.at(-2) === id ? ids.slice(0, -1) : [...ids.slice(-KEPT), id];
    }, true);
  }, [id]);
  return trail((ids) => (ids.at(-1) === id ? ids.at(-2) : undefined));
}

function Restore({ verdictId }: { verdictId: string }): ReactNode {
  const undo = useAction('proposals.undo');
  return (
    <Callout
      className={styles.restore}
      actions={
        <Button size="sm" busy={undo.pending} onClick={() => void undo.run({ id: verdictId })}>
          Restore
        </Button>
      }
    >
      It was taken out of recall.
    </Callout>
  );
}

function Body({ inspection, onForgotten }: { inspection: Inspection; onForgotten: () => void }): ReactNode {
  const { block, versions } = inspection;
  // Not the newest version's verdict, which may be the undoing of a later change.
  const prunedBy =
    block.status === 'pruned' &&
    versions.findLast(({ status }, index) => status === 'pruned' && versions[index - 1]?.status !== 'pruned')
      ?.verdictId;
  return (
    <div className={styles.body} tabIndex={0}>
      <Statement block={block} onForgotten={onForgotten} />
      {prunedBy && <Restore verdictId={prunedBy} />}
      {block.tier === 'ltm' && <Revisions about={{ blockId: block.id }} />}
      <OnPages blockId={block.id} />
      {block.level !== 'message' && <WhyBelieved block={block} />}
      <Edges {...inspection} />
      <Usage {...inspection} />
      <Part title="Privacy">
        <PrivateSwitch id={block.id} />
      </Part>
      <GivenTo id={block.id} frame={(list) => <Part title="Given to">{list}</Part>} />
      {versions.length > 1 && <Versions versions={versions} />}
      <Details block={block} />
    </div>
  );
}

export function InspectorPanel({ id, onClose }: { id: string; onClose: () => void }): ReactNode {
  const query = useQuery('memory.inspect', { id });
  const gone = query.error !== null && toFailure(query.error).code === 'not-found';
  const block = gone ? undefined : query.data?.block;
  const previousId = useTrail(id);
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    // Following a link inside the panel removes the link, and the keyboard's place with it.
    if (document.activeElement === document.body) heading.current?.focus();
  }, []);

  return (
    <>
      <header className={styles.header}>
        {previousId !== undefined && (
          <IconButton size="sm" icon={ArrowLeft} label="Previous memory" onClick={() => openInspector(previousId)} />
        )}
        <h2 ref={heading} tabIndex={-1}>
          {block ? <LevelBadge level={block.level} tier={block.tier} /> : 'Memory'}
          {block && <span>{TIER_LABELS[block.tier]}</span>}
        </h2>
        {block && block.status !== 'active' && <Badge tone="warning">{STATUS_LABELS[block.status]}</Badge>}
        <IconButton icon={X} label="Close the inspector" keys="Escape" className={styles.close} onClick={onClose} />
      </header>
      {gone ? (
        <EmptyState icon={Eraser} title="This memory is gone">
          It has been forgotten, and nothing of it is kept.
        </EmptyState>
      ) : (
        <Loaded query={query}>{(inspection) => <Body inspection={inspection} onForgotten={onClose} />}</Loaded>
      )}
    </>
  );
}
