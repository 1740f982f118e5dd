import type { Proposed } from '../review/index.ts';
import type { Gathered } from './turn.ts';

/** Says what became of a proposal, and adds it to the reply so that it shows in the chat. */
export function proposalNews(proposed: Proposed, gathered: Gathered): string {
  switch (proposed.outcome) {
    case 'proposed':
    case 'pending':
      gathered.proposalIds.push(proposed.id);
      return 'That is proposed as a memory. It is kept once it has been approved, and can be edited first.';
    case 'known':
      gathered.givenIds.push(proposed.id);
      return `That is already remembered [[${proposed.id}]].`;
    case 'rejected-before':
      return 'That was rejected earlier, so it was not proposed again. The verdict can be undone in Review.';
    case 'unquoted':
      return 'Those words were not found in this conversation, so nothing was proposed.';
  }
}
