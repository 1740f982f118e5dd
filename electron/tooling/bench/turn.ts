// From Enter to the request leaving, beside embedding the same kind of cue and searching. `light` embeds the cue, and
// the store's vectors are made up. A busy machine lengthens the wait for the model in both, which flatters the ratio.
import { THE_USER } from '../../engine/data/index.ts';
import { recall } from '../../engine/recall/index.ts';
import { lightEmbedder } from '../../testing/models.ts';
import { openRig } from '../../testing/rig.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';
import { sqlOn } from '../../testing/sql.ts';
import { against, median, nowMs } from './report.ts';
import { cuesFor, largeStore } from './stores/index.ts';

const BLOCKS = 100_000;
const ROUNDS = { warmUp: 15, timed: 40 } as const;
const TARGET_RATIO = 2;

const model = await lightEmbedder();
/** The model has a process of its own, whose time this thread's processor clock does not count. */
let unseenMs = 0;
const embedder = {
  ...model,
  async embedQuery(text: string): Promise<Float32Array> {
    const [startedAt, seenAt] = [performance.now(), nowMs()];
    const vector = await model.embedQuery(text);
    unseenMs += performance.now() - startedAt - (nowMs() - seenAt);
    return vector;
  },
};

interface Moment {
  own: number;
  whole: number;
}
const moment = (): Moment => ({ own: nowMs(), whole: nowMs() + unseenMs });
const between = (from: Moment, to: Moment): Moment => ({ own: to.own - from.own, whole: to.whole - from.whole });

let left: (at: Moment) => void = () => undefined;
const rig = openRig({
  home: await largeStore(BLOCKS, embedder),
  embedder,
  settings: { capture: 'manual' },
  model: scriptedModel(({ purpose }) => {
    if (purpose === 'chat') left(moment());
    return 'Fine.';
  }),
});
// An earlier run's jobs have the ids that this one will make.
sqlOn(rig.ctx).run(`DELETE FROM thread WHERE kind = 'job'`);
// As the app does: each commit waits for the disk.
sqlOn(rig.ctx).db.pragma('synchronous = FULL');

async function timeSearch(cue: string): Promise<Moment> {
  const startedAt = moment();
  await recall(rig.ctx, { audience: THE_USER, cue });
  return between(startedAt, moment());
}

async function timeTurn(text: string): Promise<Moment> {
  const { promise, resolve } = Promise.withResolvers<Moment>();
  left = resolve;
  const sentAt = moment();
  const { threadId } = await rig.call('chat.send', { text, threadId: 'new' });
  const taken = between(sentAt, await promise);
  await rig.idle();
  sqlOn(rig.ctx).run('DELETE FROM thread WHERE id = ?', threadId);
  return taken;
}

// Each has cues of its own, so that neither reads pages which the other has just brought in.
const [sought = [], sent = []] = [1, 2].map((seed) => cuesFor(rig.ctx, ROUNDS.warmUp + ROUNDS.timed, seed));
const rounds = [];
for (const [index, cue] of sought.entries())
  rounds.push({ search: await timeSearch(cue), turn: await timeTurn(sent[index] ?? '') });
await rig.close();
await model.close();

const timed = rounds.slice(ROUNDS.warmUp);
const medianOf = (what: 'search' | 'turn', part: keyof Moment): number =>
  median(timed.map((round) => round[what][part]));
const [search, turn] = [medianOf('search', 'whole'), medianOf('turn', 'whole')];
console.log(`From Enter to the request leaving, with light, on ${BLOCKS.toLocaleString('en')} blocks`);
console.log(
  `  ${turn.toFixed(1)} ms, against ${search.toFixed(1)} ms to embed the cue and search: ${(turn / search).toFixed(1)} times`,
  against(`${TARGET_RATIO} at most`, turn <= TARGET_RATIO * search),
);
if (unseenMs > timed.length)
  console.log(
    `  without the wait for the model: ${medianOf('turn', 'own').toFixed(1)} ms against ${medianOf('search', 'own').toFixed(1)} ms`,
  );
