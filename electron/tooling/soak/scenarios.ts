import { deepStrictEqual, ok } from 'node:assert';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { STAGES } from '#shared/api/dream.ts';
import { DAY } from '#shared/time.ts';
import { pastConversation } from '../../testing/builders.ts';
import { filesHolding } from '../../testing/fixtures/bytes.ts';
import { queued, replacing } from '../../testing/proposals.ts';
import { sqlOn } from '../../testing/sql.ts';
import { FACTS, LATE_COFFEES, LESSON, settle, type Soaked } from './engine.ts';
import { migration } from './migration.ts';
import { expectNoRows, onEngine, type Scenario } from './scenario.ts';

const QUESTIONS = 4;
const IMPORTED = 600;
const TURNS = 8;
const SWAPS = 8;

const times = (count: number): number[] => Array.from({ length: count }, (_, index) => index);
const textsOf = ({ ctx }: Soaked, clause: string): string[] =>
  sqlOn(ctx).column<string>(`SELECT text FROM memory_block WHERE ${clause} ORDER BY text`);

function talk({ ctx }: Soaked): void {
  for (const fact of FACTS)
    pastConversation(ctx, [fact, ...times(TURNS - 1).map((turn) => `Turn ${turn} is about pottery.`)]);
}

const chat = onEngine({
  async work({ call }, ack) {
    const { id: threadId } = await call('conversations.create', {});
    for (const text of times(QUESTIONS).map((number) => `Question ${number}`)) {
      const { messageId } = await call('chat.send', { text, threadId });
      ack(text);
      await call('chat.answer', { messageId });
    }
  },
  verify(engine, acks) {
    const asked = textsOf(engine, `role = 'user'`);
    deepStrictEqual(asked.slice(0, acks.length), acks);
    deepStrictEqual(
      textsOf(engine, `role = 'assistant'`),
      asked.map(() => 'An answer.'),
    );
    deepStrictEqual(
      textsOf(engine, `type = 'observation'`),
      asked.map((text) => `They asked ${text}`),
    );
  },
});

const historyIn = ({ home }: Soaked): { paths: string[] } => ({ paths: [join(home, 'history.jsonl')] });

const importing = onEngine({
  prepare(engine) {
    const lines = times(IMPORTED).map((n) => ({
      conversation: `chat-${Math.floor(n / 20)}`,
      role: 'user',
      content: `Entry ${n}`,
    }));
    writeFileSync(join(engine.home, 'history.jsonl'), lines.map((line) => JSON.stringify(line)).join('\n'));
  },
  async work(engine, ack) {
    await engine.call('imports.run', historyIn(engine));
    ack('imported');
  },
  async verify(engine, acks) {
    const begun = (await engine.call('imports.list', {})).imports.length > 0;
    const { messages } = await engine.call('imports.run', historyIn(engine));
    if (begun || acks.length > 0) deepStrictEqual(messages, 0, 'the import did not resume by itself');
    deepStrictEqual(
      textsOf(engine, `level = 'message'`),
      times(IMPORTED)
        .map((n) => `Entry ${n}`)
        .sort(),
    );
  },
});

const consolidation = onEngine({
  prepare: talk,
  work: ({ call }) => call('consolidation.run', {}),
  async verify(engine) {
    deepStrictEqual((await engine.call('consolidation.run', {})).pending, 0);
    const { proposals } = await engine.call('proposals.list', {});
    deepStrictEqual(proposals.map(({ text }) => text).sort(), FACTS.toSorted());
    deepStrictEqual(textsOf(engine, `level = 'episode'`).length, FACTS.length * (TURNS - 1));
  },
});

const dreams = onEngine({
  prepare({ ctx }) {
    ctx.settings.set({ capture: 'manual' });
    const said = [...LATE_COFFEES, ...FACTS];
    said.forEach((text, days) => pastConversation(ctx, [text], { createdAt: ctx.clock.now() - (days + 1) * 3 * DAY }));
  },
  work: ({ call }) => call('dream.run', {}),
  async verify({ call }) {
    if ((await call('dream.stats', {})).dreams.length === 0) await call('dream.run', {});
    deepStrictEqual((await call('dream.stats', {})).dreams.length, 1);
    deepStrictEqual(
      (await call('dream.replay', {})).stages.map(({ stage }) => stage),
      [...STAGES],
    );
    const { proposals } = await call('proposals.list', {});
    deepStrictEqual(
      proposals.flatMap(({ kind, text }) => (kind === 'create' ? text : [])),
      [LESSON],
    );
  },
});

const verdicts = onEngine({
  async prepare({ call, ctx }) {
    for (const shelf of times(SWAPS)) {
      const { id } = await call('memory.remember', { text: `Shelf ${shelf} holds olives` });
      queued(ctx, replacing(id, `Shelf ${shelf} holds capers`));
    }
  },
  async work({ call }, ack) {
    for (const id of await call('proposals.ids', {})) {
      await call('proposals.approve', { id });
      await call('proposals.undo', { id });
      await call('proposals.approve', { id });
      ack(id);
    }
  },
  async verify(engine, acks) {
    const pending = await engine.call('proposals.ids', {});
    ok(
      acks.every((id) => !pending.includes(id)),
      'an acknowledged verdict was lost',
    );
    const believed = textsOf(engine, `tier = 'ltm' AND status = 'active'`);
    deepStrictEqual(
      believed.map((text) => text.split(' ')[1]),
      times(SWAPS).map(String),
      'a shelf holds both or neither',
    );
    deepStrictEqual(believed.filter((text) => text.endsWith('olives')).length, pending.length);
  },
});

const reindexing = onEngine({
  prepare: ({ ctx }) =>
    void pastConversation(
      ctx,
      times(150).map((n) => `Entry ${n}`),
    ),
  work: ({ call }) => call('recall.reindex', {}),
  async verify(engine) {
    deepStrictEqual((await engine.call('recall.embedBacklog', {})).unembedded, 0);
    expectNoRows(engine, 'doubled vectors', 'SELECT seq FROM block_vector GROUP BY seq HAVING count(*) > 1');
    deepStrictEqual((await engine.call('recall.search', { cue: 'Entry 77' })).hits[0]?.preview, 'Entry 77');
  },
});

const forgetting = onEngine({
  async prepare(engine) {
    talk(engine);
    await engine.call('consolidation.run', {});
    await settle(engine);
  },
  async work({ call }, ack) {
    await call('forget.apply', { target: { kind: 'phrase', text: 'kayak' } });
    ack('forgotten');
  },
  async verify(engine, acks) {
    const kept = textsOf(engine, `level = 'message'`).length === FACTS.length * TURNS;
    ok(!kept || acks.length === 0, 'an acknowledged forgetting was undone');
    deepStrictEqual((await engine.call('proposals.ids', {})).length, FACTS.length - (kept ? 0 : 1));
    await engine.call('forget.apply', { target: { kind: 'phrase', text: 'kayak' } });
    deepStrictEqual(filesHolding(engine.home, 'kayak'), []);
  },
});

export const SCENARIOS: Record<string, Scenario> = {
  chat,
  import: importing,
  consolidation,
  dreams,
  verdicts,
  reindexing,
  migration,
  forgetting,
};
