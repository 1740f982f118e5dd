import { userInfo } from 'node:os';
import { join } from 'node:path';
import { hubFromEnv, inspectGguf, installModel, LIGHT, type ModelSource } from '../adapters/hub/index.ts';
import { type LocalEmbedder, ModelSupervisor, openEmbedder } from '../adapters/llama/index.ts';

/** It streams and obeys a grammar, but its answers are poor: it proves the plumbing, never a prompt. */
const TEST_CHAT_MODEL: ModelSource = {
  repo: 'HuggingFaceTB/SmolLM2-135M-Instruct',
  file: 'SmolLM2-135M-Instruct-Q8_0.gguf',
  format: 'safetensors',
  downloadBytes: 269_060_552,
  sha256: '5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c',
};

interface OwnProcess {
  pid(): number | undefined;
  close(): Promise<void>;
}

/** Under the account's real home, so that it outlives a scratch `HOME`. It serves as `REVERIE_MODELS` too. */
export function testModelsFolder(): string {
  return process.env.REVERIE_TEST_MODELS ?? join(userInfo().homedir, '.cache', 'reverie', 'models');
}

/** The path of `light`, which is downloaded once. */
export function lightModelFile(): Promise<string> {
  return installModel(LIGHT, { hub: hubFromEnv(process.env), folder: testModelsFolder() });
}

/** The path of the test chat model, which is downloaded once. */
export function testChatModelFile(): Promise<string> {
  return installModel(TEST_CHAT_MODEL, { hub: hubFromEnv(process.env), folder: testModelsFolder() });
}

export function lightEmbedder(): Promise<LocalEmbedder & OwnProcess> {
  return embedderFrom(LIGHT);
}

/** It is downloaded once. */
export async function embedderFrom(source: ModelSource & { name: string }): Promise<LocalEmbedder & OwnProcess> {
  const supervisor = new ModelSupervisor();
  const path = await installModel(source, { hub: hubFromEnv(process.env), folder: testModelsFolder() });
  const file = await inspectGguf(path, testModelsFolder());
  return { ...openEmbedder(supervisor, source.name, file), pid: () => supervisor.pid, close: () => supervisor.close() };
}
