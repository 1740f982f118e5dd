export { advise, type NewAdvice, reviewableByAgent } from './advice.ts';
export { revisionsFor } from './derived.ts';
export { draftFrom } from './drafts.ts';
export { bringUpToDate, detach } from './edits.ts';
export { decide, decideMany, reinstate, undo } from './gate.ts';
export { reviewFeature } from './handlers.ts';
export { extractorExamples } from './history.ts';
export { isLink, statementOf, targetsOf, touchedBy } from './kinds.ts';
export { withdrawClosings } from './loop-kinds.ts';
export { changeAsUser, remembering } from './own-changes.ts';
export { findProposals, getProposal } from './proposals.ts';
export {
  amend,
  linkProposals,
  type NewProposal,
  propose,
  type Proposed,
  type Provenance,
  withdraw,
} from './propose.ts';
export { EVIDENCE, findQuoted, type Quoted } from './quoted.ts';
export { redraft } from './redraft.ts';
export { judgeRewordings, screenByModel, screenImported } from './repeats/rejections.ts';
export { screen } from './repeats/screen.ts';
