import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import {
  BACKENDS,
  type Backend,
  type Hardware,
  type Installed,
  type InstallProgress,
  type ModelKind,
  type ModelOffer,
} from '#shared/api/models.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import { hubFromEnv, inspectGguf, installModel, LIGHT, MULTILINGUAL, type Hub } from '../../adapters/hub/index.ts';
import {
  detectHardware,
  judgeModels,
  ModelSupervisor,
  openChatModel,
  openEmbedder,
  selfTest,
  smallEmbedder,
} from '../../adapters/llama/index.ts';
import { CATALOGUES, locateModel } from './library.ts';

const UNMEASURED = { doneBytes: 0, totalBytes: 0 };

export interface Order {
  kind: ModelKind;
  signal: AbortSignal;
  report: (model: string | null, progress: InstallProgress) => void;
}

/** `choice` is what the setting should hold. */
type Outcome = Installed & { choice: string };

/** What it takes to fetch and run local models on this machine. */
interface Workshop {
  hub: Hub;
  folder: string;
  supervisor: ModelSupervisor;
  /** Measured at the first call that succeeds. */
  hardware(): Promise<Hardware>;
}

export function openWorkshop(env: NodeJS.ProcessEnv, folder: string): Workshop {
  const supervisor = new ModelSupervisor(limitsIn(env));
  let measured: Promise<Hardware> | undefined;
  const hardware = (): Promise<Hardware> =>
    (measured ??= detectHardware(supervisor).catch((error: unknown) => {
      measured = undefined;
      throw error;
    }));
  return { hub: hubFromEnv(env), folder, supervisor, hardware };
}

function limitsIn({ REVERIE_BACKEND, REVERIE_THREADS }: NodeJS.ProcessEnv): { backends?: Backend[]; threads?: number } {
  const backend = z.enum(BACKENDS).safeParse(REVERIE_BACKEND?.toLowerCase()).data;
  const threads = z.int().positive().safeParse(Number(REVERIE_THREADS)).data;
  if (REVERIE_BACKEND && !backend) throw badVariable('REVERIE_BACKEND', `one of ${BACKENDS.join(', ')}`);
  if (REVERIE_THREADS && !threads) throw badVariable('REVERIE_THREADS', 'a whole number from 1 up');
  return { backends: backend && [backend], threads };
}

function badVariable(name: string, wanted: string): ReverieError {
  return new ReverieError('bad-config', `${name} must be ${wanted}. Correct it, or unset it.`);
}

export function offersFor(kind: ModelKind, hardware: Hardware, folder: string, english: boolean): ModelOffer[] {
  const here = CATALOGUES[kind].filter(({ file }) => existsSync(join(folder, file))).map(({ name }) => name);
  return judgeModels(kind, CATALOGUES[kind], hardware, { english }).map((offer) => ({
    ...offer,
    installed: here.includes(offer.name),
  }));
}

/** Fetches a model if it comes from the catalogue, and proves that it runs. */
export async function installNamed(workshop: Workshop, order: Order, choice: string): Promise<Outcome> {
  const { hub, folder, supervisor } = workshop;
  const { kind, signal, report } = order;
  const { name, path, entry } = locateModel(kind, choice, folder);
  const onProgress = (progress: InstallProgress): void => {
    report(name, progress);
  };
  if (entry) await installModel(entry, { hub, folder, signal, onProgress });
  const file = await inspectGguf(path, folder);
  onProgress({ stage: 'testing', ...UNMEASURED });
  const identity = { kind, model: name, choice: entry ? name : choice };
  if (kind === 'chat') {
    return { ...identity, ...(await openChatModel(supervisor, name, file).load()), dimensions: null, notes: [] };
  }
  const embedder = openEmbedder(supervisor, name, file);
  const placement = await embedder.load();
  const fault = await selfTest(embedder);
  return { ...identity, ...placement, dimensions: embedder.dimensions, notes: fault === null ? [] : [fault] };
}

/** Takes the model that suits the machine. If a Qwen3 embedder cannot be had, it takes the small one for the language. */
export async function installRecommended(workshop: Workshop, order: Order, english: boolean): Promise<Outcome> {
  order.report(null, { stage: 'detecting', ...UNMEASURED });
  const offers = offersFor(order.kind, await workshop.hardware(), workshop.folder, english);
  const best = offers.find(({ recommended }) => recommended);
  if (!best) {
    throw new ReverieError('no-model', 'No local chat model suits this machine. Name one to use it all the same.');
  }
  if (order.kind === 'chat') return installNamed(workshop, order, best.name);
  const small = smallEmbedder(english);
  async function takeSmall(reason: string): Promise<Outcome> {
    const outcome = await installNamed(workshop, order, small.name);
    const using = `Using ${small.name}${small === LIGHT ? ', which knows only English' : ''}.`;
    return { ...outcome, notes: [`${reason} ${using}`, ...outcome.notes] };
  }
  if (best.name === small.name) return takeSmall(passedOver(offers));
  try {
    return await installNamed(workshop, order, best.name);
  } catch (error) {
    if (!hasCode(error, 'download-refused', 'download-failed')) throw error;
    return takeSmall(`${best.title} could not be downloaded. ${error.message}`);
  }
}

function passedOver(offers: readonly ModelOffer[]): string {
  const next = offers.find(({ name }) => name !== LIGHT.name && name !== MULTILINGUAL.name);
  return next ? `${next.title} (${next.name}) does not suit this machine, and would take ${next.estimate}.` : '';
}
