import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testEngine } from '../../testing/engine.ts';
import { queued } from '../../testing/proposals.ts';
import { git, makeRepository } from '../../testing/repositories.ts';
import { transcriptIn } from '../../testing/transcripts.ts';

function setUp() {
  const t = testEngine();
  let sessions = 0;
  return {
    t,
    names: async () => (await t.call('projects.list', {})).map(({ name }) => name),
    ask: (cwd, prompt) => t.client('client').call('hooks.prompt', { sessionId: 'new', cwd, prompt }),
    importFrom: async (cwd, text) => {
      const { session, say } = transcriptIn(t, `s${++sessions}`, cwd);
      say('user', text);
      await t.call('imports.run', { paths: [session.path] });
    },
  };
}

test('a subfolder, a worktree and a clone are their repository, and another of its name is not', async () => {
  const { t, names, ask, importFrom } = setUp();
  const [bakery, clone, choir] = ['bakery', 'clone', 'choir'].map((above) =>
    makeRepository(join(t.home, above, 'api')),
  );
  const [web, hotfix] = [join(bakery, 'web'), join(t.home, 'hotfix')];
  mkdirSync(web);
  git(bakery, 'commit', '--allow-empty', '-m', 'Start');
  git(bakery, 'worktree', 'add', hotfix);
  git(bakery, 'remote', 'add', 'origin', 'git@example.invalid:bakery/api.git');
  git(clone, 'remote', 'add', 'origin', 'https://me:token@example.invalid/bakery/api');
  await t.call('memory.remember', { text: 'Was here before its repository was known.', scope: 'API' });

  await importFrom(web, 'This service stores its orders in Postgres.');
  await importFrom(choir, 'This service stores its rota in SQLite.');

  const stores = async (cwd) => (await ask(cwd, 'What does this service store?')).match(/Postgres|SQLite/g);
  for (const cwd of [bakery, web, join(web, 'gone'), hotfix, clone, '/elsewhere/Api'])
    expect(await stores(cwd)).toEqual(['Postgres']);
  expect(await stores(choir)).toEqual(['SQLite']);
  for (const cwd of ['/', 'C:\\', undefined, t.home]) expect(await stores(cwd)).toBeNull();
  expect(await names()).toEqual(['API', 'api (choir)']);
});

test('a name matches in any case and Unicode form, wherever it comes in', async () => {
  const { t, names, importFrom } = setUp();
  await importFrom('/Users/odile/Café menu'.normalize('NFD'), 'The soup changes weekly.');
  for (const scope of ['Café menu', 'CAFÉ MENU'.normalize('NFD')]) {
    expect((await t.call('recall.search', { cue: 'soup', scope })).hits).toHaveLength(1);
    expect((await t.call('memory.list', { filter: { scope } })).total).toBeGreaterThan(0);
    await t.call('memory.remember', { text: 'Opens at nine.', scope });
  }
  await t.call('memory.remember', { text: 'Is another place.', scope: 'Cafe menu' });
  expect(await names()).toEqual(['Cafe menu', 'Café menu']);
});

test('renaming and merging move everything, memories by verdicts, and the old folder still leads there', async () => {
  const { t, names, ask, importFrom } = setUp();
  await importFrom('/code/oven', 'The timer runs fast.');
  const { id } = await t.call('memory.remember', { text: 'Deploys go out on Fridays.', scope: 'oven' });
  const { block } = await t.call('memory.inspect', { id });
  const draft = {
    text: 'Deploys go out on Mondays.',
    type: 'fact',
    level: 'knowledge',
    scope: 'oven',
    confidence: null,
    validFrom: null,
    validUntil: null,
  };
  const revision = queued(t.ctx, { kind: 'revise', targetId: block.id, supersedes: true, draft });
  await t.call('memory.remember', { text: 'Fires on Sundays.', scope: 'kiln' });

  await expect(t.call('projects.rename', { from: 'oven', to: 'KILN' })).rejects.toThrow(/already a project "kiln"/);
  await expect(t.call('projects.merge', { from: 'oven', into: 'Oven' })).rejects.toMatchObject({
    code: 'invalid-input',
  });
  await expect(t.call('projects.rename', { from: 'stove', to: 'x' })).rejects.toMatchObject({ code: 'not-found' });
  await t.call('projects.rename', { from: 'oven', to: 'Oven' });
  const { verdictIds } = await t.call('projects.merge', { from: 'OVEN', into: 'kiln' });

  expect(await names()).toEqual(['kiln']);
  expect((await t.call('memory.inspect', { id })).versions).toMatchObject([
    { scope: 'oven' },
    { scope: 'Oven' },
    { scope: 'kiln', verdictId: verdictIds[0] },
  ]);
  expect(await ask('/code/oven', 'Does the timer run fast?')).toContain('project="kiln"');
  expect((await t.call('proposals.list', {})).proposals).toMatchObject([
    { id: revision, stale: false, change: { draft: { scope: 'kiln' } } },
  ]);
});
