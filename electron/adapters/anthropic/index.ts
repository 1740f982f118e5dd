export { DEFAULT_MODELS, hasKnownPrice } from './catalogue.ts';
export { createClaude, newServerNotes } from './claude.ts';
export { listClaudeModels } from './models.ts';
