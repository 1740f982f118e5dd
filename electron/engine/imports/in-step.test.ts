import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { draftOf } from '#shared/proposal.ts';
import { DAY, MINUTE } from '#shared/time.ts';
import { createImportFiles } from '../../adapters/import-files/index.ts';
import { testEngine } from '../../testing/engine.ts';
import { chatGptChat, fileOf, folderOf, jsonLines } from '../../testing/import-files.ts';
import type { Rig } from '../../testing/rig.ts';
import { checkIndexes, selectBlocks, sqlOn } from '../../testing/sql.ts';
import { FIELD } from '../data/index.ts';
import { propose } from '../review/index.ts';
import { takeInTranscript } from './transcript.ts';

const run = (t: Rig, path: string, options = {}) => t.call('imports.run', { paths: [path], ...options });
const textsWhere = (t: Rig, clause: string) => selectBlocks(t.ctx, clause).map(({ text }) => text);
const listed = (t: Rig) => textsWhere(t, `level = 'message' AND status = 'active' ORDER BY threadId, position`);
const believed = (t: Rig) => textsWhere(t, `tier = 'ltm' AND status = 'active' ORDER BY text`);
const current = (t: Rig) => textsWhere(t, `status = 'active'`).join('\n');
const pending = async (t: Rig) => (await t.call('proposals.list', {})).proposals;

async function approved(t: Rig, path: string) {
  const report = await run(t, path);
  if (report.id) await t.call('imports.approve', { id: report.id });
  return report;
}

async function summarise(t: Rig, importId: string) {
  await t.call('consolidation.choose', { importId, choice: 'all' });
  await t.advance(DAY);
}

/** Each turn is "id<parent", and says its id. */
function session(sessionId: string, ...turns: string[]): string {
  const lines = turns.map((turn) => {
    const [uuid, parentUuid = null] = turn.split('<');
    const type = /^[A-Z]/.test(uuid) ? 'user' : 'assistant';
    return { type, uuid, parentUuid, sessionId, cwd: '/code/seed-bank', message: { id: uuid, content: uuid } };
  });
  return fileOf(`${sessionId}.jsonl`, jsonLines(...lines));
}

const whatsApp = (...lines: string[]) => fileOf('WhatsApp Chat with Ida.txt', lines.join('\n'));

describe('options', () => {
  test('an encoding reaches the reader, and is kept with the import', async () => {
    const t = testEngine();
    const file = fileOf('key.md', Buffer.from('cbe0e4e0', 'hex'));
    expect(await run(t, file, { encoding: 'windows-1251' })).toMatchObject({
      encodings: [{ encoding: 'windows-1251' }],
    });
    expect(listed(t)).toEqual(['key\n\nЛада']);
    expect((await t.call('imports.list', {})).imports).toMatchObject([{ options: { encoding: 'windows-1251' } }]);
  });

  test('the order of dates is asked for, and then used', async () => {
    const t = testEngine();
    const file = whatsApp('01/02/2024, 10:00 - Ida: Hello');
    expect(await run(t, file)).toMatchObject({ messages: 0, unanswered: ['dateOrder'] });
    await run(t, file, { dateOrder: 'dmy' });
    expect(selectBlocks(t.ctx, 'TRUE').map(({ createdAt }) => new Date(createdAt).getMonth())).toEqual([1]);
  });

  test('saying who you are afterwards changes the stored roles, and saying nothing changes none', async () => {
    const t = testEngine();
    const file = whatsApp('13/02/2024, 10:00 - Ida: I keep bees', '13/02/2024, 10:01 - Tom: I keep goats');
    const roles = () => selectBlocks(t.ctx, 'TRUE ORDER BY position').map(({ role }) => role);
    expect(await run(t, file)).toMatchObject({ unanswered: ['me'] });
    expect(await t.call('imports.preview', { paths: [file], me: ['Ida'] })).toMatchObject({ updated: 1 });
    expect(await run(t, file, { me: ['Ida'] })).toMatchObject({ messages: 0, updated: 1, unanswered: [] });
    await run(t, file);
    expect(roles()).toEqual(['user', 'document']);
    await run(t, file, { me: ['Tom'] });
    expect([roles(), checkIndexes(t.ctx)]).toEqual([['document', 'user'], []]);
  });

  test('passwords on command lines, in a project’s name and in a scope are masked', async () => {
    const t = testEngine();
    const key = `ghp_${'madeUp0123456789'.repeat(3).slice(0, 36)}`;
    const said = [
      'Run PGPASSWORD=made-up-Heron41 psql -h db.example.org',
      'Then backup-tool --password made-up-Otter52 --verbose',
      'Or backup-tool --password=made-up-Stoat63',
      'The --password flag is optional, and I forgot my password.',
    ];
    const history = fileOf('history.jsonl', jsonLines(...said.map((content) => ({ role: 'user', content }))));
    expect(await run(t, history, { scope: `api ${key}` })).toMatchObject({ secretsMasked: 3 });
    const line = { type: 'user', uuid: 'u', sessionId: 's', cwd: `/code/${key}`, message: { content: 'Hello' } };
    await run(t, fileOf('s.jsonl', jsonLines(line)));
    expect(sqlOn(t.ctx).db.serialize().toString('latin1')).not.toMatch(/made-?up/i);
    for (const kept of ['psql', '--verbose', said[3]]) expect(current(t)).toContain(kept);
  });

  test('a path may start with ~, and the usual folders are looked for under it', () => {
    const home = folderOf({ '.codex/sessions/a.jsonl': '', 'moved/projects/a.jsonl': '', '.gemini/tmp': 'a file' });
    const files = createImportFiles({ HOME: home, USERPROFILE: home, CLAUDE_CONFIG_DIR: join(home, 'moved') });
    expect(['~', '~/notes'].map((path) => files.fullPath(path))).toEqual([home, join(home, 'notes')]);
    expect(files.fullPath('~$draft.docx')).toBe(join(process.cwd(), '~$draft.docx'));
    expect(files.usualFolders().map(({ app }) => app)).toEqual(['Claude Code', 'Codex']);
  });

  test('a memory holds until it expires', async () => {
    const t = testEngine();
    await approved(t, fileOf('m.json', [{ id: '1', memory: 'Holds a permit', expiration_date: '2099-01-31' }]));
    const found = async (day: number) =>
      (await t.call('recall.search', { cue: 'permit', tier: 'ltm', asOf: new Date(2099, 0, day, 12).getTime() })).hits;
    expect([(await found(30)).length, (await found(33)).length]).toEqual([1, 0]);
  });

  test('auto memory and a Cursor chat find the project of a transcript that came earlier', async () => {
    const t = testEngine();
    await run(t, session('s', 'Hello'));
    const turn = jsonLines({ role: 'user', message: { content: 'Sort them' } });
    await run(
      t,
      folderOf({ '-code-seed-bank/memory/a.md': 'Latin first.', 'code-seed-bank/agent-transcripts/c.jsonl': turn }),
    );
    expect(selectBlocks(t.ctx, 'TRUE').map(({ scope }) => scope)).toEqual(Array(3).fill('seed-bank'));
  });
});

describe('what was taken back', () => {
  const before = ['Cache', 'ok<Cache', 'Redis<ok', 'sure<Redis'];
  const after = [...before, 'Files<ok', 'done<Files'];

  test('is no longer recalled, summarised or proposed, and is back once that import is undone', async () => {
    const t = testEngine();
    await summarise(t, (await run(t, session('s', ...before))).id);
    const [redis] = selectBlocks(t.ctx, `text = 'Redis'`);
    const change = { kind: 'create', draft: draftOf({ text: 'Uses Redis' }) } as const;
    propose(t.ctx, { change, origin: 'background', madeBy: 'm', sources: [{ blockId: redis.id, quote: 'Redis' }] });
    expect(await pending(t)).toHaveLength(1);

    const report = await run(t, session('s', ...after));
    await run(t, session('s', ...before));
    expect([listed(t), await pending(t), checkIndexes(t.ctx)]).toEqual([['Cache', 'ok', 'Files', 'done'], [], []]);
    expect(current(t)).not.toContain('Redis');
    await t.call('imports.undo', { id: report.id });
    expect(listed(t)).toEqual(['Cache', 'ok', 'Redis', 'sure']);
  });

  test('stays while a fork still has it, whichever of them a hook sees first', async () => {
    const fork = [...before, 'More<sure'];
    for (const order of [
      ['b', 'a'],
      ['a', 'b'],
    ]) {
      const t = testEngine();
      const files = { a: session('a', ...after), b: session('b', ...fork) };
      for (const file of [session('a', ...before), ...order.map((name) => files[name])])
        await takeInTranscript(t.ctx, file);
      expect(listed(t)).toContain('Redis');
      await takeInTranscript(t.ctx, session('b', ...fork, 'Disk<ok'));
      expect(listed(t).sort()).toEqual(['Cache', 'Disk', 'Files', 'done', 'ok']);
    }
  });

  test('comes back when its branch is on show again', async () => {
    const t = testEngine();
    const { mapping, ...chat } = chatGptChat('a', ['Ask', 'First']) as Record<string, object>;
    const second = {
      parent: 'n0',
      message: { id: 'm', author: { role: 'assistant' }, content: { parts: ['Second'] } },
    };
    for (const [shown, text] of [
      ['n1', 'First'],
      ['m', 'Second'],
      ['n1', 'First'],
    ]) {
      await run(t, fileOf('c.json', [{ ...chat, mapping: { ...mapping, m: second }, current_node: shown }]));
      expect(listed(t)).toEqual(['Ask', text]);
    }
  });

  test('a reply that was still being written gets the rest of its words', async () => {
    const t = testEngine();
    const part = (uuid: string) => ({ type: 'assistant', uuid, sessionId: 's', message: { id: 'm', content: uuid } });
    await run(t, fileOf('s.jsonl', jsonLines(part('Looking.'))));
    await run(t, fileOf('s.jsonl', jsonLines(part('Looking.'), part('Found it.'))));
    expect([listed(t), checkIndexes(t.ctx)]).toEqual([['Looking.\n\nFound it.'], []]);
  });
});

test('whichever turns come first, the conversation ends in the file’s order, with its cards and its episodes', async () => {
  const turns = Array.from({ length: 9 }, (_, index) => `Turn ${index}`);
  const some = fc.subarray(turns, { minLength: 1 });
  const property = fc.property(some, some, async (first, second) => {
    const t = testEngine();
    for (const kept of [first, second, turns]) {
      const chat = chatGptChat(
        'a',
        turns.map((turn) => (kept.includes(turn) ? turn : '')),
      );
      const { id } = await run(t, fileOf('c.json', [chat]));
      if (id) await summarise(t, id);
    }
    expect([listed(t), checkIndexes(t.ctx)]).toEqual([turns, []]);
    const cards = sqlOn(t.ctx).all<{ seq: number; card: Buffer }>(
      `SELECT seq, card FROM memory_block JOIN block_card USING (seq) WHERE level = 'message' ORDER BY position`,
    );
    const previous = cards.map(({ card }) => card.readInt32LE(4 * FIELD.previous));
    expect(previous).toEqual([0, ...cards.slice(0, -1).map(({ seq }) => seq)]);
    const misfits = `SELECT count(*) FROM memory_block AS episode WHERE level = 'episode' AND (position, lastPosition) != (
      SELECT min(child.position), max(coalesce(child.lastPosition, child.position))
      FROM source JOIN memory_block AS child ON child.id = sourceId WHERE blockId = episode.id)`;
    expect([sqlOn(t.ctx).number(misfits), selectBlocks(t.ctx, `level = 'episode'`).length]).toEqual([0, 8]);
  });
  await fc.assert(property, { seed: 22, numRuns: 6 });
});

describe('a note that changes', () => {
  const choir = (...lines: string[]) =>
    `---\npermalink: choir\n---\n${lines.map((line) => `- [fact] ${line}\n`).join('')}`;
  const [mondays, fridays, library] = ['Rehearsal is on Mondays', 'Rehearsal is on Fridays', 'We meet in the library'];

  test('edited, reverted, cut and restored, it is believed as it now reads', async () => {
    const t = testEngine();
    const file = fileOf('Choir.md', '');
    for (const lines of [[mondays, library], [fridays, library], [mondays, library], [library], [library, fridays]]) {
      writeFileSync(file, choir(...lines));
      await approved(t, file);
      expect(believed(t).slice(1)).toEqual(lines.map((line) => `Choir: ${line}`).sort());
      for (const day of [mondays, fridays]) expect(current(t).includes(day)).toBe(lines.includes(day));
    }
    expect(await run(t, file)).toMatchObject({ id: null, updated: 0 });
  });

  test('a line that comes back before its removal was approved is left alone', async () => {
    const t = testEngine();
    const file = fileOf('Choir.md', choir(mondays, library));
    await approved(t, file);
    writeFileSync(file, choir(library));
    await run(t, file);
    expect((await pending(t)).map(({ kind }) => kind).sort()).toEqual(['prune', 'revise']);
    writeFileSync(file, choir(mondays, library));
    await run(t, file);
    expect([await pending(t), believed(t).length]).toEqual([[], 3]);
  });

  const bread = 'Feed the starter twelve hours ahead, and bake at 230 degrees.';
  test.each([bread, bread.replace('230', '240')])('renamed, and reading "%s", it is one memory', async (text) => {
    const t = testEngine();
    const folder = folderOf({ 'Bread.md': bread });
    await approved(t, folder);
    rmSync(join(folder, 'Bread.md'));
    writeFileSync(join(folder, 'Rye bread.md'), text);
    await approved(t, folder);
    expect([believed(t), listed(t)]).toEqual([[`Rye bread\n\n${text}`], [`Rye bread\n\n${text}`]]);
  });

  test('two notes with one body, or with one permalink, stay two, though they come one by one', async () => {
    const t = testEngine();
    const notes = { 'A.md': bread, 'B.md': bread, 'Oslo.md': choir('North'), 'Porto.md': choir('South') };
    const folder = folderOf(notes);
    for (const name of Object.keys(notes)) await approved(t, join(folder, name));
    expect(believed(t)).toHaveLength(6);
    expect(await run(t, folder)).toMatchObject({ id: null, memories: 0, updated: 0 });
  });

  test('an old copy elsewhere does not bring the old words back', async () => {
    const t = testEngine();
    const [old, newer] = [fileOf('Choir.md', choir(mondays)), fileOf('Choir.md', choir(fridays))];
    for (const file of [old, newer, old]) await approved(t, file);
    expect([believed(t).length, current(t).includes('Mondays')]).toEqual([2, false]);
  });

  test.each(['with its source', 'alone'])('forgotten %s and then renamed, it does not come back', async (how) => {
    const t = testEngine();
    const folder = folderOf({ 'Locker.md': '- [word] It is quillomar' });
    await approved(t, folder);
    const ids = selectBlocks(t.ctx, `tier = 'ltm'`).map(({ id }) => id);
    await t.call('forget.apply', { target: { kind: 'blocks', ids }, withSources: how !== 'alone' });
    renameSync(join(folder, 'Locker.md'), join(folder, 'Pool.md'));
    expect(await run(t, folder)).toMatchObject({ memories: 0 });
    expect([await pending(t), listed(t).length]).toEqual([[], how === 'alone' ? 2 : 0]);
  });
});

describe('a watched folder', () => {
  const watched = async (t: Rig) => (await t.call('imports.watched', {})).watched;
  const soon = { timeout: 20_000 };

  test('takes in what changed while the app was closed, and then what changes while it runs', async () => {
    const folder = folderOf({ 'Bees.md': 'Two hives.' });
    const command = testEngine({ lifetime: 'short' });
    await expect(run(command, join(folder, 'Bees.md'), { watch: true })).rejects.toThrow('Only a folder');
    const { id } = await run(command, folder, { watch: true });
    await command.close();
    writeFileSync(join(folder, 'Bees.md'), 'Three hives.');

    const t = testEngine({ home: command.home });
    await vi.waitFor(() => expect(listed(t)).toEqual(['Bees\n\nThree hives.']), soon);
    mkdirSync(join(folder, 'Garden'));
    writeFileSync(join(folder, 'Garden/Pond.md'), 'Has newts.');
    await vi.waitFor(() => expect(listed(t)).toHaveLength(2), soon);
    expect((await t.call('imports.list', {})).imports).toMatchObject([{ id, watched: true, memories: 3 }]);

    await t.call('imports.unwatch', { id });
    writeFileSync(join(folder, 'Late.md'), 'Too late.');
    await t.advance(15 * MINUTE);
    expect([await watched(t), listed(t).length]).toEqual([[], 2]);
  }, 60_000);

  test('asks about a deleted file, but not a renamed one, and does as it is told', async () => {
    const t = testEngine();
    const chat = jsonLines({ role: 'user', content: 'Hello there' });
    const folder = folderOf({ 'A.md': 'Apples.', 'B.md': 'Bees.', 'C.md': 'Cats.', 'chat.jsonl': chat });
    const { id } = await run(t, folder, { watch: true });
    await t.call('imports.approve', { id });
    for (const name of ['A.md', 'B.md', 'chat.jsonl']) rmSync(join(folder, name));
    renameSync(join(folder, 'C.md'), join(folder, 'D.md'));
    await t.advance(15 * MINUTE);
    const [{ deleted }] = await watched(t);
    expect(deleted.map(({ name }) => name.split('/').at(-1)).sort()).toEqual(['A.md', 'B.md', 'chat']);
    expect(believed(t)).toHaveLength(3);

    const files = deleted.filter(({ name }) => name.endsWith('A.md')).map(({ file }) => file);
    await t.call('imports.settleDeleted', { id, files, decision: 'keep' });
    expect(await t.call('imports.settleDeleted', { id, decision: 'remove' })).toEqual({ files: 2, memories: 1 });
    await t.advance(15 * MINUTE);
    expect(await watched(t)).toMatchObject([{ deleted: [] }]);
    expect([current(t).includes('Apples'), /Bees|Hello/.test(current(t))]).toEqual([true, false]);

    writeFileSync(join(folder, 'chat.jsonl'), chat);
    await t.advance(15 * MINUTE);
    expect(listed(t)).toContain('Hello there');
  });

  test('that has gone is reported, loses nothing, and carries on when it is back', async () => {
    const t = testEngine();
    const folder = join(folderOf({ 'notes/A.md': 'Apples.' }), 'notes');
    await run(t, folder, { watch: true });
    renameSync(folder, `${folder}-away`);
    await t.advance(15 * MINUTE);
    expect(await watched(t)).toMatchObject([{ failure: { code: 'not-found' }, deleted: [] }]);
    renameSync(`${folder}-away`, folder);
    await t.advance(15 * MINUTE);
    expect(await watched(t)).toMatchObject([{ failure: null, deleted: [] }]);
  });
});

describe('what rested on words that no longer stand', () => {
  async function learn(t: Rig, words: string, text: string) {
    const [source] = selectBlocks(t.ctx, `level = 'message'`).filter((block) => block.text.includes(words));
    const change = { kind: 'create', draft: draftOf({ text, type: 'fact' }) } as const;
    const sources = [{ blockId: source.id, quote: words }];
    const { id } = propose(t.ctx, { change, origin: 'consolidation', madeBy: 'model', sources });
    await t.call('proposals.approve', { id });
  }

  test("someone else's words, once taken for yours, leave your memory and your episodes", async () => {
    const t = testEngine();
    const file = whatsApp('13/02/2024, 10:00 - Ida: I keep bees', '13/02/2024, 10:01 - Tom: I keep goats');
    await summarise(t, (await run(t, file, { me: ['Tom'] })).id);
    await learn(t, 'I keep goats', 'Keeps goats.');
    const episodes = () => textsWhere(t, `level = 'episode'`).join();
    expect(episodes()).toContain('user Tom');
    await run(t, file, { me: ['Ida'] });
    expect(await pending(t)).toMatchObject([{ change: { kind: 'prune' }, reason: 'Said by someone else' }]);
    expect(episodes()).not.toContain('user Tom');
  });

  test('a memory from a turn that was taken back is proposed for pruning, until the turn is back', async () => {
    const t = testEngine();
    await run(t, session('s', 'Ask', 'reply<Ask', 'Dollars<reply'));
    await learn(t, 'Dollars', 'Wants dollars.');
    const { id } = await run(t, session('s', 'Ask', 'reply<Ask', 'Dollars<reply', 'Euros<reply'));
    expect(await pending(t)).toMatchObject([{ change: { kind: 'prune' } }]);
    await t.call('imports.undo', { id });
    expect(await pending(t)).toEqual([]);
    expect(believed(t)).toEqual(['Wants dollars.']);
  });

  test('an emptied note no longer says what it said', async () => {
    const t = testEngine();
    const folder = folderOf({ 'Choir.md': 'Rehearsal is on Tuesday.', 'Bees.md': 'Two hives.' });
    await approved(t, folder);
    writeFileSync(join(folder, 'Choir.md'), '');
    await approved(t, folder);
    expect(current(t)).toContain('Two hives');
    expect(current(t)).not.toContain('Tuesday');
  });

  test('undoing an import brings back the proposal that it withdrew', async () => {
    const t = testEngine();
    const folder = folderOf({ 'Choir.md': 'Rehearsal is on Tuesday.' });
    await run(t, folder);
    writeFileSync(join(folder, 'Choir.md'), 'Rehearsal is on Friday.');
    await t.call('imports.undo', { id: (await run(t, folder)).id });
    expect((await pending(t)).map(({ change }) => change.draft.text)).toEqual([expect.stringContaining('Tuesday')]);
  });

  test('two exports of Cursor with one title and one first prompt are two conversations', async () => {
    const t = testEngine();
    const exported = (reply: string) =>
      `# New Chat\n_Exported on 13/02/2024 at 10:00:00 GMT+1 from Cursor (1.0)_\n\n---\n\n**User**\n\nFix it\n\n---\n\n**Cursor**\n\n${reply}\n`;
    const folder = folderOf({ 'a.md': exported('The loop ends early.'), 'b.md': exported('The path is wrong.') });
    expect(await run(t, folder)).toMatchObject({ conversations: 2, messages: 4 });
  });
});
