export { importsFeature } from './handlers.ts';
