import { z } from 'zod';
import type { Failure } from '../errors.ts';
import { Id } from '../memory.ts';
import {
  ApiKey,
  ModelDetails,
  ModelRef,
  PresetName,
  type Price,
  ProviderApi,
  ProviderName,
  Role,
} from '../providers.ts';
import { method, USER } from './method.ts';
import type { KeyStatus } from './models.ts';

/** A model that can chat. */
export interface ModelCard {
  /** `PROVIDER/MODEL`. */
  ref: string;
  name: string;
  /** Its provider's title. */
  provider: string;
  /** What it is sent goes no further than this machine. */
  onMachine: boolean;
  /** Null where it is not known. */
  usdPerMillion: Price | null;
  contextTokens: number;
  images: boolean;
  pdfs: boolean;
  /** Why it cannot answer, as far as that is known without a call. */
  problem: Failure | null;
}

export interface Provider {
  name: string;
  title: string;
  api: ProviderApi | 'gguf';
  baseUrl: string | null;
  preset: PresetName | null;
  builtIn: boolean;
  key: KeyStatus['source'];
  onMachine: boolean;
  /** As it last listed them, without those that cannot chat. */
  models: ModelCard[];
}

export interface Providers {
  providers: Provider[];
  /** Null while there is no chat model. */
  roles: Record<Role, ModelCard> | null;
}

export interface ChatModel {
  /** Null if it is answered with passages. */
  model: ModelCard | null;
  /** The conversation has a model of its own, and does not follow the chat role. */
  chosen: boolean;
  /** The providers elsewhere that background work will send its words to. */
  laterReadBy: string[];
  /** Its model may search the web and fetch pages, with words of its own choosing. */
  searchesWeb: boolean;
  /** `withheld`: its model is given nothing private. `blocked`: it holds something private, so its model is refused. */
  privateMemory: 'given' | 'withheld' | 'blocked';
}

const Named = z.object({ name: ProviderName });

export const providersMethods = {
  /** It asks no server. */
  'providers.list': method(USER, z.object({})).reads('settings', 'machine').returns<Providers>(),
  /**
   * A preset gives the API and the address, and so does a name that is a preset's. It is refused if the key is.
   * `problem` is any other reason why its models could not be listed; with `mustAnswer`, that refuses it too.
   */
  'providers.add': method(
    USER,
    Named.extend({
      preset: PresetName.optional(),
      api: ProviderApi.optional(),
      baseUrl: z.string().trim().min(1).max(2000).optional(),
      key: ApiKey.optional(),
      remote: z.boolean().optional(),
      mustAnswer: z.boolean().default(false),
    }),
  ).returns<Provider & { problem: Failure | null }>(),
  /** Its key goes too. `reset` names the roles that it had, which pass to a model that is in use, or to none. */
  'providers.remove': method(USER, Named).returns<{ name: string; reset: Role[] }>(),
  /** Null removes the key. One that the service refuses is not kept. */
  'providers.setKey': method(USER, Named.extend({ key: ApiKey.nullable() })).returns<{ problem: Failure | null }>(),
  /** Asks for its models again, which also checks its address and key. */
  'providers.refresh': method(USER, Named).returns<Provider>(),
  'providers.use': method(
    USER,
    z.object({ model: ModelRef, roles: z.array(Role).min(1).default(Role.options) }),
  ).returns<Providers>(),
  /** Changes the details that are named; null takes one back. */
  'providers.describe': method(
    USER,
    z.object({
      model: ModelRef,
      usdPerMillion: ModelDetails.shape.usdPerMillion.nullable(),
      contextTokens: ModelDetails.shape.contextTokens.nullable(),
      images: ModelDetails.shape.images.nullable(),
    }),
  ).returns<ModelCard>(),
};

export const chatModelMethods = {
  /** Of a conversation or a fork; or of one that would be started with these options. */
  'chatModel.get': method(
    USER,
    z.object({
      threadId: Id.optional(),
      model: ModelRef.optional(),
      private: z.boolean().optional(),
      incognito: z.boolean().optional(),
    }),
  )
    .reads('settings', 'machine', 'threads', 'memory')
    .returns<ChatModel>(),
  /** From its next call on, and for its forks too. Null goes back to the chat role's model. */
  'chatModel.choose': method(USER, z.object({ threadId: Id, model: ModelRef.nullable() })).returns(),
};
