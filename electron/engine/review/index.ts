export { draftFrom } from './change.ts';
export { decide, undo } from './gate.ts';
export { reviewFeature } from './handlers.ts';
export { getProposal, selectProposals } from './proposals.ts';
export { linkProposals, type NewProposal, propose, type Proposed, withdraw } from './propose.ts';
export { findQuote } from './quote.ts';
export { screen } from './screen.ts';
