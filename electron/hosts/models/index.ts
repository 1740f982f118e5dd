import {
  type Installed,
  ModelKind,
  type ModelOffer,
  type ModelsEvent,
  type modelsMethods,
  type ModelsStatus,
  type RemoteModel,
} from '#shared/api/models.ts';
import type { providersMethods } from '#shared/api/providers.ts';
import { type Failure, ReverieError, toFailure } from '#shared/errors.ts';
import { openChatModel, openEmbedder } from '../../adapters/llama/index.ts';
import type { Context, Feature } from '../../engine/kernel/index.ts';
import type { Log, Models, SettingsFile } from '../../engine/ports/machine.ts';
import type { KeyStore } from '../wiring/keys.ts';
import type { Paths } from '../wiring/paths.ts';
import { Installations } from './installations.ts';
import { installNamed, installRecommended, offersFor, openWorkshop } from './installer.ts';
import { usesOnlyEnglish } from './language.ts';
import { chosenModel, watchEmbedder } from './library.ts';
import { providerHandlers } from './provider-handlers.ts';
import { Registry } from './registry.ts';
import { unlessRefused } from './saved-key.ts';

interface ModelHostOptions {
  env: NodeJS.ProcessEnv;
  paths: Pick<Paths, 'modelsFolder'>;
  settings: SettingsFile;
  keys: KeyStore;
  log: Log;
  /** A few hundred of the user's own messages, from all through the history, to tell their language by. */
  sampleMessages?: (ctx: Context) => readonly string[];
}

interface ModelHost extends Models {
  feature: Feature<typeof modelsMethods & typeof providersMethods>;
  close(): Promise<void>;
}

/** Gives the engine the models that the settings name now, and answers the `models.*` and `providers.*` methods. It starts no process. */
export async function openModelHost(options: ModelHostOptions): Promise<ModelHost> {
  const { env, paths, settings, keys, log, sampleMessages } = options;
  const workshop = openWorkshop(env, paths.modelsFolder);
  const { folder, supervisor } = workshop;

  let emit: (event: ModelsEvent) => void = () => undefined;
  const installations = new Installations<Installed>((event) => {
    emit(event);
  });
  const changed = (): void => emit({ type: 'models.changed' });
  const chatModel = chosenModel('chat', folder, (name, file) => openChatModel(supervisor, name, file), changed);
  const registry = new Registry({
    env,
    keys,
    modelsFolder: folder,
    settings: () => settings.get(),
    openLocal: chatModel.now,
    onChange: changed,
  });
  if (await registry.refreshKeys()) log('key-unreadable');
  const onProblem = (problem: Failure | null): void => {
    log('embedder-state', { code: problem?.code ?? null });
    changed();
  };
  const embedder = chosenModel(
    'embedding',
    folder,
    (name, file) => watchEmbedder(openEmbedder(supervisor, name, file), onProblem),
    changed,
  );
  const openChosen = (): Promise<unknown> =>
    Promise.all([embedder.ready(settings.get().embeddingModel), chatModel.ready(settings.get().localModel)]);
  await openChosen();

  function embeddingStatus(): ModelsStatus['embedding'] {
    const model = settings.get().embeddingModel;
    const current = model === null ? null : embedder.now(model);
    if (current instanceof ReverieError) return { model, dimensions: null, problem: toFailure(current) };
    return { model, dimensions: current?.dimensions ?? null, problem: current?.problem() ?? null };
  }

  async function status(): Promise<ModelsStatus> {
    await openChosen();
    const keyProblem = await registry.refreshKeys();
    const brain = registry.brain();
    const needsKey =
      ['auto', 'claude'].includes(settings.get().brain) && brain.kind !== 'provider' && !registry.hasClaude();
    return {
      brain: needsKey && keyProblem ? { ...brain, problem: keyProblem } : brain,
      embedding: embeddingStatus(),
      key: { source: registry.claude().key.source() },
      installing: installations.list(),
    };
  }

  function isEnglish(ctx: Context): Promise<boolean> {
    return usesOnlyEnglish(new Intl.DateTimeFormat().resolvedOptions().locale, sampleMessages?.(ctx) ?? []);
  }

  /** With none named, the model in use is checked and repaired: a change would mean embedding everything again. */
  function install(ctx: Context, kind: ModelKind, named: string | undefined): Promise<Installed> {
    const wanted = named ?? settings.get()[kind === 'chat' ? 'localModel' : 'embeddingModel'];
    return installations.run(kind, wanted, async (order) => {
      const work =
        wanted === null
          ? installRecommended(workshop, order, await isEnglish(ctx))
          : installNamed(workshop, order, wanted);
      const { choice, ...installed } = await work;
      await (kind === 'chat' ? chatModel : embedder).ready(choice);
      order.signal.throwIfAborted();
      settings.set(kind === 'chat' ? { localModel: choice, brain: 'local' } : { embeddingModel: choice });
      log('model-installed', { kind, backend: installed.backend, gpuLayers: installed.gpuLayers });
      return installed;
    });
  }

  async function claudeModels(): Promise<RemoteModel[]> {
    const { models } = await registry.claude().list();
    return models.filter(({ chats }) => chats).map(({ id, name }) => ({ id, name }));
  }

  const handlers: ModelHost['feature']['handlers'] = {
    'models.status': status,
    async 'models.offers'(ctx) {
      const [hardware, english] = await Promise.all([workshop.hardware(), isEnglish(ctx)]);
      const offers = (kind: ModelKind): ModelOffer[] => offersFor(kind, hardware, folder, english);
      return { hardware, embedding: offers('embedding'), chat: offers('chat') };
    },
    'models.install': (ctx, { kind, model }) => install(ctx, kind, model),
    'models.cancel': (_, { kind }) => installations.cancel(kind).then(() => null),
    async 'models.setKey'(_, { key }) {
      const claude = registry.claude();
      const problem = await unlessRefused(claude.list(key));
      await claude.key.write(key);
      changed();
      return { source: claude.key.source(), problem };
    },
    async 'models.clearKey'() {
      const { key } = registry.claude();
      await key.write(null);
      changed();
      return { source: key.source() };
    },
    'models.checkKey': () => claudeModels().then(() => null),
    'models.list': claudeModels,
    ...providerHandlers(registry, settings, changed),
  };

  return {
    embedder() {
      const choice = settings.get().embeddingModel;
      const current = choice === null ? null : embedder.now(choice);
      return current instanceof ReverieError ? null : current;
    },
    languageModel: (ref) => (ref === undefined ? registry.languageModel() : registry.model(ref)),
    feature: {
      handlers,
      open(ctx) {
        emit = (event) => {
          ctx.emit(event);
          if (event.type === 'models.changed') ctx.emit({ type: 'changed' });
        };
      },
    },
    async close() {
      emit = () => undefined;
      const stopped = ModelKind.options.map((kind) => installations.cancel(kind));
      await Promise.all([...stopped, supervisor.close()]);
    },
  };
}
