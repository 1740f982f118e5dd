import { z } from 'zod';
import { LIMITS } from './limits.ts';
import { AddedProvider, ModelDetails, ModelRef, ProviderName } from './providers.ts';

export const CaptureMode = z.enum(['manual', 'per-turn', 'background']);
export type CaptureMode = z.infer<typeof CaptureMode>;

export const ReviewPolicy = z.enum(['manual', 'assisted', 'auto']);
export type ReviewPolicy = z.infer<typeof ReviewPolicy>;

const modelName = z.string().trim().min(1);
const httpUrl = z.url({ protocol: /^https?$/ });

export const USUAL_PORTS = 'Ollama listens on 11434, and llama-server on 9931, or on 8080 if it is older.';

/** What `config.json` holds. Scripts name these keys, so one is never renamed. */
export const Settings = z.object({
  brain: z
    .enum(['auto', 'claude', 'local', 'none'])
    .default('auto')
    .describe('What answers. auto is Claude once there is a key or a base URL, and none until then.'),
  baseUrl: httpUrl.nullable().default(null).describe('A server that speaks the Messages API, in place of Anthropic.'),
  serverContextTokens: z.int().min(1024).nullable().default(null).describe('The context window of that server.'),
  workspaceId: z
    .string()
    .trim()
    .regex(/^(wrkspc_\w+)?$/, 'A workspace id starts with wrkspc_.')
    .default('')
    .describe('The workspace to use, for a key that spans several; empty for none.'),
  chatModel: modelName.default('claude-sonnet-5-6').describe('The model that chats.'),
  consolidationModel: modelName.default('claude-haiku-5-5').describe('The cheap model that summarises and extracts.'),
  dreamModel: modelName.default('claude-fable-5-2').describe('The strong model that dreams.'),
  providers: z
    .record(ProviderName, AddedProvider)
    .default({})
    .describe('Other providers. A role names a model of theirs as PROVIDER/MODEL.'),
  modelDetails: z.record(ModelRef, ModelDetails).default({}).describe('The prices and windows that you have entered.'),
  privateStaysLocal: z.boolean().default(false).describe('Whether private memory goes only to models on this machine.'),
  localModel: modelName
    .nullable()
    .default(null)
    .describe('The local chat model: a name from the list, or a GGUF file.'),
  embeddingModel: modelName
    .nullable()
    .default(null)
    .describe('light, multilingual, 0.6b, 4b, 8b or a GGUF file. Set by memory init.'),
  capture: CaptureMode.default('background').describe('When memories are proposed.'),
  review: ReviewPolicy.default('assisted').describe('Who decides on proposals.'),
  modelTitles: z.boolean().default(true).describe('Whether the cheap model names new conversations.'),
  dailyBudget: z.number().min(0).default(1).describe('Dollars a day that background work may spend.'),
  dailyTokens: z.int().min(0).default(200_000).describe('Tokens a day for background work on models of unknown price.'),
  instructions: z.string().trim().max(LIMITS.memoryChars).default('').describe('Your own instructions for every chat.'),
  standingTokens: z.int().min(100).max(100_000).default(4000).describe('Tokens of memory that every chat is given.'),
  contextTokens: z.int().min(100).max(100_000).default(2000).describe('Tokens of recalled memory in each turn.'),
  coreTokens: z.int().min(50).max(20_000).default(800).describe('Tokens that core memory may hold.'),
  web: z.boolean().default(false).describe('Whether threads may search and fetch the web.'),
  maxThreads: z.int().min(1).max(200).default(20).describe('Threads that may run at once.'),
  dreamThreshold: z.number().positive().default(1).describe('The pressure at which a dream starts.'),
  dreamQuietMinutes: z.number().min(0).default(2).describe('Minutes without a reply before a dream starts.'),
  dreamEveryTurns: z.int().min(1).default(200).describe('Turns after which a dream comes, however low the pressure.'),
  dreamGapMinutes: z.number().min(0).default(60).describe('The least time between dreams.'),
  dreamGapTurns: z.int().min(0).default(10).describe('The fewest turns between dreams.'),
  dailyBrief: z.boolean().default(true).describe('Whether a model writes a short brief when Today is first opened.'),
  backupsKept: z.int().min(1).max(365).default(7).describe('Daily backups that are kept.'),
  theme: z.enum(['system', 'light', 'dark']).default('system').describe('Light, dark, or as the system is.'),
  keepRunning: z.boolean().default(false).describe('Whether work goes on in the tray when the window is closed.'),
  shortcut: z
    .string()
    .max(100)
    .default('CommandOrControl+Shift+Space')
    .describe('The global shortcut for the composer; empty for none.'),
  welcomed: z.boolean().default(false).describe('Whether the welcome has been seen.'),
});
export type Settings = z.infer<typeof Settings>;

export const SettingKey = Settings.keyof();
export type SettingKey = z.infer<typeof SettingKey>;
