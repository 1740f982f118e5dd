import { existsSync, statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import type { ModelKind } from '#shared/api/models.ts';
import { fromFailure, hasCode, ReverieError, toFailure, type Failure } from '#shared/errors.ts';
import {
  CHAT_MODELS,
  EMBEDDING_MODELS,
  inspectGguf,
  type CatalogueEntry,
  type GgufFile,
} from '../../adapters/hub/index.ts';
import type { Embedder } from '../../engine/ports/embedder.ts';

export const CATALOGUES = { embedding: EMBEDDING_MODELS, chat: CHAT_MODELS } as const;

interface Located {
  name: string;
  path: string;
  /** Absent for a file of the user's own. */
  entry?: CatalogueEntry;
}

/** What a model setting stands for: a name from the catalogue, or a GGUF file, by default in the models folder. */
export function locateModel(kind: ModelKind, choice: string, folder: string): Located {
  const entry = CATALOGUES[kind].find(({ name }) => name === choice.toLowerCase());
  if (entry) return { name: entry.name, path: join(folder, entry.file), entry };
  if (isAbsolute(choice)) return { name: basename(choice), path: choice };
  if (/\.gguf$/i.test(choice)) return { name: basename(choice), path: join(folder, choice) };
  const names = CATALOGUES[kind].map(({ name }) => name).join(', ');
  throw new ReverieError('invalid-input', `There is no ${kind} model "${choice}". Choose ${names} or a .gguf file.`);
}

interface ChosenModel<Model> {
  /** The model, or why there is none. While a new file's header is being read, that is the reason. */
  now: (choice: string) => Model | ReverieError;
  /** Resolves once `now` has its lasting answer. */
  ready(choice: string | null): Promise<void>;
}

interface Opening<Model> {
  version?: string;
  model: Model | ReverieError;
  done?: Promise<void>;
}

/** Opens a chosen model once, and again when its file changes. */
export function chosenModel<Model>(
  kind: ModelKind,
  folder: string,
  open: (name: string, file: GgufFile) => Model,
  onOpened: () => void,
): ChosenModel<Model> {
  const openings = new Map<string, Opening<Model>>();

  function start(name: string, path: string, version: string): Opening<Model> {
    const opening: Opening<Model> = {
      version,
      model: new ReverieError('unavailable', `The ${kind} model ${name} is being opened. Try again in a moment.`),
      done: inspectGguf(path, folder)
        .then((file) => open(name, file))
        .catch((error: unknown) => fromFailure(toFailure(error)))
        .then((model) => {
          opening.model = model;
          onOpened();
        }),
    };
    return opening;
  }

  function openingOf(choice: string): Opening<Model> {
    try {
      const { name, path, entry } = locateModel(kind, choice, folder);
      if (!existsSync(path)) return { model: missing(kind, entry ? name : path) };
      const { size, mtimeMs, mode } = statSync(path);
      const version = `${size} ${mtimeMs} ${mode}`;
      const known = openings.get(choice);
      const opening = known?.version === version ? known : start(name, path, version);
      openings.set(choice, opening);
      return opening;
    } catch (error) {
      if (error instanceof ReverieError) return { model: error };
      throw error;
    }
  }

  return {
    now: (choice) => openingOf(choice).model,
    async ready(choice) {
      if (choice !== null) await openingOf(choice).done;
    },
  };
}

function missing(kind: ModelKind, model: string): ReverieError {
  const how = `in Settings or with "reverie memory init${kind === 'chat' ? ' --chat' : ''}"`;
  return new ReverieError('no-model', `The ${kind} model ${model} is not on this machine. Get it, or another, ${how}.`);
}

interface WatchedEmbedder extends Embedder {
  /** Why the latest call failed; null if it worked. Some damage shows only when the model is loaded. */
  problem(): Failure | null;
}

export function watchEmbedder(embedder: Embedder, onChange: (problem: Failure | null) => void): WatchedEmbedder {
  let problem: Failure | null = null;
  function note(latest: Failure | null): void {
    if (latest?.code === problem?.code) return;
    problem = latest;
    onChange(problem);
  }
  async function watch<Result>(call: Promise<Result>): Promise<Result> {
    try {
      const result = await call;
      note(null);
      return result;
    } catch (error) {
      if (!hasCode(error, 'cancelled')) note(toFailure(error));
      throw error;
    }
  }
  return {
    ...embedder,
    problem: () => problem,
    embedQuery: (text) => watch(embedder.embedQuery(text)),
    embedDocuments: (texts, signal) => watch(embedder.embedDocuments(texts, signal)),
  };
}
