import type { Format } from '../reading/format.ts';
import { chatGpt } from './chatgpt.ts';
import { claudeAiKnowledge } from './claude-ai-knowledge.ts';
import { claudeAi } from './claude-ai.ts';
import { claudeCode } from './claude-code.ts';
import { codex } from './codex.ts';
import { cursorExport, cursorText, cursorTranscript } from './cursor.ts';
import { pdf, plainText, word } from './documents.ts';
import { geminiCli } from './gemini-cli.ts';
import { geminiTakeout } from './gemini-takeout.ts';
import { grok } from './grok.ts';
import { instructions } from './instructions.ts';
import { libreChat } from './librechat.ts';
import { lmStudio } from './lm-studio.ts';
import { markdown } from './markdown.ts';
import { mcpMemory } from './mcp-memory.ts';
import { mem0 } from './mem0.ts';
import { notion } from './notion.ts';
import { openWebUi } from './open-webui.ts';
import { plainMessages } from './plain-messages.ts';
import { slack } from './slack.ts';
import { whatsApp } from './whatsapp.ts';

/** The first to recognise a file reads it, so the particular come before the general. */
export const FORMATS: Format[] = [
  chatGpt,
  claudeAi,
  claudeAiKnowledge,
  claudeCode,
  codex,
  geminiCli,
  geminiTakeout,
  openWebUi,
  libreChat,
  lmStudio,
  grok,
  cursorTranscript,
  slack,
  mcpMemory,
  mem0,
  plainMessages,
  pdf,
  word,
  whatsApp,
  cursorExport,
  cursorText,
  notion,
  instructions,
  markdown,
  plainText,
];
