export { importsFeature } from './handlers.ts';
export { takeInTranscript } from './transcript.ts';
