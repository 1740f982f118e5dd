import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { isNothing } from '#shared/api/forget.ts';
import { ReverieError } from '#shared/errors.ts';
import { DAY, HOUR } from '#shared/time.ts';
import { leaveInInbox } from '../../adapters/data-folder/inbox.ts';
import { pastConversation } from '../../testing/builders.ts';
import { dreamReply } from '../../testing/dreamer.ts';
import { testEngine } from '../../testing/engine.ts';
import { filesHolding } from '../../testing/fixtures/bytes.ts';
import { FIXTURE_MEMORY, fixtureFile } from '../../testing/fixtures/stores.ts';
import { scratchFolder } from '../../testing/gguf.ts';
import { fileOf, folderOf } from '../../testing/import-files.ts';
import { creating, queued } from '../../testing/proposals.ts';
import type { Rig } from '../../testing/rig.ts';
import { scriptedModel } from '../../testing/scripted-model.ts';
import { checkIndexes, selectBlocks, sqlOn } from '../../testing/sql.ts';
import { restoreOverDamaged } from '../maintenance/index.ts';

const SECRET = 'My locker word is zorvantic';
const TRACE = 'zorva';

const phrase = (text: string, wholeWords?: boolean) => ({ target: { kind: 'phrase', text, wholeWords } as const });
const textsOf = (t: Rig, clause = `level != 'episode'`) =>
  selectBlocks(t.ctx, `${clause} ORDER BY seq`).map(({ text }) => text);

async function restoredFrom(file: string) {
  const t = testEngine();
  await t.call('upkeep.restore', { file });
  expect(checkIndexes(t.ctx)).toEqual([]);
  return textsOf(t);
}

async function withTwoBackups() {
  const t = testEngine();
  const { id } = await t.call('memory.remember', { text: SECRET });
  await t.call('memory.remember', { text: 'I keep bees' });
  await t.advance(HOUR);
  await t.call('memory.remember', { text: 'I keep goats' });
  await t.advance(DAY);
  expect(filesHolding(join(t.home, 'backups'), TRACE)).toHaveLength(2);
  return { t, id };
}

const eachRestored = (t: Rig) => Promise.all(t.ctx.dataFolder.backups().map(({ file }) => restoredFrom(file)));
const THE_REST = [['I keep bees', 'I keep goats'], ['I keep bees']];

test('a phrase is matched by the one fold, through emphasis, and as whole words if asked', async () => {
  const t = testEngine();
  const said = [
    'Ed’s van',
    'It was edited',
    'see foo_ed',
    'Ask D’Arcy',
    '**Ines** _Varga_ rang',
    'أُحِبُّ القَهْوَةَ',
    '下周去京都买茶',
  ];
  pastConversation(
    t.ctx,
    said.map((text) => ({ role: 'user' as const, text })),
  );
  const found = async (text: string, wholeWords = true) =>
    Object.values((await t.call('forget.preview', phrase(text, wholeWords))).matches).map(
      ({ before, match, after }) => `${before}[${match}]${after}`,
    );
  expect(await found('ed')).toEqual(['[Ed]’s van', 'see foo_[ed]']);
  expect(await found('ed', false)).toContain('It was [ed]ited');
  expect(await found("d'arcy")).toEqual(['Ask [D’Arcy]']);
  expect(await found('Ines Varga')).toEqual(['[Ines Varga] rang']);
  expect(await found('القهوة')).toEqual(['أُحِبُّ [القَهْوَةَ]']);
  expect(await found('京都')).toEqual(['下周去[京都]买茶']);
});

function upload(t: Rig, name: string, content: string | Buffer) {
  mkdirSync(join(t.home, 'uploads', 'one'), { recursive: true });
  writeFileSync(join(t.home, 'uploads', 'one', name), content);
}

test.each<[place: string, plant: (t) => unknown]>([
  ['an upload', (t) => upload(t, 'a.json', '{"text":"z\\u00f6rvantic"}')],
  ['an upload’s name', (t) => upload(t, 'zorvantic.txt', 'Hello')],
  [
    'a name that an import skipped',
    (t) => t.call('imports.run', { paths: [folderOf({ 'a.md': 'Hello', 'zorvantic.md': '', 'zorvantic.xyz': '\0' })] }),
  ],
  [
    'a client’s name',
    async (t) => {
      const { id } = await t.call('clients.propose', { text: 'I row', excerpt: 'I row', client: 'Zorvantic' });
      await t.call('proposals.approve', { id });
    },
  ],
  ['a project’s name', (t) => t.call('conversations.create', { scope: 'zorvantic' })],
  ['a memory’s project', (t) => t.call('memory.remember', { text: 'Use tabs', scope: 'zorvantic' })],
  ['a draft', (t) => t.call('chat.saveDraft', { key: 'new', text: SECRET })],
  [
    'the hooks’ inbox',
    (t) => leaveInInbox(join(t.home, 'scratch'), { sessionId: 's', cwd: '/zorvantic', path: '/no/such', ended: true }),
  ],
  [
    'a backup',
    async (t) => {
      const { id } = await t.call('imports.run', { paths: [fileOf('a.md', SECRET)] });
      await t.advance(HOUR);
      await t.call('imports.undo', { id });
    },
  ],
])('a phrase that is only in %s is found, and removed', async (_, plant) => {
  const t = testEngine();
  await t.call('memory.remember', { text: 'I keep bees' });
  await plant(t);
  expect(isNothing(await t.call('forget.preview', phrase('zorvantic')))).toBe(false);
  await t.call('forget.apply', phrase('zorvantic'));
  expect(filesHolding(t.home, 'rvantic')).toEqual([]);
  expect(isNothing(await t.call('forget.preview', phrase('zorvantic')))).toBe(true);
  expect(textsOf(t)).toContain('I keep bees');
  expect((await t.call('imports.list', {})).imports).toBeDefined();
});

test('a transcript that waits in the inbox is taken in without the phrase', async () => {
  const t = testEngine();
  const lines = [SECRET, 'Fix the build'].map((content, n) =>
    JSON.stringify({ type: 'user', uuid: `u${n}`, sessionId: 's', cwd: '/p', message: { role: 'user', content } }),
  );
  const path = fileOf('s.jsonl', `${lines.join('\n')}\n`);
  leaveInInbox(join(t.home, 'scratch'), { sessionId: 's', cwd: '/p', path, ended: true });
  await t.call('forget.apply', phrase('zorvantic'));
  await t.advance(HOUR);
  expect([textsOf(t, `level = 'message'`), filesHolding(t.home, TRACE)]).toEqual([['Fix the build'], []]);
});

test('reasons and dreams that never saw it keep a word that they share with it', async () => {
  const t = testEngine();
  await t.call('memory.remember', { text: 'The ferry leaves from the harbour' });
  await t.call('memory.remember', { text: 'The ferry leaves at nine' });
  t.models.model = scriptedModel((request) => dreamReply(request, /ferry/, 'Likes a quiet crossing.'));
  await t.call('dream.run', {});
  t.models.model = null;
  const proposal = queued(t.ctx, creating('I row'), { reason: 'A quiet sport' });
  await t.call('proposals.reject', { id: proposal, reason: 'Too quiet' });
  const { id } = await t.call('memory.remember', { text: 'Biscuit is quiet' });
  const kept = async () =>
    JSON.stringify([await t.call('dream.replay', {}), await t.call('proposals.show', { id: proposal })]);
  const before = await kept();
  expect(before).toMatch(/quiet crossing[^]*quiet sport/);
  await t.call('forget.apply', { target: { kind: 'block', id } });
  expect(await kept()).toBe(before);
});

test('closing an incognito chat leaves no fragment of it', async () => {
  const t = testEngine({ model: scriptedModel(() => 'Quillfeather, I see. '.repeat(20)) });
  const { id: threadId } = await t.call('conversations.create', { incognito: true });
  for (let turn = 0; turn < 12; turn++) {
    await t.call('chat.ask', { text: `quillfeather ${turn} `.repeat(5 + turn * 9), threadId });
    pastConversation(t.ctx, ['An ordinary message '.repeat(turn + 1)]);
  }
  await t.call('conversations.close', { id: threadId });
  expect([filesHolding(t.home, 'quillf'), sqlOn(t.ctx).number('PRAGMA freelist_count')]).toEqual([[], 0]);
});

// Backups

test('each backup is scrubbed, and keeps the rest', async () => {
  const { t, id } = await withTwoBackups();
  await t.call('forget.apply', { target: { kind: 'block', id } });
  expect([filesHolding(t.home, TRACE), await eachRestored(t)]).toEqual([[], THE_REST]);
});

test('a format 1 backup of another store loses the phrase, and not the memory that has the same id', async () => {
  const t = testEngine();
  const file = t.ctx.dataFolder.backupFile('before-migration', t.ctx.clock.now());
  writeFileSync(file, brotliDecompressSync(readFileSync(fixtureFile(1))));
  const before = await restoredFrom(file);
  t.skip(DAY);
  const { id } = await t.call('memory.remember', { text: SECRET });
  await t.call('forget.apply', { target: { kind: 'block', id } });
  expect(await restoredFrom(file)).toEqual(before);

  expect(await t.call('forget.apply', phrase('kayak'))).toMatchObject({ onlyInBackups: 1 });
  expect(filesHolding(t.home, 'kayak')).toEqual([]);
  expect(await restoredFrom(file)).toContain(FIXTURE_MEMORY);
});

test('a damaged store keeps what can still be read, and is left alone by what it does not hold', async () => {
  const old = testEngine();
  const lines = Array.from({ length: 300 }, (_, n) => `Line ${n} ${'of filling '.repeat(20)}`);
  pastConversation(
    old.ctx,
    [...lines, SECRET].map((text) => ({ role: 'user' as const, text })),
  );
  const page = sqlOn(old.ctx).column<number>(
    `SELECT pageno FROM dbstat WHERE name = 'memory_block' AND pagetype = 'leaf'`,
  )[3];
  await old.close();
  const damaged = readFileSync(old.ctx.dataFolder.storeFile).fill(7, (page - 1) * 8192, page * 8192);
  const t = testEngine();
  const file = t.ctx.dataFolder.backupFile('damaged', t.ctx.clock.now());
  writeFileSync(file, damaged);

  await t.call('forget.apply', phrase('quillfeather'));
  expect(readFileSync(file).equals(damaged)).toBe(true);
  await t.call('forget.apply', phrase('zorvantic'));
  expect(filesHolding(t.home, TRACE)).toEqual([]);
  const kept = await restoredFrom(file);
  expect(kept).toEqual(expect.arrayContaining([lines[0], lines[299]]));
  expect(kept.length).toBeGreaterThan(270);

  writeFileSync(file, damaged.fill(7, 0, 100));
  await t.call('forget.apply', phrase('zorvantic'));
  expect(t.ctx.dataFolder.backups()).toEqual([]);
  expect(t.events).toContainEqual(expect.objectContaining({ title: 'A damaged backup was deleted' }));
});

async function forgetOnFullDisk(t: Rig, text: string) {
  const full = vi.spyOn(t.ctx.dataFolder, 'replaceBackup').mockImplementation(() => {
    throw new ReverieError('disk-full', 'There is no room.');
  });
  await expect(t.call('forget.apply', phrase(text))).rejects.toThrow('not yet wiped');
  full.mockRestore();
}

test('a scrub that a full disk stops is finished after a kill, and the phrase is kept nowhere meanwhile', async () => {
  const { t } = await withTwoBackups();
  await t.call('memory.remember', { text: 'I keep hens' });
  await forgetOnFullDisk(t, 'zorvantic');
  await forgetOnFullDisk(t, 'goats');
  t.crash();
  expect(filesHolding(t.home, TRACE).map((file) => /daily\.db(\.gz)?$/.test(file))).toEqual([true, true]);

  const next = testEngine({ home: t.home, now: t.ctx.clock.now() });
  await next.advance(HOUR);
  expect([filesHolding(t.home, TRACE), await eachRestored(next)]).toEqual([[], [['I keep bees'], ['I keep bees']]]);
  expect(readdirSync(join(t.home, 'backups'))).toHaveLength(2);
});

test('a backup whose scrub is owed does not bring the phrase back, even over a damaged store', async () => {
  const { t } = await withTwoBackups();
  await forgetOnFullDisk(t, 'zorvantic');
  await t.close();
  const { dataFolder } = t.ctx;
  await restoreOverDamaged(t.ctx, dataFolder.backups()[0].file);
  const next = testEngine({ home: t.home });
  expect(textsOf(next)).toEqual(THE_REST[0]);
  await next.call('upkeep.export', { file: join(scratchFolder(), 'all') });
});

test('a forgetting that is cancelled while the backups are searched changes nothing', async () => {
  const { t } = await withTwoBackups();
  t.subscribe((event) => {
    const [work] = event.type === 'maintenance.progress' ? event.running : [];
    if (work?.step === 'Looking in the backups') void t.call('upkeep.cancel', { id: work.id });
  });
  await expect(t.call('forget.apply', phrase('zorvantic'))).rejects.toMatchObject({ code: 'cancelled' });
  expect([textsOf(t)[0], readdirSync(join(t.home, 'backups')).length]).toEqual([SECRET, 2]);
});

test.each(['forgetting its source', 'undoing its import'])(
  '%s takes a memory whose approval was undone',
  async (how) => {
    const t = testEngine();
    const { id } = await t.call('imports.run', { paths: [fileOf('m.json', [{ id: 'm1', memory: SECRET }])] });
    const [proposalId] = await t.call('proposals.ids', {});
    await t.call('proposals.approve', { id: proposalId });
    await t.call('proposals.undo', { id: proposalId });
    const [source] = selectBlocks(t.ctx, `level = 'message'`);
    if (how === 'undoing its import') await t.call('imports.undo', { id });
    else await t.call('forget.apply', { target: { kind: 'block', id: source.id } });
    expect([textsOf(t), sqlOn(t.ctx).all('SELECT change FROM proposal')]).toEqual([[], []]);
  },
);
