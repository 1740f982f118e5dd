import { Check, ChevronDown, ChevronUp, Strikethrough } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';
import { Link } from 'wouter';
import type { ReviewGroup } from '#shared/api/pages.ts';
import {
  Button,
  formatNumber,
  IconButton,
  Kbd,
  PAGE_KINDS,
  PageIcon,
  pagePath,
  useHotkeys,
} from '../../../ui/index.ts';
import frame from '../detail/detail.module.css';
import type { Drafts } from '../editor/drafts.ts';
import styles from './groups.module.css';
import { Line } from './line.tsx';
import { type Sifting, tally } from './sifting.ts';

const HINTS = [
  ['j k', 'move'],
  ['x', 'strike out'],
  ['e', 'edit'],
  ['l', 'leave for later'],
  ['o', 'open'],
] as const;

interface ProfileProps {
  group: ReviewGroup;
  sifting: Sifting;
  /** The group that opens once this one is decided. */
  nextKey: string;
  place: string;
  onTurn: (by: number) => void;
}

export function Profile({ group, sifting, nextKey, place, onTurn }: ProfileProps): ReactNode {
  const { page, title, proposals, total } = group;
  const [cursor, setCursor] = useState(0);
  const index = Math.min(cursor, proposals.length - 1);
  const editors = useRef(new Map<string, Drafts['settle']>());
  const { kept = [], struck = [] } = Object.groupBy(proposals, sifting.fateOf);
  const noneKept = kept.length === 0;
  const undecided = kept.length + struck.length === 0;

  function decide(): void {
    if (undecided) return;
    const lines = proposals.flatMap(({ id }) => editors.current.get(id)?.() ?? []);
    sifting.decide(group, Promise.all(lines), nextKey);
  }
  const strikeAll = (): void => sifting.mark(proposals, noneKept ? 'kept' : 'struck');
  const move = (by: number) => (): void => setCursor(Math.max(0, Math.min(index + by, proposals.length - 1)));
  // A key that is held down must not run through the queue.
  const decideOnce = ({ repeat }: KeyboardEvent): unknown => repeat || decide();
  useHotkeys({
    a: decideOnce,
    '$mod+Enter': decideOnce,
    'Shift+X': strikeAll,
    j: move(1),
    k: move(-1),
    ArrowDown: move(1),
    ArrowUp: move(-1),
  });

  return (
    <article aria-label={title} className={frame.detail}>
      <div role="group" aria-label="Verdict" className={frame.bar}>
        <Button variant="primary" icon={Check} keys="a" busy={sifting.busy} disabled={undecided} onClick={decide}>
          {tally(kept.length, struck.length, ['Approve', 'Reject'])}
        </Button>
        <Button variant="ghost" icon={Strikethrough} keys="Shift+X" onClick={strikeAll}>
          {noneKept ? 'Keep all' : 'Strike out all'}
        </Button>
        <div className={frame.place}>
          <span>{place}</span>
          <IconButton icon={ChevronUp} repeats label="Previous group" keys="Shift+K" onClick={() => onTurn(-1)} />
          <IconButton icon={ChevronDown} repeats label="Next group" keys="Shift+J" onClick={() => onTurn(1)} />
        </div>
      </div>
      <div className={frame.scroller} tabIndex={0}>
        <div className={styles.profile}>
          <header>
            {page && (
              <div className={styles.kind}>
                <PageIcon kind={page.kind} />
                {[PAGE_KINDS[page.kind].label, page.which].filter(Boolean).join(' · ')}
                <Link href={pagePath(page.id)}>Open the page</Link>
              </div>
            )}
            <h2 dir="auto">{title}</h2>
            <p>Strike out what is wrong and correct what is nearly right. Then approve the rest.</p>
          </header>
          <ul>
            {proposals.map((proposal, at) => (
              <Line
                key={proposal.id}
                ref={(settle) => {
                  if (settle) editors.current.set(proposal.id, settle);
                  else editors.current.delete(proposal.id);
                }}
                {...{ proposal, sifting }}
                active={at === index}
                onActivate={() => setCursor(at)}
              />
            ))}
          </ul>
          {total > proposals.length && (
            <p>{formatNumber(total - proposals.length)} more follow once these are decided.</p>
          )}
        </div>
      </div>
      <p className={styles.hints}>
        {HINTS.map(([keys, label]) => (
          <span key={keys}>
            <Kbd keys={keys} /> {label}
          </span>
        ))}
      </p>
    </article>
  );
}
