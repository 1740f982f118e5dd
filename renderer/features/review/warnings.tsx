import type { ReactNode } from 'react';
import { type Proposal, wordingOf } from '#shared/proposal.ts';
import { Button, Callout, WordDiff } from '../../ui/index.ts';
import type { Drafts } from './editor/drafts.ts';
import styles from './warnings.module.css';

/** What approving would also do. */
export function Warnings({ proposal: { warnings } }: { proposal: Proposal }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <Callout tone="warning">
      {warnings.map((warning) => (
        <p key={warning} dir="auto">
          {warning}
        </p>
      ))}
    </Callout>
  );
}

interface ChangedProps {
  title: string;
  before: string;
  after: string;
  /** The ways on. */
  children?: ReactNode;
}

/** How something has changed since it was on screen. */
export function Changed({ title, before, after, children }: ChangedProps): ReactNode {
  return (
    <Callout tone="warning">
      <div role="alert" className={styles.changed}>
        <strong>{title}</strong>
        <p dir="auto">
          <WordDiff before={before} after={after} />
        </p>
        {children && <div className={styles.choices}>{children}</div>}
      </div>
    </Callout>
  );
}

/** `seen` is the version on which a verdict was refused, if one was. */
export function Refused({ seen, proposal }: { seen: Proposal | undefined; proposal: Proposal }): ReactNode {
  if (!seen || seen.version === proposal.version || proposal.state !== 'pending') return null;
  return (
    <Changed
      title="Your verdict was not applied, because this had changed:"
      before={wordingOf(seen)}
      after={wordingOf(proposal)}
    />
  );
}

export function EditConflict({ editing: { conflict } }: { editing: Drafts }): ReactNode {
  return (
    conflict && (
      <Changed
        title="This was changed elsewhere, and differs from your edit:"
        before={conflict.mine}
        after={conflict.theirs}
      >
        <Button size="sm" onClick={conflict.keepMine}>
          Keep mine
        </Button>
        <Button size="sm" onClick={conflict.takeTheirs}>
          Use that one
        </Button>
      </Changed>
    )
  );
}
