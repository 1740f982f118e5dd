export { DEFAULT_MODELS } from './catalogue.ts';
export { createClaude } from './claude.ts';
export { listClaudeModels } from './models.ts';
