export { openingBriefing, promptBriefing, retrySubject } from './briefing.ts';
export { clientsFeature } from './handlers.ts';
