import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { z } from 'zod';
import type { Embedder } from '../../engine/ports/embedder.ts';
import type { Rig } from '../../testing/rig.ts';

const Question = z.object({ cue: z.string(), kind: z.string().default('all'), evidence: z.array(z.string()).min(1) });
export type Question = z.infer<typeof Question>;

export interface History {
  name: string;
  file: string;
  questions: Question[];
}

/** A folder with `history.jsonl` and `questions.jsonl`, or a folder of such folders. */
export function readHistories(folder: string): History[] {
  const inside = existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  return [folder, ...inside.sort()]
    .filter((path) => existsSync(join(path, 'history.jsonl')) && existsSync(join(path, 'questions.jsonl')))
    .map((path) => ({
      name: basename(path),
      file: join(path, 'history.jsonl'),
      questions: readFileSync(join(path, 'questions.jsonl'), 'utf8')
        .split('\n')
        .filter((line) => line.trim() !== '')
        .map((line) => Question.parse(JSON.parse(line))),
    }));
}

export async function importHistory(rig: Rig, { file }: History): Promise<void> {
  await rig.call('imports.run', { paths: [file] });
  await rig.call('recall.embedBacklog', {});
}

/** Each cue is asked many times over, and each message is in two stores. */
export function remembering(embedder: Embedder): Embedder {
  const queries = new Map<string, Float32Array>();
  const documents = new Map<string, Float32Array[]>();
  return {
    ...embedder,
    async embedQuery(text) {
      const vector = queries.get(text) ?? (await embedder.embedQuery(text));
      queries.set(text, vector);
      return vector;
    },
    async embedDocuments(texts, signal) {
      const unseen = texts.filter((text) => !documents.has(text));
      (await embedder.embedDocuments(unseen, signal)).forEach((vectors, index) =>
        documents.set(unseen[index] ?? '', vectors),
      );
      return texts.map((text) => documents.get(text) ?? []);
    },
  };
}
