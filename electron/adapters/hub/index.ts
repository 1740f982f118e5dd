export {
  CHAT_MODELS,
  EMBEDDING_MODELS,
  LIGHT,
  MULTILINGUAL,
  type CatalogueEntry,
  type ModelSource,
} from './catalogue.ts';
export { inspectGguf, type GgufFile } from './gguf/inspect.ts';
export { writeRandomQwen3 } from './gguf/random-qwen3.ts';
export { installModel } from './install.ts';
export { hubFromEnv, type Hub } from './download.ts';
