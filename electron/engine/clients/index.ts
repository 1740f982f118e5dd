export { admit, isHook, leaveReceipt } from './admit.ts';
export { openingBriefing, promptBriefing } from './briefing.ts';
export { bearsOnAFailure } from './failures.ts';
export { listClients, withOwnCounts } from './grants.ts';
export { clientsFeature } from './handlers.ts';
