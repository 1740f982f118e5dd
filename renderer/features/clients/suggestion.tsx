import type { ReactNode } from 'react';
import { titleOfClient } from '#shared/api/clients.ts';
import { Button, Callout, useAction, useQuery } from '../../ui/index.ts';

const NAMES = new Intl.ListFormat('en');

/** Either answer ends it for good. */
export function NarrowingSuggestion(): ReactNode {
  const wide = useQuery('clients.list', {}).data?.toNarrow ?? [];
  const answer = useAction('clients.answerSuggestion');
  if (wide.length === 0) return null;
  return (
    <Callout
      tone="warning"
      actions={
        <>
          <Button size="sm" onClick={() => void answer.run({ narrow: [] })}>
            Leave as it is
          </Button>
          <Button size="sm" variant="primary" busy={answer.pending} onClick={() => void answer.run({ narrow: wide })}>
            Narrow to memories
          </Button>
        </>
      }
    >
      {NAMES.format(wide.map(titleOfClient))} can read all your conversations. Most clients need only their project and
      the memories that you have approved.
    </Callout>
  );
}
