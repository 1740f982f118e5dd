import { z } from 'zod';
import type { ToolStep } from '#shared/api/chat.ts';
import type { Thread } from '#shared/thread.ts';
import type { Audience } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';
import { type Tool, type ToolDefinition, toolFrom } from '../../models/index.ts';
import type { Gathered, Turn } from '../turn.ts';

/** What one of the agent's tools is run with. */
export interface ToolCall {
  ctx: Context;
  audience: Audience;
  thread: Thread;
  turn: Gathered & Pick<Turn, 'tools' | 'broadcasts' | 'inheritedIds'>;
  callId: string;
  signal: AbortSignal;
  /** The most tokens that a result should take. */
  tokens: number;
  /** Adds to what the user is shown of this call. */
  show: (more: Partial<ToolStep>) => void;
}

export type AgentTool = Tool<ToolCall>;

export const defineTool: <Input extends z.ZodObject>(definition: ToolDefinition<ToolCall, Input>) => AgentTool =
  toolFrom;
