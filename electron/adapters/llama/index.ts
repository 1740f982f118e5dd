export { openChatModel } from './chat-model.ts';
export { openEmbedder, type LocalEmbedder } from './embedder.ts';
export { ModelSupervisor } from './supervisor.ts';
export { detectHardware } from './hardware.ts';
export { judgeModels, smallEmbedder } from './recommend.ts';
export { selfTest } from './self-test.ts';
