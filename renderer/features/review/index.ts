export { groupPath } from './groups/groups.tsx';
export { Revisions } from './revisions.tsx';
export { ProposalCard } from './proposal-card.tsx';
export { ReviewView } from './review-view.tsx';
export { Changed, Refused, Warnings } from './warnings.tsx';
