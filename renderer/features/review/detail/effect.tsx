import { ArrowDown } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ProposalDetail } from '#shared/api/review.ts';
import type { Block } from '#shared/memory.ts';
import { type Proposal, staysBeside } from '#shared/proposal.ts';
import { LevelIcon, openInspector, Section, WordDiff } from '../../../ui/index.ts';
import { RELATIONS } from '../labels.ts';
import styles from './detail.module.css';
import { Joining } from './joining.tsx';

const SHOWN_CHARS = 1200;

function Memory({ block, children }: { block: Block | undefined; children?: ReactNode }): ReactNode {
  if (!block) return <p className={styles.memory}>Something that has been forgotten.</p>;
  return (
    <button type="button" className={styles.memory} title="Inspect" onClick={() => openInspector(block.id)}>
      <LevelIcon level={block.level} tier={block.tier} />
      <span dir="auto">
        {children ?? (block.text.length > SHOWN_CHARS ? `${block.text.slice(0, SHOWN_CHARS)}…` : block.text)}
      </span>
    </button>
  );
}

function consequence({ change, mergeIntoId }: Proposal, target: Block | undefined): string {
  if (mergeIntoId !== null) return 'This memory is reworded, and no new one is made.';
  switch (change.kind) {
    case 'revise':
      return change.supersedes
        ? 'It replaces this memory, which is kept as history.'
        : 'It corrects this memory. The old wording is kept.';
    case 'merge':
      return 'It replaces these memories, which are kept as history.';
    case 'promote':
      return change.draft.level === 'core'
        ? 'This moves to core memory, and is in every prompt.'
        : 'This note becomes long-term memory.';
    case 'demote':
      return target?.level === 'core'
        ? 'This leaves core memory, and is recalled only when it is relevant.'
        : 'This becomes a short-term note, and fades unless it is used.';
    default:
      return 'This is taken out of recall. It is not erased.';
  }
}

/** What approving would do to the memories that are already there. */
export function Effect({
  proposal,
  detail: { targets: all, displaced },
  wording,
}: {
  proposal: Proposal;
  detail: ProposalDetail;
  wording: string;
}): ReactNode {
  const { change } = proposal;
  const targets = all.filter((block) => !staysBeside(proposal, block));
  const [target] = targets;
  if (change.kind === 'page')
    return (
      <Section title={proposal.text} hint="They become one page, which answers to both names. No memory is reworded.">
        <Joining edit={change.edit} />
      </Section>
    );
  if (change.kind === 'link') {
    const end = (id: string): Block | undefined => targets.find((block) => block.id === id);
    return (
      <div className={styles.stack}>
        <Memory block={end(change.fromId)} />
        <p className={styles.relation}>
          <ArrowDown aria-hidden />
          {RELATIONS[change.type]}
        </p>
        <Memory block={end(change.toId)} />
      </div>
    );
  }
  const compared = targets.length === 1 && wording !== '';
  return (
    <>
      {target && (
        <Section title="What changes" hint={consequence(proposal, target)}>
          <div className={styles.stack}>
            {targets.map((block) => (
              <Memory key={block.id} block={block}>
                {compared ? <WordDiff before={block.text} after={wording} /> : undefined}
              </Memory>
            ))}
          </div>
        </Section>
      )}
      {displaced.length > 0 && (
        <Section title="To make room" hint="These go back from core memory to knowledge.">
          <div className={styles.stack}>
            {displaced.map((block) => (
              <Memory key={block.id} block={block} />
            ))}
          </div>
        </Section>
      )}
    </>
  );
}
