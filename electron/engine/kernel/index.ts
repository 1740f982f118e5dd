export { type Context, perEngine } from './context.ts';
export type { Call, Chore, Feature, Handlers, Job, Outcome, Run, Runner } from './feature.ts';
export { newId, randomHex } from './ids.ts';
export { element, section, unescapeTags } from './markup.ts';
export { clipToTokens, estimateTokens, preview, storable } from './text.ts';
export { parseInput } from './input.ts';
export { seededRandom } from './random.ts';
