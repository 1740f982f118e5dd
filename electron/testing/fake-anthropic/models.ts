export interface FakeModel {
  id: string;
  name: string;
  contextTokens: number;
  outputTokens: number;
  leastCachedTokens: number;
  /** Thinks unless told not to, and takes an effort. */
  adaptive: boolean;
  /** The values of `thinking.type` that it accepts. */
  thinking: string[];
  forcedTool: boolean;
}

const CURRENT = {
  contextTokens: 1_000_000,
  outputTokens: 128_000,
  leastCachedTokens: 512,
  adaptive: true,
  thinking: ['adaptive'],
  forcedTool: false,
};

// Kept apart from the adapter's catalogue, so that a mistake there is refused here.
export const MODELS: FakeModel[] = [
  { ...CURRENT, id: 'claude-fable-5-2', name: 'Claude Fable 5.2' },
  { ...CURRENT, id: 'claude-opus-5-6', name: 'Claude Opus 5.6' },
  { ...CURRENT, id: 'claude-sonnet-5-6', name: 'Claude Sonnet 5.6' },
  {
    ...CURRENT,
    id: 'claude-haiku-5-5',
    name: 'Claude Haiku 5.5',
    thinking: ['adaptive', 'disabled'],
    forcedTool: true,
  },
  { ...CURRENT, id: 'claude-opus-5-5', name: 'Claude Opus 5.5' },
  { ...CURRENT, id: 'claude-sonnet-5-5', name: 'Claude Sonnet 5.5', thinking: ['adaptive', 'between_tools'] },
  {
    id: 'claude-haiku-4-5',
    name: 'Claude Haiku 4.5',
    contextTokens: 200_000,
    outputTokens: 64_000,
    leastCachedTokens: 4096,
    adaptive: false,
    thinking: ['disabled'],
    forcedTool: true,
  },
];

/** A local server answers to any name. */
export function localModel(id: string): FakeModel {
  return { ...CURRENT, id, name: id, adaptive: false, thinking: ['adaptive', 'disabled'], leastCachedTokens: Infinity };
}

export function modelList(models: FakeModel[]): object {
  return {
    data: models.map((model) => ({
      type: 'model',
      id: model.id,
      display_name: model.name,
      lifecycle: 'active',
      max_input_tokens: model.contextTokens,
      max_tokens: model.outputTokens,
      capabilities: null,
    })),
    has_more: false,
    first_id: models[0]?.id,
    last_id: models.at(-1)?.id,
  };
}
