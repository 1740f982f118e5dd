import type { z } from 'zod';
import type { Failure } from '#shared/errors.ts';
import type { Role } from '#shared/providers.ts';

export type ModelRole = Role;

export interface TextPart {
  type: 'text';
  text: string;
}

/** Only for a model whose `ModelInfo.images` is set. */
export interface ImagePart {
  type: 'image';
  mediaType: 'image/png' | 'image/jpeg';
  base64: string;
}

/** Only for a model whose `ModelInfo.pdfs` is set. */
export interface PdfPart {
  type: 'pdf';
  title: string;
  base64: string;
}

export interface ToolCallPart {
  type: 'tool-call';
  id: string;
  name: string;
  input: unknown;
}

export interface ToolResultPart {
  type: 'tool-result';
  callId: string;
  text: string;
  isError: boolean;
}

/** Thinking, or a server tool's traffic: JSON that only its adapter reads, replayed untouched inside a tool loop. */
export interface OpaquePart {
  type: 'opaque';
  payload: unknown;
  /** Present when the part is a step that the user should see, such as a web search. */
  step?: { tool: 'web_search' | 'web_fetch'; detail: string };
  /** The addresses of the web pages that the text before it cites. */
  pages?: string[];
}

export type Part = TextPart | ImagePart | PdfPart | ToolCallPart | ToolResultPart | OpaquePart;

export interface ModelMessage {
  role: 'user' | 'assistant';
  content: Part[];
  /** Marks the end of a prefix that the next request will repeat, so that it is worth caching. */
  stable?: boolean;
}

export interface ToolSpec {
  name: string;
  description: string;
  input: z.ZodObject;
  /** Sent in place of `input`'s own schema, for a tool that another program describes. */
  jsonSchema?: Record<string, unknown>;
}

export interface ModelRequest {
  role: ModelRole;
  /** What the call is for, such as `chat`, `merge` or `extract`. It labels spend, and is not sent. */
  purpose: string;
  system: string;
  messages: ModelMessage[];
  tools?: ToolSpec[];
  /** Offers web search and fetch, where `ModelInfo.web` says that there are any. */
  web?: boolean;
  /** The reply's text should be JSON of this shape. The caller still validates it. */
  schema?: z.ZodType;
  /** Room for the visible reply. An adapter whose model thinks adds room for that. */
  maxTokens: number;
  effort?: 'low' | 'medium' | 'high';
  /** Where calls must take turns, as with a local model, the higher goes first. */
  priority?: number;
}

/** `paused`: send the reply back as it is to go on. After any stop but `tool-use`, the content has no tool call. */
export type StopReason = 'end' | 'tool-use' | 'paused' | 'cut-off' | 'window-full' | 'refused' | 'invalid';

export interface Usage {
  /** All of the input, cached or not. */
  inputTokens: number;
  cachedTokens: number;
  outputTokens: number;
  costUsd: number;
}

export interface ModelReply {
  model: string;
  content: Part[];
  stop: StopReason;
  /** Why the model refused, where it said. */
  stopDetail?: string;
  usage: Usage;
}

export interface ModelInfo {
  model: string;
  contextTokens: number;
  usdPerMillion: { input: number; output: number };
  web: boolean;
  images?: boolean;
  pdfs?: boolean;
  /** It runs on the user's own hardware, where reading a prompt can take minutes. */
  local?: boolean;
  /** What it is sent goes no further than this machine. */
  onMachine?: boolean;
  /** `usdPerMillion` is then nothing, or a guess. */
  priceUnknown?: boolean;
  /** `ref` is `PROVIDER/MODEL`; `title` is the provider's, and `name` the model's, for the user. */
  source?: { ref: string; title: string; name: string };
  /** Why every call to it would fail. */
  problem?: Failure;
}

export interface GenerateOptions {
  signal?: AbortSignal;
  onText?: (delta: string) => void;
  /** At each sign that the model is at work on something other than text: thinking, or a tool call. */
  onWork?: () => void;
  /** The call has not been sent: it waits for the keychain, or no longer does. */
  onLocked?: (locked: boolean) => void;
}

export interface LanguageModel {
  describe(role: ModelRole): ModelInfo;
  /** Rejects only with a `ReverieError`; when the signal fires, its code is `cancelled`. */
  generate(request: ModelRequest, options?: GenerateOptions): Promise<ModelReply>;
}
