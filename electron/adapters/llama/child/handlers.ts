import type { Backend } from '#shared/api/models.ts';
import type { CallName, Calls, EmbeddingFile, ModelFile, Startup } from '../protocol.ts';
import { pack } from '../vectors.ts';
import { createBackends, type Backends } from './backends.ts';
import { loadChat } from './chat.ts';
import { loadEmbedding, timeEmbedding } from './embedding.ts';
import { ModelCache } from './load.ts';
import { ChatQueue } from './queues.ts';

/** A measurement is worthless while other work shares the processor. */
const ALONE = { interactive: true, priority: 0, streams: false };

interface Caller {
  signal: AbortSignal;
  onText: (delta: string) => void;
}

type Handlers = { [Name in CallName]: (input: Calls[Name]['input'], caller: Caller) => Promise<Calls[Name]['output']> };

export function createHandlers(startup: Startup, announce: (backend: Backend) => Promise<void>): Handlers {
  const backends = createBackends(startup, announce);
  const embedders = new ModelCache((file: EmbeddingFile) => loadEmbedding(backends, file), startup.idleMs);
  const chats = new ModelCache((file: ModelFile) => loadChat(backends, file), startup.idleMs);
  const chatQueue = new ChatQueue();
  return {
    detect: () => detect(backends),
    time: (file, { signal }) => chatQueue.take(ALONE, signal, () => timeEmbedding(backends, file)),
    loadEmbedder: (file) => embedders.use(file, ({ placement }) => placement),
    loadChat: (file) => chats.use(file, ({ placement }) => placement),
    embedQuery: ({ model, text }) => embedders.use(model, (embedding) => embedding.query(text)).then(pack),
    embedDocuments: ({ model, texts }, { signal }) =>
      embedders
        .use(model, (embedding) =>
          embedding.documents(texts, async () => {
            await chatQueue.nobodyWaiting();
            signal.throwIfAborted();
          }),
        )
        .then((documents) => documents.map((chunks) => chunks.map(pack))),
    generate: (job, { signal, onText }) =>
      chatQueue.take(job, signal, (stop) =>
        chats.use(job.model, (chat) => chat.generate(job, stop, job.streams ? onText : () => undefined)),
      ),
  };
}

function detect(backends: Backends): Promise<Calls['detect']['output']> {
  return backends.firstWorking(async (llama, backend) => {
    const threads = llama.maxThreads;
    if (backend === 'cpu') return { backend, gpu: null, threads };
    const names = await llama.getGpuDeviceNames();
    if (names.length === 0) throw new Error('The driver has no device');
    return { backend, gpu: { name: names.join(', '), memoryBytes: (await llama.getVramState()).total }, threads };
  });
}
