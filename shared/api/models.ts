import { z } from 'zod';
import type { Failure } from '../errors.ts';
import { ApiKey } from '../providers.ts';
import { method, USER } from './method.ts';

export const BACKENDS = ['metal', 'cuda', 'vulkan', 'cpu'] as const;
export type Backend = (typeof BACKENDS)[number];

export const ModelKind = z.enum(['embedding', 'chat']);
export type ModelKind = z.infer<typeof ModelKind>;

export interface Gpu {
  name: string;
  memoryBytes: number;
}

export interface Hardware {
  ramBytes: number;
  threads: number;
  backend: Backend;
  gpu: Gpu | null;
  /** Measured: how many weights a second the backend applies to a token. Divide by a model's weights for its speed. */
  weightsPerSecond: number;
}

/** Where a loaded model runs. */
export interface Placement {
  backend: Backend;
  gpuLayers: number;
  layers: number;
}

/** A model that can be downloaded, as it would do on this machine. */
export interface ModelOffer {
  name: string;
  title: string;
  note: string;
  downloadBytes: number;
  installed: boolean;
  /** Why it does not suit this machine or its user's language, in words; null if it does. It can be chosen all the same. */
  drawback: string | null;
  recommended: boolean;
  /** How fast it would read, as an estimate. */
  tokensPerSecond: number;
  /** That speed in words, such as "about 35 minutes for 100,000 messages". */
  estimate: string;
}

export interface ModelOffers {
  hardware: Hardware;
  embedding: ModelOffer[];
  chat: ModelOffer[];
}

export interface InstallProgress {
  /** `waiting`: another process is fetching the same model. */
  stage: 'detecting' | 'waiting' | 'downloading' | 'converting' | 'testing';
  doneBytes: number;
  totalBytes: number;
}

export interface Installation extends InstallProgress {
  kind: ModelKind;
  /** Null while it is still being chosen. */
  model: string | null;
}

export interface Installed extends Placement {
  kind: ModelKind;
  model: string;
  /** Null for a chat model. */
  dimensions: number | null;
  /** What the user should be told: that another model was taken, or that the self-test was off. */
  notes: string[];
}

export interface KeyStatus {
  /** Where the key in use comes from; null if there is none. The key itself is never returned. */
  source: 'saved' | 'environment' | null;
}

export interface ModelsStatus {
  /** What answers now, with the `auto` setting resolved. `problem` says why the chosen brain cannot. */
  brain: { kind: 'claude' | 'local' | 'provider' | 'none'; model: string | null; problem: Failure | null };
  /** With no `model`, or with a `problem`, recall is by words only. */
  embedding: { model: string | null; dimensions: number | null; problem: Failure | null };
  key: KeyStatus;
  installing: Installation[];
}

/** A chat model that Anthropic, or the server at `baseUrl`, serves. */
export interface RemoteModel {
  id: string;
  name: string;
}

export type ModelsEvent =
  | { type: 'models.progress'; installation: Installation }
  /** Something in `models.status` has changed. */
  | { type: 'models.changed' };

const nothing = z.object({});

export const modelsMethods = {
  'models.status': method(USER, nothing).reads('settings', 'machine').returns<ModelsStatus>(),
  /** The first call measures the machine, which takes a few seconds. */
  'models.offers': method(USER, nothing).reads('settings', 'machine').returns<ModelOffers>(),
  /**
   * Downloads a model if need be, tests it, and makes it the one in use. It answers when all that is done, and sends
   * `models.progress` meanwhile. `model` is an offer's name or a GGUF file's absolute path; the default is the one in use,
   * or else the recommended one. A chat model also sets `brain` to `local`.
   */
  'models.install': method(
    USER,
    z.object({ kind: ModelKind, model: z.string().trim().min(1).optional() }),
  ).returns<Installed>(),
  /** Makes `models.install` fail as `cancelled`. What has arrived is kept for the next try. */
  'models.cancel': method(USER, z.object({ kind: ModelKind })).returns(),
  /** Keeps the key unless the service refuses it. `problem` is any other reason why it cannot be used yet. */
  'models.setKey': method(USER, z.object({ key: ApiKey })).returns<KeyStatus & { problem: Failure | null }>(),
  /** Fails, with the reason, unless the key and the server in use work. */
  'models.checkKey': method(USER, nothing).returns(),
  'models.clearKey': method(USER, nothing).returns<KeyStatus>(),
  'models.list': method(USER, nothing).returns<RemoteModel[]>(),
};
