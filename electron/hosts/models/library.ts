import { existsSync, statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import type { ModelKind } from '#shared/api/models.ts';
import { ReverieError } from '#shared/errors.ts';
import { CHAT_MODELS, EMBEDDING_MODELS, type CatalogueEntry } from '../../adapters/hub/index.ts';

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

/** Opens the chosen model, and gives the same one back for as long as neither the choice nor its file changes. */
export function currentModel<Model>(
  kind: ModelKind,
  folder: string,
  open: (name: string, path: string) => Model,
): (choice: string) => Model | ReverieError {
  let last: { version: string; model: Model } | undefined;
  return (choice) => {
    try {
      const { name, path, entry } = locateModel(kind, choice, folder);
      if (!existsSync(path)) return missing(kind, entry ? name : path);
      const { size, mtimeMs } = statSync(path);
      const version = `${name} ${path} ${size} ${mtimeMs}`;
      if (last?.version !== version) last = { version, model: open(name, path) };
      return last.model;
    } catch (error) {
      if (error instanceof ReverieError) return error;
      throw error;
    }
  };
}

function missing(kind: ModelKind, model: string): ReverieError {
  const how = `in Settings or with "reverie memory init${kind === 'chat' ? ' --chat' : ''}"`;
  return new ReverieError('no-model', `The ${kind} model ${model} is not on this machine. Get it, or another, ${how}.`);
}
