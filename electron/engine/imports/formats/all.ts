import type { Format } from '../reading/format.ts';
import { chatGpt } from './chatgpt.ts';
import { claudeAiKnowledge } from './claude-ai-knowledge.ts';
import { claudeAi } from './claude-ai.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { instructions } from './instructions.ts';
import { markdown } from './markdown.ts';
import { mcpMemory } from './mcp-memory.ts';
import { mem0 } from './mem0.ts';
import { plainMessages } from './plain-messages.ts';

/** The first to recognise a file reads it, so the particular come before the general. */
export const FORMATS: Format[] = [
  chatGpt,
  claudeAi,
  claudeAiKnowledge,
  claudeCode,
  codex,
  mcpMemory,
  mem0,
  plainMessages,
  instructions,
  markdown,
];
