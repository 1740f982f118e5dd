export { dreamFeature } from './handlers.ts';
