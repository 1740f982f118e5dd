/** Where a model comes from. Safetensors are converted on arrival, so that no third party's copy is trusted. */
export interface ModelSource {
  repo: string;
  /** Its name in the models folder and, for a GGUF, on the hub. */
  file: string;
  format: 'gguf' | 'safetensors';
  downloadBytes: number;
  /** Of the weights as published. Used only when the hub gives no checksum of its own. */
  sha256?: string;
}

export interface CatalogueEntry extends ModelSource {
  name: string;
  title: string;
  note: string;
  minRamGb: number;
  needsGpu: boolean;
  /** Weights outside the token table: the cost of a token is proportional to them. */
  activeWeights: number;
}

export const LIGHT: CatalogueEntry = {
  name: 'light',
  title: 'MiniLM L6',
  note: 'Small and quick on any machine. English only.',
  repo: 'sentence-transformers/all-MiniLM-L6-v2',
  file: 'all-MiniLM-L6-v2-Q8_0.gguf',
  format: 'safetensors',
  downloadBytes: 90_868_376,
  sha256: '53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db',
  minRamGb: 0,
  needsGpu: false,
  activeWeights: 11e6,
};

export const MULTILINGUAL: CatalogueEntry = {
  name: 'multilingual',
  title: 'Multilingual MiniLM L12',
  note: 'Small and quick on any machine, in 50 languages.',
  repo: 'sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2',
  file: 'paraphrase-multilingual-MiniLM-L12-v2-Q8_0.gguf',
  format: 'safetensors',
  downloadBytes: 470_641_600,
  sha256: 'eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b',
  minRamGb: 0,
  needsGpu: false,
  activeWeights: 22e6,
};

/** Weakest first. */
export const EMBEDDING_MODELS: readonly CatalogueEntry[] = [
  LIGHT,
  MULTILINGUAL,
  {
    name: '0.6b',
    title: 'Qwen3 Embedding 0.6B',
    note: 'Good recall in over 100 languages.',
    repo: 'Qwen/Qwen3-Embedding-0.6B-GGUF',
    file: 'Qwen3-Embedding-0.6B-Q8_0.gguf',
    format: 'gguf',
    downloadBytes: 639_150_592,
    sha256: '06507c7b42688469c4e7298b0a1e16deff06caf291cf0a5b278c308249c3e439',
    minRamGb: 4,
    needsGpu: false,
    activeWeights: 440e6,
  },
  {
    name: '4b',
    title: 'Qwen3 Embedding 4B',
    note: 'Better recall, in the same languages.',
    repo: 'Qwen/Qwen3-Embedding-4B-GGUF',
    file: 'Qwen3-Embedding-4B-Q4_K_M.gguf',
    format: 'gguf',
    downloadBytes: 2_496_703_776,
    sha256: '2b0cf8f17b4c723c27303015383c27ec4bf2d8314bb677d05e920dd70bb0f16b',
    minRamGb: 16,
    needsGpu: true,
    activeWeights: 3.6e9,
  },
  {
    name: '8b',
    title: 'Qwen3 Embedding 8B',
    note: 'The best recall.',
    repo: 'Qwen/Qwen3-Embedding-8B-GGUF',
    file: 'Qwen3-Embedding-8B-Q4_K_M.gguf',
    format: 'gguf',
    downloadBytes: 4_676_804_928,
    sha256: '3fcd3febec8b3fd64435204db75bf0dd73b91e8d0661e0331acfe7e7c3120b85',
    minRamGb: 32,
    needsGpu: true,
    activeWeights: 6.9e9,
  },
];

/** Weakest first. */
export const CHAT_MODELS: readonly CatalogueEntry[] = [
  {
    name: 'qwen3-4b',
    title: 'Qwen3 4B',
    note: 'Chats and uses tools on most laptops.',
    repo: 'Qwen/Qwen3-4B-GGUF',
    file: 'Qwen3-4B-Q4_K_M.gguf',
    format: 'gguf',
    downloadBytes: 2.5e9,
    minRamGb: 8,
    needsGpu: false,
    activeWeights: 3.6e9,
  },
  {
    name: 'qwen3-8b',
    title: 'Qwen3 8B',
    note: 'Better answers, at half the speed.',
    repo: 'Qwen/Qwen3-8B-GGUF',
    file: 'Qwen3-8B-Q4_K_M.gguf',
    format: 'gguf',
    downloadBytes: 5e9,
    minRamGb: 16,
    needsGpu: false,
    activeWeights: 6.9e9,
  },
];
