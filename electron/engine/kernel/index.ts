export {
  type Call,
  type Chore,
  type Context,
  type Feature,
  type Handlers,
  type Job,
  type Outcome,
  perEngine,
  type Run,
  type Runner,
  StoreHeld,
  type Task,
  type Work,
} from './context.ts';
export { parseInput } from './input.ts';
export { element, enclose, escapeTags, section, unescapeTags } from './markup.ts';
export { newId, randomHex, seededRandom } from './random.ts';
export { clipToTokens, estimateTokens, fitting, preview, storable } from './text.ts';
