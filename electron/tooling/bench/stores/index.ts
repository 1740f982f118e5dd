import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Context, seededRandom } from '../../../engine/kernel/index.ts';
import type { Embedder } from '../../../engine/ports/embedder.ts';
import { openRig } from '../../../testing/rig.ts';
import { sqlOn } from '../../../testing/sql.ts';
import { fillStore } from './fill.ts';
import { contentWords } from './language.ts';

export { fillStore, PROJECTS } from './fill.ts';
export { DIMENSIONS, madeUpEmbedder, vectorFor } from './language.ts';

const OPENINGS = ['What was the', 'When did I', 'What did you say about the', 'How is my', 'Last month, why was the'];

function storesFolder(): string {
  return process.env.REVERIE_BENCH_STORES ?? join(tmpdir(), 'reverie-bench-stores');
}

/** The data folder of a filled store, which is built once and kept. Delete the folder to have it built again. */
export async function largeStore(blocks: number, model?: Embedder): Promise<string> {
  const home = join(storesFolder(), model ? `${blocks}-${model.fingerprint}` : String(blocks));
  if (existsSync(home)) return home;
  console.error(`Building a store of ${blocks.toLocaleString('en')} blocks in ${home}`);
  const unfinished = `${home}.unfinished`;
  rmSync(unfinished, { recursive: true, force: true });
  mkdirSync(unfinished, { recursive: true });
  const rig = openRig({ home: unfinished, lifetime: 'short' });
  sqlOn(rig.ctx).db.pragma('cache_size = -400000');
  // Or a later run, whose rig has this one's seed, would make the same ids again.
  fillStore({ ...rig.ctx, random: seededRandom(blocks + 1) }, blocks, { model });
  await rig.close();
  renameSync(unfinished, home);
  return home;
}

/** Questions about messages of a filled store, each with three to six of its words, common and rare alike. */
export function cuesFor(ctx: Context, count: number, seed = 1): string[] {
  const random = seededRandom(seed);
  const last = sqlOn(ctx).number('SELECT max(seq) FROM memory_block');
  return Array.from({ length: count }, (_, index) => {
    const [text = ''] = sqlOn(ctx).column<string>(
      'SELECT text FROM memory_block WHERE seq >= ? AND octet_length(text) > 80 LIMIT 1',
      Math.floor(random() * last * 0.99),
    );
    const words = contentWords(text).slice(0, 3 + Math.floor(random() * 4));
    return `${OPENINGS[index % OPENINGS.length] ?? ''} ${words.join(' ')}?`;
  });
}
