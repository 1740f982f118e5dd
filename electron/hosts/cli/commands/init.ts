import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import type { Hardware, Installation, Installed, ModelKind, ModelOffer } from '#shared/api/models.ts';
import { fullPath } from '../../../adapters/import-files/places.ts';
import type { Cli } from '../cli.ts';
import { counted, table } from '../terminal.ts';

const BACKEND_NAMES = { metal: 'Metal', cuda: 'CUDA', vulkan: 'Vulkan', cpu: 'the CPU' } as const;

export function addInit(memory: Command, cli: Cli): void {
  memory
    .command('init')
    .description('detect the hardware, then pick, download and check an embedding model')
    .option(
      '--model <name>',
      'light, multilingual, 0.6b, 4b, 8b or a GGUF file; by default the one in use, or the one that suits',
    )
    .option('--chat', 'set up a local chat model instead (qwen3-4b, qwen3-8b or a GGUF file), and use it')
    .option('--list', 'only show the hardware and the models that suit it')
    .action(async ({ model, chat, list }: { model?: string; chat?: boolean; list?: boolean }) => {
      const kind = chat ? 'chat' : 'embedding';
      if (list) {
        const { hardware, [kind]: models } = await cli.call('models.offers', {});
        cli.print({ hardware, models }, () => describeOffers(hardware, models));
        return;
      }
      const installed = await install(cli, kind, model);
      for (const note of installed.notes) cli.warn(note);
      cli.print(installed, () => describeInstalled(installed));
    });
}

async function install(cli: Cli, kind: ModelKind, named: string | undefined): Promise<Installed> {
  const client = await cli.client();
  const { embeddingModel, localModel } = await client.call('settings.get', {});
  if ((named ?? (kind === 'chat' ? localModel : embeddingModel)) === null) {
    cli.progress('Measuring this machine…');
    const offers = await client.call('models.offers', {});
    cli.warn(describeOffers(offers.hardware, offers[kind]));
  }
  const unsubscribe = client.subscribe((event) => {
    if (
      event.type === 'models.progress' &&
      event.installation.kind === kind &&
      event.installation.stage !== 'detecting'
    ) {
      cli.progress(describeProgress(event.installation));
    }
  });
  // The running app may be the one that downloads, and would go on after this process ended.
  const cancel = (): void => void client.call('models.cancel', { kind });
  process.once('SIGINT', cancel);
  try {
    return await client.call('models.install', { kind, model: named === undefined ? undefined : asChoice(named) });
  } finally {
    process.off('SIGINT', cancel);
    unsubscribe();
  }
}

/** The engine may be in another process, with another working folder. */
function asChoice(named: string): string {
  return /[/\\]/.test(named) || (named.includes('.') && existsSync(named)) ? fullPath(named) : named;
}

function size(bytes: number): string {
  return bytes >= 1e9 ? `${(bytes / 1e9).toFixed(1)} GB` : `${Math.round(bytes / 1e6)} MB`;
}

function describeOffers({ ramBytes, threads, backend, gpu }: Hardware, offers: ModelOffer[]): string {
  const memory = (bytes: number): string => `${Math.round(bytes / 2 ** 30)} GB`;
  const graphics = gpu ? `${gpu.name} (${BACKEND_NAMES[backend]}, ${memory(gpu.memoryBytes)})` : 'no usable GPU';
  const rows = offers.map(({ name, installed, downloadBytes, estimate, recommended, drawback }) => [
    `  ${name}`,
    installed ? 'downloaded' : size(downloadBytes),
    estimate,
    drawback ?? (recommended ? 'Recommended.' : ''),
  ]);
  return `This machine has ${memory(ramBytes)} of memory, ${counted(threads, 'core')} and ${graphics}.\n${table(rows)}`;
}

function describeProgress({ model, stage, doneBytes, totalBytes }: Installation): string {
  const name = model ?? 'the model';
  const share = `${Math.floor((100 * doneBytes) / Math.max(1, totalBytes))}%`;
  return {
    detecting: 'Choosing a model…',
    waiting: `Waiting for another process that is fetching ${name}…`,
    downloading: `Downloading ${name}: ${share} of ${size(totalBytes)}`,
    converting: `Converting ${name}: ${share}`,
    testing: `Testing ${name}…`,
  }[stage];
}

function describeInstalled({ model, dimensions, backend, gpuLayers, layers }: Installed): string {
  const role = dimensions === null ? 'answers in chat' : `embeds in ${dimensions} dimensions`;
  const offload = backend === 'cpu' ? '' : `, with ${gpuLayers} of ${layers} layers on the GPU`;
  return `${model} is ready. It ${role}, on ${BACKEND_NAMES[backend]}${offload}.`;
}
