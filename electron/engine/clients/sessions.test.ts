import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MINUTE } from '#shared/time.ts';
import { testEngine } from '../../testing/engine.ts';
import { makeRepository } from '../../testing/repositories.ts';
import { lastTurnOf, promptOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';
import { selectBlocks } from '../../testing/sql.ts';
import { transcriptIn } from '../../testing/transcripts.ts';

function setUp(options = {}) {
  const t = testEngine(options);
  const { call } = t.client('client');
  const { session, say } = transcriptIn(t, 's1', '/code/oven');
  return {
    t,
    say,
    stop: (more = {}) => call('hooks.transcript', { ...session, ...more }),
    start: (cwd = session.cwd, sessionId = 's2') => call('hooks.start', { sessionId, cwd }),
    tool: (detail, error = null, more = {}) => call('hooks.tool', { ...session, tool: 'Bash', detail, error, ...more }),
  };
}

test('the next session in a project is given the last request and answer, even one that the transcript lacked', async () => {
  const { t, say, stop, start } = setUp();
  say('user', 'Fix the timer');
  await stop({ said: { kind: 'answer', text: 'The crystal is off by 2%.' } });
  expect(await start()).toMatch(/<last-request[^]*Fix the timer[^]*<last-answer[^]*crystal/);
  expect([await start('/code/kiln'), await start('/'), await start('/code/oven', 's1')]).toEqual(['', '', '']);

  say('assistant', 'The crystal is off by 2%.');
  await t.advance(MINUTE);
  const [answer, ...twice] = selectBlocks(t.ctx, `role = 'assistant'`);
  expect([await start(), twice]).toEqual([expect.stringContaining(`<last-answer id="${answer.id}">`), []]);
});

test("what the agent, its subagent or its summary established is proposed as the agent's finding, and the session is written up", async () => {
  const finding = (message, quote) => ({ message, quote, text: `${quote}.`, type: 'failure' });
  const model = scriptedModel(({ purpose }) =>
    JSON.stringify(
      purpose === 'debrief'
        ? {
            goal: 'A true timer.',
            found: 'The crystal drifts.',
            left: 'Recalibrate.',
            findings: [
              finding('m1', 'Fix the timer'),
              finding('m2', 'never said'),
              finding('m3', 'the crystal drifts when hot'),
              finding('m4', 'Polling was a dead end'),
            ],
          }
        : { memories: [], takenBack: [] },
    ),
  );
  const { t, say, stop, start } = setUp({ model, settings: { review: 'manual' } });
  say('user', 'Fix the timer');
  say('assistant', 'Looking.');
  const report = { said: { kind: 'report', by: 'Explore', text: 'I saw that the crystal drifts when hot.' } };
  expect([await stop(report), await stop(report)]).toEqual([{ added: 3 }, { added: 0 }]);
  await stop({
    ended: true,
    said: { kind: 'summary', text: '<analysis>Hm.</analysis><summary>Polling was a dead end.</summary>' },
  });
  await t.advance(MINUTE);

  expect((await t.call('proposals.list', {})).proposals).toMatchObject([
    {
      text: "An agent's finding: the crystal drifts when hot.",
      change: { draft: { scope: 'oven' } },
      sources: [{ quote: 'the crystal drifts when hot' }],
    },
    { text: "An agent's finding: Polling was a dead end." },
  ]);
  expect(await start()).toMatch(
    /<goal>A true timer[^]*<found>The crystal drifts[^]*<left>Recalibrate[^<]*<\/left>\n<\/last-session>/,
  );
  await t.advance(20 * MINUTE);
  expect(model.requests.filter(({ purpose }) => purpose === 'debrief')).toHaveLength(1);

  await t.call('forget.apply', {
    target: { kind: 'block', id: selectBlocks(t.ctx, `speaker = 'Explore subagent'`)[0].id },
  });
  expect(await start()).not.toContain('crystal');
});

test('a failure is resolved only by the same command, and its fix is given when it recurs', async () => {
  const { t, say, stop, tool } = setUp();
  const resolved = () => selectBlocks(t.ctx, `type = 'retry'`)[0].resolvedAt !== null;
  const refused = (port) => `Error: the database refused the connection on port ${port}`;
  expect(await tool('npm test', refused(5432))).toBeNull();
  await tool('ls');
  await tool('npm test', null, { cwd: '/code/kiln' });
  await tool('docker compose up -d');
  expect(resolved()).toBe(false);
  await tool('npm  test');
  expect(resolved()).toBe(true);
  say('user', 'Run the tests');
  say('assistant', 'The container was down.');
  await stop();

  const fix = await tool('npm run e2e', refused(5433), { sessionId: 's2' });
  expect(fix).toMatch(
    /<earlier-fix[^>]*>\n<step>Bash: docker compose up -d<\/step>\n<agent-said[^]*container was down/,
  );
  expect(await tool('npm test', 'TypeError: the timer has no property called elapsed')).toBeNull();
  expect(await tool('npm test', refused(5432), { cwd: '/code/kiln' })).toBeNull();
  await t.call('memory.remember', { text: 'When gyp cannot find Python, set PYTHON.', type: 'failure', scope: 'oven' });
  expect(await tool('make', 'gyp cannot find Python')).toContain('set PYTHON');
});

test('a briefing that is cut keeps core, and says how much more there is', async () => {
  const { t, start } = setUp();
  for (let count = 0; count < 12; count++)
    await t.call('memory.remember', { text: `Rule ${count}: ${'be careful '.repeat(90)}`, scope: 'oven' });
  await t.call('memory.remember', { text: 'Is called Ana.', level: 'core' });
  const briefing = await start();
  expect(briefing).toContain('Is called Ana.');
  expect(briefing).toContain(`<more count="${12 - briefing.match(/Rule \d/g).length}">`);
  expect(briefing.length).toBeLessThan(10_000);
});

test("the wake review reads the project's files for a client's proposal", async () => {
  const model = scriptedModel((request) =>
    request.messages.length === 1 ? [toolCall('read_file', { path: 'Makefile' })] : 'Done.',
  );
  const t = testEngine({ model, settings: { review: 'assisted' } });
  const folder = makeRepository(join(t.home, 'oven'));
  writeFileSync(join(folder, 'Makefile'), 'bake: preheat');
  await t
    .client({ client: 'cursor', connected: true, folder })
    .call('clients.propose', { client: 'cursor', text: 'Builds with make bake.', excerpt: 'make bake', scope: 'oven' });
  await t.client('client').call('clients.wake', {});
  await t.advance(MINUTE);
  expect(promptOf(model.requests[0])).toContain('make bake');
  expect(lastTurnOf(model.requests[1])).toContain('bake: preheat');
});
