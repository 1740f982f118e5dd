import type { z } from 'zod';
import type { ModelCard, Provider, Providers, providersMethods } from '#shared/api/providers.ts';
import { fromFailure, ReverieError } from '#shared/errors.ts';
import {
  type AddedProvider,
  CLAUDE,
  LOCAL,
  ModelDetails,
  PresetName,
  PRESETS,
  Role,
  splitRef,
} from '#shared/providers.ts';
import { Settings } from '#shared/settings.ts';
import type { Handlers } from '../../engine/kernel/index.ts';
import { cardOf } from '../../engine/models/index.ts';
import type { SettingsFile } from '../../engine/ports/machine.ts';
import { distanceTo, readAddress, serviceAt } from './addresses.ts';
import { LOCAL_TITLE, type Registry, unknownProvider } from './registry.ts';
import { unlessRefused } from './saved-key.ts';
import type { Service } from './service.ts';

type Adding = z.output<(typeof providersMethods)['providers.add']['input']>;

function configOf({ name, api = 'openai', remote = false, ...given }: Adding): AddedProvider {
  const named = given.preset ?? (given.baseUrl === undefined ? PresetName.safeParse(name).data : undefined);
  const address = given.baseUrl ?? (named && PRESETS[named].baseUrl);
  if (address === undefined)
    throw new ReverieError(
      'invalid-input',
      `Give its address, or one of the presets: ${PresetName.options.join(', ')}.`,
    );
  const baseUrl = readAddress(address, api);
  return { api, baseUrl, preset: named ?? serviceAt(baseUrl) ?? null, remote };
}

function without<Value>(record: Record<string, Value>, isDropped: (key: string) => boolean): Record<string, Value> {
  return Object.fromEntries(Object.entries(record).filter(([key]) => !isDropped(key)));
}

export function providerHandlers(
  registry: Registry,
  file: SettingsFile,
  changed: () => void,
): Handlers<typeof providersMethods> {
  const card = (ref: string): ModelCard => cardOf(registry.model(ref).describe('chat'));

  function save(changes: Partial<Settings>): void {
    file.set(changes);
    changed();
  }

  function serviceNamed(name: string): Service {
    const service = registry.find(name);
    if (service) return service;
    if (name === LOCAL) throw new ReverieError('invalid-input', 'The local model has no address and no key.');
    throw new ReverieError('not-found', unknownProvider(name).message);
  }

  function usable(ref: string): ModelCard {
    const found = card(ref);
    if (found.problem) throw fromFailure(found.problem);
    return found;
  }

  function describe(service: Service): Provider {
    const { name, title, api, baseUrl, remote } = service.config;
    const models = service.chatModels().map(({ id }) => card(`${name}/${id}`));
    const onMachine =
      models.length > 0 ? models.some((model) => model.onMachine) : !remote && distanceTo(baseUrl) === 'machine';
    return {
      name,
      title,
      api,
      baseUrl,
      preset: service.preset(),
      builtIn: name === CLAUDE,
      key: service.key.source(),
      onMachine,
      models,
    };
  }

  function local(ref: string): Provider {
    const nowhere = { baseUrl: null, preset: null, key: null };
    return {
      name: LOCAL,
      title: LOCAL_TITLE,
      api: 'gguf',
      ...nowhere,
      builtIn: true,
      onMachine: true,
      models: [card(ref)],
    };
  }

  async function list(): Promise<Providers> {
    await registry.refreshKeys();
    const [roles, localRef] = [registry.roles(), registry.localRef()];
    return {
      providers: [
        ...(registry.hasClaude() ? [describe(registry.claude())] : []),
        ...(localRef === null ? [] : [local(localRef)]),
        ...registry.added().map(describe),
      ],
      roles: roles && { chat: card(roles.chat), consolidation: card(roles.consolidation), dream: card(roles.dream) },
    };
  }

  /** Claude's models go by their own names, as they always have, unless that would now name another provider's. */
  function settingFor(ref: string): string {
    const bare = ref.slice(CLAUDE.length + 1);
    return registry.refIn(bare) === ref ? bare : ref;
  }

  function assertFree(name: string): void {
    if (name === LOCAL || registry.find(name))
      throw new ReverieError('conflict', `There is a provider "${name}" already. Give this one another name.`);
  }

  async function add(adding: Adding): Promise<Provider & { problem: ModelCard['problem'] }> {
    const { name, key } = adding;
    assertFree(name);
    const given = configOf(adding);
    const trial = registry.serviceFor(name, given);
    const problem = await unlessRefused(trial.list(key));
    if (problem && adding.mustAnswer) throw fromFailure(problem);
    const preset = trial.preset() ?? PresetName.safeParse(name).data ?? null;
    // Something unknown that wants a key is more likely a gateway than a model of the user's own.
    const wantsKey = key !== undefined || problem?.code === 'no-key';
    const added = { ...given, preset, remote: adding.remote ?? (preset === null && wantsKey) };
    if (key !== undefined) await trial.key.write(key);
    assertFree(name);
    const settings = file.get();
    // A gateway's model, such as openai/gpt-5, must not be taken for the new provider's.
    const clashing = Role.options.filter(
      (role) => splitRef(settings[`${role}Model`])?.provider === name && settings.baseUrl !== null,
    );
    const pinned = clashing.map((role): [string, string] => [`${role}Model`, `${CLAUDE}/${settings[`${role}Model`]}`]);
    save({ ...Object.fromEntries(pinned), providers: { ...settings.providers, [name]: added } });
    return { ...describe(serviceNamed(name)), problem };
  }

  async function remove(name: string): Promise<{ name: string; reset: Role[] }> {
    if (name === CLAUDE || name === LOCAL)
      throw new ReverieError('invalid-input', `"${name}" is built in. Choose another brain in Settings.`);
    const { key, config } = serviceNamed(name);
    await key.write(null);
    const [settings, defaults] = [file.get(), Settings.parse({})];
    const isOwn = (ref: string): boolean => splitRef(ref)?.provider === name;
    const reset = Role.options.filter((role) => isOwn(settings[`${role}Model`]));
    // What it was sent does not go to Anthropic in its place unless the user says so.
    const heir = Role.options
      .map((role) => settings[`${role}Model`])
      .find((ref) => !isOwn(ref) && registry.refIn(ref) === ref);
    const stops =
      reset.includes('chat') &&
      heir === undefined &&
      ['auto', 'claude'].includes(settings.brain) &&
      registry.hasClaude();
    const successor = reset.includes('chat') ? heir : settings.chatModel;
    save({
      ...Object.fromEntries(reset.map((role) => [`${role}Model`, successor ?? defaults[`${role}Model`]])),
      ...(stops && { brain: 'none' }),
      providers: without(settings.providers, (other) => other === name),
      modelDetails: without(settings.modelDetails, isOwn),
    });
    if (!registry.added().some((other) => other.config.baseUrl === config.baseUrl))
      registry.listings.keep(config.baseUrl, undefined);
    return { name, reset };
  }

  return {
    'providers.list': list,
    'providers.add': (_, adding) => add(adding),
    'providers.remove': (_, { name }) => remove(name),
    async 'providers.setKey'(_, { name, key }) {
      const service = serviceNamed(name);
      const problem = key === null ? null : await unlessRefused(service.list(key));
      await service.key.write(key);
      changed();
      return { problem };
    },
    async 'providers.refresh'(_, { name }) {
      const ref = registry.localRef();
      if (name === LOCAL && ref !== null) return local(ref);
      await serviceNamed(name).list();
      return describe(serviceNamed(name));
    },
    'providers.use'(_, { model, roles }) {
      const { ref } = usable(model);
      const now = registry.roles();
      // All three are written, so that the others stay where they are when the brain stops deciding for them.
      const next = Role.options.map((role): [string, string] => [
        `${role}Model`,
        settingFor(now && !roles.includes(role) ? now[role] : ref),
      ]);
      save({ ...Object.fromEntries(next), brain: 'auto' });
      return list();
    },
    'providers.describe'(_, { model, ...changes }) {
      const { ref } = usable(model);
      if (splitRef(ref)?.provider === LOCAL)
        throw new ReverieError('invalid-input', 'The local model is free, and its file says the rest.');
      const { modelDetails } = file.get();
      const given = Object.entries(changes).filter(([, value]: [string, unknown]) => value !== undefined);
      const merged = Object.entries<unknown>({ ...modelDetails[ref], ...Object.fromEntries(given) }).filter(
        ([, value]) => value !== null,
      );
      const own = merged.length > 0 && { [ref]: ModelDetails.parse(Object.fromEntries(merged)) };
      save({ modelDetails: { ...without(modelDetails, (other) => other === ref), ...own } });
      return card(ref);
    },
  };
}
