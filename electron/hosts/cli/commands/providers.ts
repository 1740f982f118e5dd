import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { text as readAll } from 'node:stream/consumers';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { ModelCard, Provider, Providers } from '#shared/api/providers.ts';
import { ReverieError } from '#shared/errors.ts';
import { readNumber } from '#shared/numbers.ts';
import { isSameModel, PresetName, ProviderApi, Role, splitRef } from '#shared/providers.ts';
import type { Cli } from '../cli.ts';
import { wholeNumber } from '../options.ts';
import { table } from '../terminal.ts';

interface AddOptions {
  api?: ProviderApi;
  baseUrl?: string;
  preset?: PresetName;
  keyStdin?: boolean;
  remote?: boolean;
}

interface ModelOptions {
  input?: number;
  output?: number;
  context?: number;
  images?: boolean;
  reset?: boolean;
}

const MODELS_SHOWN = 12;

function dollars(text: string): number {
  const reading = readNumber(text.replace(/^\$/, ''), { whole: false });
  if ('problem' in reading) throw new InvalidArgumentError(reading.problem);
  return reading.value;
}

/** Never an argument, which the shell's history and every process list would keep. A terminal does not echo it. */
async function readKey(): Promise<string> {
  const { stdin, stderr } = process;
  if (!stdin.isTTY) return readAll(stdin);
  stderr.write('API key: ');
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() });
  const lines = createInterface({ input: stdin, output: unseen, terminal: true });
  return lines.question('').finally(() => {
    lines.close();
    stderr.write('\n');
  });
}

function modelRow({ ref, usdPerMillion: price, contextTokens, images, onMachine }: ModelCard): string[] {
  const cost = price && (price.input + price.output === 0 ? 'free' : `$${price.input} in, $${price.output} out`);
  return [
    ref,
    cost ?? 'price unknown',
    `${contextTokens} tokens`,
    onMachine ? 'on this machine' : 'leaves this machine',
    images ? 'sees images' : '',
  ];
}

function showProvider({ name, api, baseUrl, key, models }: Provider, most = MODELS_SHOWN): string {
  const keyed = { saved: 'key saved', environment: 'key from the environment' };
  const head = [name, api, baseUrl, key && keyed[key]].filter(Boolean).join('  ');
  const rows = models.slice(0, most).map((model) => ['', ...modelRow(model)]);
  const more = models.length > most && `  and ${models.length - most} more: reverie providers models ${name}`;
  return [head, table(rows), more].filter(Boolean).join('\n');
}

function showRoles({ roles }: Providers): string {
  if (!roles) return 'No model is in use. Choose one: reverie providers use PROVIDER/MODEL';
  return table(Role.options.map((role) => [role, ...modelRow(roles[role])]));
}

/** No server has to list all that it has, so the name is taken all the same. */
function warnIfUnlisted(cli: Cli, { providers, roles }: Providers, role: Role): void {
  const { provider, model = '' } = splitRef(roles?.[role].ref ?? '') ?? {};
  const { name = '', models = [] } = providers.find((one) => one.name === provider) ?? {};
  if (models.length > 0 && !models.some(({ ref }) => isSameModel(ref, `${name}/${model}`)))
    cli.warn(`${name} does not list "${model}". Check the name: reverie providers models ${name}`);
}

async function add(cli: Cli, name: string, { keyStdin, ...options }: AddOptions): Promise<void> {
  const added = await cli.call('providers.add', { name, ...options, key: keyStdin ? await readKey() : undefined });
  cli.print(added, () => showProvider(added));
  const { problem, models } = added;
  if (problem?.code === 'no-key') cli.warn(`It needs a key: reverie providers key ${added.name}`);
  else if (problem) cli.warn(`It is added, but its models cannot be listed. ${problem.message}`);
  else if (models[0]) cli.warn(`To use it for everything: reverie providers use ${models[0].ref}`);
  else cli.warn('It has no model that can chat. With Ollama, run "ollama pull qwen3".');
}

async function list(cli: Cli): Promise<void> {
  const listed = await cli.call('providers.list', {});
  const none = 'There is no provider yet. Add one: reverie providers add ollama';
  cli.print(listed, () =>
    listed.providers.length === 0
      ? none
      : [...listed.providers.map((one) => showProvider(one)), showRoles(listed)].join('\n\n'),
  );
}

async function describe(
  cli: Cli,
  model: string,
  { input, output, context, images, reset }: ModelOptions,
): Promise<void> {
  if ((input === undefined) !== (output === undefined))
    throw new ReverieError('invalid-input', 'A price needs both --input and --output.');
  const otherwise = reset ? null : undefined;
  const card = await cli.call('providers.describe', {
    model,
    usdPerMillion: input === undefined || output === undefined ? otherwise : { input, output },
    contextTokens: context ?? otherwise,
    images: images ?? otherwise,
  });
  cli.print(card, () => table([modelRow(card)]));
}

export function addProviders(program: Command, cli: Cli): void {
  const providers = program.command('providers').description('the services and servers that models come from');
  providers
    .command('add <name>')
    .description(`add one; these names need no address: ${PresetName.options.join(', ')}`)
    .addOption(new Option('--api <api>', 'Chat Completions (the default), or Messages').choices(ProviderApi.options))
    .option('--base-url <url>', 'its address')
    .addOption(
      new Option('--preset <preset>', 'what it is, where its address does not tell').choices(PresetName.options),
    )
    .option('--key-stdin', 'read its key from standard input')
    .option('--remote', 'it passes requests on to another machine, however near its address')
    .option('--no-remote', 'it runs its models itself, though it wants a key')
    .action((name: string, options: AddOptions) => add(cli, name, options));
  providers
    .command('list')
    .description('every provider, its models as last listed, and the model of each role')
    .action(() => list(cli));
  providers
    .command('models <name>')
    .description('ask a provider for its chat models')
    .action(async (name: string) => {
      const provider = await cli.call('providers.refresh', { name });
      cli.print(provider, () => showProvider(provider, Infinity));
    });
  providers
    .command('use <provider/model>')
    .description('give a model every role, or some')
    .addOption(new Option('--role <roles...>', 'only these').choices(Role.options))
    .action(async (model: string, { role }: { role?: Role[] }) => {
      const listed = await cli.call('providers.use', { model, roles: role });
      cli.print(listed, () => showRoles(listed));
      warnIfUnlisted(cli, listed, role?.[0] ?? 'chat');
    });
  providers
    .command('describe <provider/model>')
    .description('say what a provider does not: a price, a window, or that a model sees images')
    .option('--input <dollars>', 'for a million tokens read', dollars)
    .option('--output <dollars>', 'for a million tokens written', dollars)
    .option('--context <tokens>', 'its window', wholeNumber)
    .option('--images', 'it sees images')
    .option('--no-images', 'it does not')
    .option('--reset', 'take back what was said before')
    .action((model: string, options: ModelOptions) => describe(cli, model, options));
  providers
    .command('key <name>')
    .description('save its key, which is read from standard input')
    .option('--remove', 'remove the key instead')
    .action(async (name: string, { remove }: { remove?: boolean }) => {
      const saved = await cli.call('providers.setKey', { name, key: remove ? null : await readKey() });
      cli.print(saved, () => (remove ? 'The key is removed.' : 'The key is saved.'));
      if (saved.problem) cli.warn(`It could not be checked. ${saved.problem.message}`);
    });
  providers
    .command('remove <name>')
    .description('remove one, with its key')
    .action(async (name: string) => {
      const removed = await cli.call('providers.remove', { name });
      const roles = removed.reset.length > 0 ? `\n${showRoles(await cli.call('providers.list', {}))}` : '';
      cli.print(removed, () => `${removed.name} is removed.${roles}`);
    });
}
