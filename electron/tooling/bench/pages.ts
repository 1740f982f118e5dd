import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { seededRandom } from '../../engine/kernel/index.ts';
import { createByVerdict } from '../../engine/memory/index.ts';
import { table } from '../../hosts/cli/terminal.ts';
import { pastConversation } from '../../testing/builders.ts';
import { openRig, type Rig } from '../../testing/rig.ts';
import { against, median, timeOf } from './report.ts';
import { VERDICT } from './stores/fill.ts';
import { cuesFor, largeStore, madeUpEmbedder } from './stores/index.ts';
import { pickTopic, sentence, zipf } from './stores/language.ts';

const BLOCKS = 100_000;
const NAMED = { people: 300, conversations: 500, turns: 10, memoriesEach: 2 } as const;
const TIMES_A_SEARCH = 5;
const RUNS = 7;

/** The made-up language has no names, so the store gains talk of some people, a few of them far more than the rest. */
function addPeople({ ctx }: Rig): void {
  const random = seededRandom(1);
  const letters = (number: number): string =>
    number.toString(20).replace(/\d/g, (digit) => 'klmnoprtuv'.charAt(Number(digit)));
  const person = (): string => `Qu${letters(400 + zipf(random, NAMED.people, 2))}o`;
  const line = (): string => `${sentence(random, pickTopic(random), 8)} with ${person()} and my friend ${person()}.`;
  ctx.store.transaction(() => {
    for (let made = 0; made < NAMED.conversations; made++) {
      pastConversation(
        ctx,
        Array.from({ length: NAMED.turns }, () => ({ role: 'user', text: line() })),
      );
      for (let count = 0; count < NAMED.memoriesEach; count++)
        createByVerdict(ctx, VERDICT, { level: 'knowledge', type: 'fact', text: line() });
    }
  });
}

async function medianOf(works: readonly (() => unknown)[]): Promise<number> {
  const times: number[] = [];
  for (const work of works) times.push(await timeOf(work));
  return median(times);
}

const repeated = (work: () => unknown): Promise<number> => medianOf(Array.from({ length: RUNS }, () => work));

async function report(rig: Rig): Promise<void> {
  addPeople(rig);
  await rig.call('recall.embedBacklog', {});
  const reading = await timeOf(() => rig.call('pages.catchUp', {}));
  const search = await medianOf(cuesFor(rig.ctx, 100).map((cue) => () => rig.call('recall.search', { cue })));
  const { pages, total } = await rig.call('pages.list', { limit: 2000 });
  const opening = (id: string) => () => rig.call('pages.show', { page: id });
  const usual = await medianOf(pages.map(({ id }) => opening(id)));
  let slowest = 0;
  for (const { id } of pages.slice(0, 5)) slowest = Math.max(slowest, await repeated(opening(id)));
  const beside = (ms: number): string =>
    `${(ms / search).toFixed(1)} times a search ${against(`${TIMES_A_SEARCH} at most`, ms <= search * TIMES_A_SEARCH)}`;
  const rows: [string, number, string?][] = [
    ['reading the whole store for names', reading],
    ['a search', search],
    ['opening a page, the median', usual, beside(usual)],
    [`the slowest of the largest (up to ${pages[0]?.memories ?? 0} memories)`, slowest, beside(slowest)],
    ['the list', await repeated(() => rig.call('pages.list', {}))],
    ['the map', await repeated(() => rig.call('pages.map', {}))],
  ];
  console.log(`${total} pages on ${BLOCKS.toLocaleString('en')} blocks`);
  console.log(table(rows.map(([name, ms, verdict = '']) => [`  ${name}`, `${ms.toFixed(1)} ms`, verdict])));
}

const home = mkdtempSync(join(tmpdir(), 'reverie-pages-'));
cpSync(await largeStore(BLOCKS), home, { recursive: true });
const rig = openRig({ home, lifetime: 'short', embedder: madeUpEmbedder });
try {
  await report(rig);
} finally {
  await rig.close();
  rmSync(home, { recursive: true });
}
