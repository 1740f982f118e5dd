import type { z } from 'zod';
import { attachmentsMethods } from './attachments.ts';
import { captureMethods } from './capture.ts';
import { type ChatEvent, chatMethods } from './chat.ts';
import { clientsMethods } from './clients.ts';
import { connectMethods } from './connect.ts';
import { consolidationMethods } from './consolidation.ts';
import { dreamMethods } from './dream.ts';
import { exploreMethods } from './explore.ts';
import { forgetMethods } from './forget.ts';
import { type ImportsEvent, importsMethods } from './imports.ts';
import { memoryMethods } from './memory.ts';
import type { OutputOf, Topic } from './method.ts';
import { type ModelsEvent, modelsMethods } from './models.ts';
import { pagesMethods } from './pages.ts';
import { privacyMethods } from './privacy.ts';
import { projectsMethods } from './projects.ts';
import { chatModelMethods, providersMethods } from './providers.ts';
import { type RecallEvent, recallMethods } from './recall.ts';
import { reviewMethods } from './review.ts';
import { settingsMethods } from './settings.ts';
import { spendMethods } from './spend.ts';
import { standingMethods } from './standing.ts';
import { threadsMethods } from './threads.ts';
import { todayMethods } from './today.ts';
import { toolsMethods } from './tools.ts';
import { type UpkeepEvent, upkeepMethods } from './upkeep.ts';

/** The whole API. IPC, HTTP, the socket, the CLI and MCP are thin views of it. */
export const api = {
  ...attachmentsMethods,
  ...captureMethods,
  ...chatMethods,
  ...clientsMethods,
  ...connectMethods,
  ...consolidationMethods,
  ...dreamMethods,
  ...exploreMethods,
  ...forgetMethods,
  ...importsMethods,
  ...memoryMethods,
  ...modelsMethods,
  ...pagesMethods,
  ...privacyMethods,
  ...projectsMethods,
  ...providersMethods,
  ...chatModelMethods,
  ...recallMethods,
  ...reviewMethods,
  ...settingsMethods,
  ...spendMethods,
  ...standingMethods,
  ...threadsMethods,
  ...todayMethods,
  ...toolsMethods,
  ...upkeepMethods,
};

export type Api = typeof api;
export type MethodName = keyof Api;
/** The methods that say what they read, which a view may show. */
export type QueryName = { [Name in MethodName]: Api[Name] extends { reads: unknown } ? Name : never }[MethodName];
export type Input<Name extends MethodName> = z.input<Api[Name]['input']>;
export type Output<Name extends MethodName> = OutputOf<Api[Name]>;

export type EngineEvent =
  /** What is on screen may be out of date. With no `topics`, anything may have changed, as by another process. */
  | { type: 'changed'; topics?: Topic[] }
  /** Something to tell the user once. With `desktop`, it is worth a system notification. */
  | { type: 'notice'; title: string; body?: string; threadId?: string; desktop?: boolean }
  | ChatEvent
  | ImportsEvent
  | ModelsEvent
  | RecallEvent
  | UpkeepEvent;

/** One end of any transport. A failed call rejects with a `ReverieError`. */
export interface Client {
  call: <Name extends MethodName>(name: Name, input: Input<Name>, signal?: AbortSignal) => Promise<Output<Name>>;
  subscribe(listener: (event: EngineEvent) => void): () => void;
}
