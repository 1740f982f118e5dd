export { DEFAULT_MODELS, hasKnownPrice, LOCAL_PROFILE } from './catalogue.ts';
export { createClaude, newServerNotes, type ServerNotes } from './claude.ts';
export { listClaudeModels } from './models.ts';
export { localWindow } from './windows.ts';
