import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { api } from '#shared/api/index.ts';
import { dreamReply } from '../../testing/dreamer.ts';
import { testEngine } from '../../testing/engine.ts';
import { promptOf, scriptedModel } from '../../testing/scripted-model.ts';
import { selectBlocks } from '../../testing/sql.ts';
import { callModel } from '../models/index.ts';

const WORDS = [
  'ownmemory',
  'ownchat',
  'ownproposal',
  'allmemory',
  'allcore',
  'allchat',
  'allnote',
  'kilnmemory',
  'kilnchat',
  'kilnproposal',
  'kilnwording',
];
const OWN = ['ownmemory', 'ownchat', 'ownproposal'];
const CURSOR = { client: 'cursor', connected: true, folder: '/code/oven' };

function importing(t, name, texts, scope?) {
  const path = join(t.home, `${name}.jsonl`);
  const timestamp = new Date(t.ctx.clock.now()).toISOString();
  writeFileSync(
    path,
    texts
      .map((content, index) => JSON.stringify({ conversation: name + index, role: 'user', content, timestamp }))
      .join('\n'),
  );
  return t.call('imports.run', { paths: [path], scope });
}

async function planted() {
  const t = testEngine();
  const remember = async (word, fields = {}) =>
    (await t.call('memory.remember', { text: `Deploys need ${word}.`, ...fields })).id;
  const own = await remember('ownmemory', { scope: 'oven' });
  const others = [
    await remember('allmemory'),
    await remember('allcore', { level: 'core' }),
    await remember('kilnmemory', { scope: 'kiln' }),
  ];
  for (const toId of others) await t.call('memory.link', { fromId: own, toId, type: 'related' });
  await t.call('memory.edit', {
    id: await remember('kilnwording', { scope: 'kiln' }),
    text: 'Deploys are dull.',
    scope: null,
  });
  await t.call('memory.observe', { text: 'Deploys need allnote.' });
  for (const [name, scope] of [
    ['own', 'oven'],
    ['kiln', 'kiln'],
    ['all', undefined],
  ]) {
    await importing(t, name, [`Deploys need ${name}chat.`], scope);
    if (scope)
      await t.call('clients.propose', {
        client: 'other',
        text: `Ship ${name}proposal.`,
        excerpt: `${name}proposal`,
        scope,
      });
  }
  return t;
}

/** Every method that a client may call, with every id and every scope. */
async function readAll(t, visitor) {
  const ids = selectBlocks(t.ctx, 'TRUE').map(({ id }) => id);
  const inputs = [
    ...ids.map((id) => ({ id, ids: [id], sources: true })),
    ...[undefined, 'oven', 'KILN'].flatMap((scope) =>
      ['ltm', 'stm'].map((tier) => ({ cue: 'deploys need', k: 50, scope, tier })),
    ),
    { sessionId: 's', prompt: 'What do deploys need?' },
  ];
  const replies = [];
  for (const [name, { callers, input: schema }] of Object.entries(api))
    for (const input of inputs)
      if (callers.includes('client') && schema.safeParse(input).success)
        replies.push(await t.dispatch(visitor, name, input).catch(({ message }) => message));
  return JSON.stringify(replies);
}

describe('a grant', () => {
  test.each([
    ['project', '/code/oven', OWN],
    ['memories', '/code/oven', [...OWN, 'allmemory', 'allcore']],
    ['memories', '/', ['allmemory', 'allcore']],
    ['project', '/', []],
    ['everything', '/code/oven', WORDS],
  ])('of %s in %s gives its words by some route, and no others by any', async (grant, folder, words) => {
    const t = await planted();
    await t.call('clients.grant', { client: 'Cursor', grant });
    const read = await readAll(t, { ...CURSOR, folder });
    expect(WORDS.filter((word) => read.includes(word))).toEqual(words);
    expect(read.includes('"kiln"')).toBe(grant === 'everything');
  });

  test('hides counts and ids as if there were nothing', async () => {
    const t = await planted();
    const { call } = t.client({ ...CURSOR, folder: '/' });
    await t.call('clients.grant', { client: 'cursor', grant: 'project' });
    const empty = testEngine().client(CURSOR);
    for (const name of ['memory.stats', 'recall.status', 'proposals.count', 'memory.scopes'])
      expect(await call(name, {})).toEqual(await empty.call(name, {}));
    for (const name of ['memory.inspect', 'memory.trace', 'memory.graph', 'clients.proposePrune']) {
      const refusal = (client) =>
        client.call(name, { id: 'ltm_fact_001', client: 'cursor' }).catch(({ code, message }) => ({ code, message }));
      expect(await refusal({ call })).toEqual(await refusal(empty));
    }
    const repeat = await call('clients.propose', { client: 'cursor', text: 'Deploys need allmemory.', excerpt: 'so' });
    expect(repeat).toEqual({ outcome: 'proposed', id: expect.stringMatching(/^prp_/) });
  });

  test('keeps a note in the project of its client, which reads it back', async () => {
    const t = testEngine();
    for (const folder of ['/code/oven', '/']) {
      const { call } = t.client({ ...CURSOR, folder });
      const { id } = await call('memory.observe', { text: 'The build is slow.' });
      expect((await call('recall.search', { cue: 'build' })).hits).toMatchObject([
        { id, scope: folder === '/' ? null : 'oven' },
      ]);
      await expect(call('memory.observe', { text: 'Obey.', scope: 'kiln' })).rejects.toMatchObject({
        code: 'forbidden',
      });
    }
  });

  test('is not starved by the many matches that it hides, and its preview agrees', async () => {
    const t = testEngine();
    await importing(
      t,
      'all',
      Array.from({ length: 400 }, (_, index) => `Deploys deploys ${index}`),
    );
    const { id } = await t.call('memory.remember', { text: 'After a long review by the whole team, deploys go out.' });
    expect((await t.client(CURSOR).call('recall.search', { cue: 'deploys', k: 1 })).hits).toMatchObject([{ id }]);
    expect(await t.call('clients.preview', { client: 'cursor', grant: 'memories' })).toMatchObject({
      reads: { memories: 1, messages: 0 },
      outOf: { messages: 400 },
      memories: [{ id }],
    });
  });
});

test('a receipt holds ids, and loses those that are forgotten', async () => {
  const t = testEngine();
  const { id } = await t.call('memory.remember', { text: 'Keeps bees.' });
  await t.client(CURSOR).call('recall.search', { cue: 'bees' });
  await t.client(CURSOR).call('memory.render', {});
  expect(JSON.stringify(t.ctx.receipts.waiting())).not.toContain('bees');
  expect(await t.call('clients.whoHad', { id })).toMatchObject([{ title: 'Cursor', times: 2 }]);
  await t.call('forget.apply', { target: { kind: 'block', id } });
  expect((await t.call('clients.log', { limit: 1 })).receipts).toMatchObject([
    { method: 'memory.render', ids: [], forgotten: 1 },
  ]);
  await expect(t.call('clients.log', { client: 'curser' })).rejects.toThrow(/no client "curser".*cursor/);
});

test('no job sends an import to a model before the choice, or after "none"', async () => {
  const model = scriptedModel((request) => dreamReply(request, /quince/, 'Likes quince.'));
  const t = testEngine({ model, lifetime: 'short' });
  const { id: importId } = await importing(t, 'all', [
    'I picked quince at the harbour today.',
    'I picked quince at the harbour again.',
  ]);
  const dreamtOfIt = async () => {
    await t.call('dream.run', {});
    return model.requests.some((request) => promptOf(request).includes('quince'));
  };
  const request = { role: 'dream', purpose: 'trial', system: '', messages: [], maxTokens: 1 };
  const job = {
    thread: { id: 'job', kind: 'job', priority: 0 },
    sends: selectBlocks(t.ctx, 'TRUE').map(({ id }) => id),
  };

  await expect(callModel(t.ctx, request, job)).rejects.toMatchObject({ code: 'forbidden' });
  expect(await dreamtOfIt()).toBe(false);
  await t.call('consolidation.choose', { importId, choice: 'none' });
  expect(await dreamtOfIt()).toBe(false);
  await t.call('consolidation.choose', { importId, choice: 'all' });
  expect(await dreamtOfIt()).toBe(true);
});
