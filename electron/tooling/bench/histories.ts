import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { z } from 'zod';
import { LIGHT, type ModelSource, MULTILINGUAL } from '../../adapters/hub/index.ts';
import type { Embedder } from '../../engine/ports/embedder.ts';
import { embedderFrom } from '../../testing/models.ts';
import { openRig, type Rig } from '../../testing/rig.ts';
import { remembering } from './vector-cache.ts';

const Question = z.object({ cue: z.string(), kind: z.string().default('all'), evidence: z.array(z.string()).min(1) });
export type Question = z.infer<typeof Question>;

export interface History {
  name: string;
  file: string;
  questions: Question[];
}

export const Message = z.object({ id: z.string().optional(), content: z.string() });

export function linesOf<Line>(file: string, schema: z.ZodType<Line>): Line[] {
  const lines = readFileSync(file, 'utf8').split('\n');
  return lines.filter((line) => line.trim() !== '').map((line) => schema.parse(JSON.parse(line)));
}

/** A folder with `history.jsonl` and `questions.jsonl`, or a folder of such folders. */
export function readHistories(folder: string): History[] {
  const inside = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  return [folder, ...inside.sort()]
    .filter((path) => existsSync(join(path, 'history.jsonl')) && existsSync(join(path, 'questions.jsonl')))
    .map((path) => ({
      name: basename(path),
      file: join(path, 'history.jsonl'),
      questions: linesOf(join(path, 'questions.jsonl'), Question),
    }));
}

export async function importHistory(rig: Rig, { file }: History): Promise<void> {
  await rig.call('imports.run', { paths: [file] });
  await rig.call('recall.embedBacklog', {});
}

/** Runs on a new store, which is removed afterwards. */
export async function withStore<Result>(
  embedder: Embedder | undefined,
  work: (rig: Rig) => Promise<Result>,
): Promise<Result> {
  const rig = openRig({ embedder, lifetime: 'short' });
  try {
    return await work(rig);
  } finally {
    await rig.close();
    rmSync(rig.home, { recursive: true });
  }
}

/** The histories of each folder that a script was given. npm runs it in the package's folder, wherever it was called. */
export function setsIn(folders: readonly string[], usage: string): { name: string; histories: History[] }[] {
  const sets = folders
    .map((folder) => resolve(process.env.INIT_CWD ?? '.', folder))
    .map((path) => ({ name: basename(path), histories: readHistories(path) }));
  if (sets.length > 0 && sets.every(({ histories }) => histories.length > 0)) return sets;
  console.error(`Usage: ${usage}\nA FOLDER, or each folder in it, holds history.jsonl and questions.jsonl.`);
  return process.exit(2);
}

const E5: ModelSource & { name: string } = {
  name: 'e5-small-v2',
  repo: 'intfloat/e5-small-v2',
  file: 'e5-small-v2-Q8_0.gguf',
  format: 'safetensors',
  downloadBytes: 133_466_304,
};

/** A small model, by name. E5 gives unrelated texts a cosine of 0.72, so it shows a threshold that is not calibrated. */
export async function benchEmbedder(name: string): Promise<Embedder & { close(): Promise<void> }> {
  const models = [LIGHT, MULTILINGUAL, E5];
  const source = models.find((model) => model.name === name);
  if (!source) throw new RangeError(`The model must be one of ${models.map((model) => model.name).join(', ')}.`);
  const model = await embedderFrom(source);
  return { ...remembering(model), close: () => model.close() };
}
