import { existsSync, renameSync, rmSync } from 'node:fs';
import Sqlite from 'better-sqlite3';
import { load } from 'sqlite-vec';
import type { Context } from '../../../engine/kernel/index.ts';
import { STOP_WORDS } from '../../../engine/text/vocabulary.ts';
import { sqlOn } from '../../../testing/sql.ts';
import { DIMENSIONS, vectorFor } from '../stores/index.ts';

const CANDIDATES = 50;
const FUSION_K = 60;

function build(ctx: Context, file: string): void {
  const unfinished = `${file}.unfinished`;
  rmSync(unfinished, { force: true });
  const db = new Sqlite(unfinished);
  load(db);
  db.exec(`PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE VIRTUAL TABLE vectors USING vec0 (vector float[${DIMENSIONS}]);
    CREATE VIRTUAL TABLE words USING fts5 (text, tokenize = porter)`);
  const blocks = sqlOn(ctx).db.prepare<[], { seq: number; text: string }>('SELECT seq, text FROM memory_block');
  const addVector = db.prepare('INSERT INTO vectors (rowid, vector) VALUES (?, ?)');
  const addWords = db.prepare('INSERT INTO words (rowid, text) VALUES (?, ?)');
  db.transaction(() => {
    for (const { seq, text } of blocks.iterate()) addVector.run(BigInt(seq), vectorFor(text));
    for (const { seq, text } of blocks.iterate()) addWords.run(seq, text);
  })();
  db.close();
  renameSync(unfinished, file);
}

/** The usual way: a scan of float vectors and FTS5's BM25, joined by reciprocal rank. */
export function openTextbook(ctx: Context, file: string): (cue: string, vector: Float32Array) => number[] {
  if (!existsSync(file)) build(ctx, file);
  const db = new Sqlite(file, { readonly: true });
  load(db);
  const nearest = db
    .prepare<[Float32Array], number>(`SELECT rowid FROM vectors WHERE vector MATCH ? AND k = ${CANDIDATES}`)
    .pluck();
  const matching = db
    .prepare<[string], number>(`SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT ${CANDIDATES}`)
    .pluck();
  return (cue, vector) => {
    const words = (cue.toLowerCase().match(/\w+/g) ?? []).filter((word) => !STOP_WORDS.has(word));
    const scores = new Map<number, number>();
    for (const seqs of [nearest.all(vector), matching.all(words.map((word) => `"${word}"`).join(' OR '))])
      seqs.forEach((seq, place) => scores.set(seq, (scores.get(seq) ?? 0) + 1 / (FUSION_K + place)));
    return [...scores]
      .sort((a, b) => b[1] - a[1])
      .slice(0, 10)
      .map(([seq]) => seq);
  };
}
