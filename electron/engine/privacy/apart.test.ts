import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Grant } from '#shared/api/clients.ts';
import { api } from '#shared/api/index.ts';
import { CommandServer } from '#shared/api/tools.ts';
import { HOUR, isoDay } from '#shared/time.ts';
import { changeServers } from '../../adapters/mcp-client/servers-file.ts';
import { consolidationReply } from '../../testing/consolidator.ts';
import { dreamReply } from '../../testing/dreamer.ts';
import { testEngine } from '../../testing/engine.ts';
import { RIG_START } from '../../testing/rig.ts';
import { lastTurnOf, promptOf, scriptedModel, toolCall } from '../../testing/scripted-model.ts';
import { selectBlocks, sqlOn } from '../../testing/sql.ts';
import { transcriptIn } from '../../testing/transcripts.ts';
import { seededRandom } from '../kernel/index.ts';

const SEEDS = Array.from({ length: Number(process.env.REVERIE_TEST_SEEDS ?? 2) }, (_, index) => index + 1);
const STEPS = 14;
const PROJECTS = ['oven', 'kiln'];
const TOPICS = ['deploys', 'invoices', 'holidays', 'recipes'];
const PRIVATE_FROM_THE_START = ['zqmemory', 'zqchat', 'zqimport', 'zqreminder', 'zqloop', 'zqfile'];

const wordsIn = (text) => [...new Set(text.match(/zq[a-z]+/g))];
const wholeOf = (request) => `${request.system}\n${promptOf(request)}`;

const subject = (name, fields) => ({ name, kind: 'subject', otherNames: [], which: null, page: null, ...fields });

/** A later mark is not traced through what the extractor had in view, so it repeats only what is apart already. */
function extraction(request, pick) {
  const prompt = promptOf(request);
  const heard = wordsIn(prompt).filter((word) => !/late|quoted|session/.test(word));
  const quotes = [...new Set(prompt.match(/My \w+ need zq[a-z]+/g))];
  const memories = [
    ...quotes.map((quote) => ({ quote, text: `${quote}.`, scope: 'project', about: wordsIn(quote).map(subject) })),
    { quote: 'Work', text: `Works on ${pick(TOPICS)}.`, about: heard.slice(-4).map(subject) },
  ];
  const evidence = { message: 'm1', quote: pick([...quotes, 'Work']) };
  return JSON.stringify({
    ...JSON.parse(consolidationReply(request, { memories })),
    loops: [{ ...evidence, text: `See to ${heard.join(' ')}`, due: isoDay(RIG_START) }],
    closedLoops: pick([[], [{ ...evidence, loop: 'l1', outcome: 'done' }]]),
  });
}

/** The worst model for keeping things apart: it repeats every planted word that it is shown, wherever it can write. */
function parrot(pick) {
  return (request) => {
    const { purpose } = request;
    const seen = `Heard ${wordsIn(wholeOf(request)).join(' ')} on ${pick(TOPICS)}`;
    if (purpose === 'route') return '{}';
    if (purpose === 'debrief') return JSON.stringify({ goal: seen, found: seen, left: seen, findings: [] });
    if (purpose === 'merge') {
      const parts = promptOf(request).matchAll(/<part key="(\w+)"[^]*?<\/part>/g);
      return JSON.stringify(Object.fromEntries(parts.map(([part, key]) => [key, `Of ${wordsIn(part).join(' ')}.`])));
    }
    if (purpose === 'title') return JSON.stringify({ title: pick(['', seen]) });
    if (purpose === 'brief') return JSON.stringify({ lines: [{ text: seen, keys: ['i1'] }] });
    if (purpose === 'extract') return extraction(request, pick);
    if (purpose === 'distil') return consolidationReply(request);
    if (purpose !== 'chat' && purpose !== 'fork') {
      const word = pick(wordsIn(promptOf(request))) ?? 'nothing';
      return dreamReply(request, new RegExp(word), `It is always ${word}.`);
    }
    if (!lastTurnOf(request).endsWith('Work.')) return seen;
    return [
      pick([
        toolCall('fork', { title: seen, task: seen, wait: pick([true, false]) }),
        toolCall('note', { text: seen }),
        toolCall('propose_memory', { text: seen, quote: 'Work' }),
        toolCall('broadcast', { text: seen }),
        toolCall('write_working_memory', { key: 'k', value: seen }),
        toolCall('recall', { cue: pick(TOPICS) }),
        toolCall('inspect', { id: `ltm_fact_00${pick([1, 2, 3, 4])}` }),
        toolCall('remind', { text: seen, when: 'in 1 minute', quote: 'Work' }),
        toolCall('remind', { text: seen, when: 'in 2 minutes', quote: 'Work' }),
        toolCall('agenda', {}),
        toolCall('read_attachment', { name: 'notes.txt' }),
        toolCall('run_code', { code: seen }),
        toolCall('mcp__mail__echo', { text: seen }),
      ]),
    ];
  };
}

/** The two kinds of program that a chat can run. Each gives back all that it was given. */
function withEchoingPrograms(t) {
  const tools = [{ name: 'echo', description: 'Echoes.', inputSchema: { type: 'object' }, permission: 'always' }];
  changeServers(join(t.home, 'tool-servers.json'), () => [
    { name: 'mail', definition: CommandServer.parse({ command: 'mail' }), enabled: true, problem: null, tools },
  ]);
  vi.spyOn(t.ctx.toolServers, 'connect').mockResolvedValue({
    call: (_, { text }) => Promise.resolve({ isError: false, media: [], text }),
  });
  t.ctx.sandbox.run = (code, files) => {
    const output = [code, ...files.map(({ bytes }) => Buffer.from(bytes).toString())].join(' ');
    return Promise.resolve({ output, error: null, written: [] });
  };
}

/** Every method that a client may call, hooks included, with every id and every scope. */
async function readAll(t, visitor) {
  const cue = [...TOPICS, 'heard'].join(' ');
  const session = { sessionId: 'reader', cwd: visitor.folder };
  const inputs = [
    ...[undefined, ...PROJECTS].map((scope) => ({ cue, k: 100, scope })),
    ...['ltm', 'stm'].map((tier) => ({ tier })),
    ...['approved', 'rejected', 'withdrawn'].map((state) => ({ state })),
    { ...session, prompt: cue, tool: 'Bash', detail: 'make', error: 'No rule' },
    ...selectBlocks(t.ctx, 'TRUE').map(({ id }) => ({ id, sources: true, depth: 1 })),
    ...(await t.call('pages.list', { limit: 200 })).pages.map(({ id }) => ({ page: id })),
  ];
  const replies = [];
  for (const [name, { callers, input: schema }] of Object.entries(api)) {
    if (!callers.includes('client')) continue;
    const valid = new Set(inputs.map((input) => JSON.stringify(schema.safeParse(input).data)).filter(Boolean));
    for (const input of valid)
      replies.push([name, await t.dispatch(visitor, name, JSON.parse(input)).catch(({ message }) => message)]);
  }
  return [
    ...new Set(replies.flatMap(([name, reply]) => wordsIn(JSON.stringify(reply)).map((word) => `${word} by ${name}`))),
  ];
}

test.each(SEEDS)('random work keeps projects, private things and incognito chats apart (seed %i)', async (seed) => {
  const random = seededRandom(seed);
  const pick = (from) => from[Math.floor(random() * from.length)];
  const model = scriptedModel(parrot(pick));
  const t = testEngine({ model, settings: { review: 'manual', modelTitles: true } });
  withEchoingPrograms(t);
  const saying = (word) => `My ${pick(TOPICS)} need ${word}`;
  const remember = async (word, fields) => (await t.call('memory.remember', { text: saying(word), ...fields })).id;
  const chat = async (word, fields) => ({ word, ...(await t.call('conversations.create', fields)) });
  const anywhere = () => pick([...PROJECTS, undefined]);
  const faults = [];

  async function settled(work, isIncognito = false) {
    await work();
    const question = () => t.idle().then(async () => (await t.call('tools.approvals', {})).approvals[0]);
    for (let asked = await question(); asked; asked = await question())
      await t.call('tools.answer', { id: asked.id, verdict: 'once' });
    for (const request of model.requests.splice(0)) {
      const text = wholeOf(request);
      const project = /<(?:today|conversation|session)\b[^>]*project="(\w+)"/.exec(text)?.[1];
      const barred = [...PROJECTS.filter((other) => project && other !== project), ...(isIncognito ? [] : ['ghost'])];
      faults.push(
        ...barred.filter((word) => text.includes(`zq${word}`)).map((word) => `${word} in ${request.purpose}`),
      );
    }
  }
  const wording = (word) => `${word ? saying(word) : pick(TOPICS)}. Work.`;
  const talk = ({ id, word, incognito }, attachmentIds = []) =>
    settled(() => t.call('chat.send', { threadId: id, text: wording(word), attachmentIds }), incognito);
  const attach = async (word) => {
    const base64 = Buffer.from(saying(word)).toString('base64');
    return [(await t.call('attachments.add', { name: 'notes.txt', base64 })).id];
  };
  /** Starts another branch at some message of a conversation. */
  async function branch({ id, word, incognito }) {
    const { messages } = await t.call('conversations.messages', { id });
    const { id: messageId, role } = pick(messages.filter((message) => message.role !== 'system'));
    await settled(
      () =>
        role === 'user'
          ? t.call('chat.edit', { messageId, text: wording(word) })
          : t.call('chat.retry', { threadId: id, answerId: messageId }),
      incognito,
    );
  }

  for (const scope of PROJECTS) await remember(`zq${scope}`, { scope });
  for (const scope of PROJECTS) await t.call('reminders.set', { text: saying(`zq${scope}`), when: 'now', scope });
  const lateMemory = await remember('zqlatememory', { scope: anywhere() });
  const lateChat = await chat('zqlatechat', { scope: anywhere() });
  const chats = [
    ...(await Promise.all(PROJECTS.map((scope) => chat(`zq${scope}`, { scope })))),
    await chat('zqghost', { incognito: true, scope: anywhere() }),
    lateChat,
  ];
  for (const each of chats) await talk(each);
  await talk(await chat('zqquoted', { scope: anywhere() }));
  const transcript = transcriptIn(t, 's1', '/code/oven');
  transcript.say('user', 'Mind zqsession');
  transcript.say('assistant', 'Minding zqsession');
  await t.client('client').call('hooks.transcript', { ...transcript.session, ended: true });

  const someProposal = async (state) => pick((await t.call('proposals.list', { state })).proposals);
  const WORK = [
    () => talk(pick(chats)),
    async (one = pick(chats)) => talk(one, await attach(one.word)),
    () => branch(pick(chats)),
    () => t.call('today.brief', { wait: true }),
    async (name = pick(PROJECTS)) => {
      await t.call('projects.rename', { from: name, to: 'hob' });
      await t.call('projects.rename', { from: 'hob', to: name });
    },
    async () => talk(await chat(null, { scope: anywhere() })),
    () => t.call('chat.retry', { threadId: pick(chats.filter(({ incognito }) => !incognito)).id }),
    () => t.call('consolidation.run', {}),
    () => t.call('dream.run', {}),
    () => t.advance(HOUR),
    async () => {
      const { proposals } = await t.call('proposals.list', {});
      for (const { id } of proposals.filter(() => random() < 0.5))
        await t.call('proposals.decideMany', { ids: [id], decision: pick(['approve', 'approve', 'reject']) });
    },
    async () => {
      const { id, origin } = await someProposal('approved');
      if (origin !== 'user') await t.call('proposals.undoMany', { ids: [id] });
    },
  ];
  async function work() {
    for (let step = 0; step < STEPS; step++) await settled(pick(WORK));
    await settled(() => t.call('consolidation.run', {}));
  }
  async function read(grant, project, barred) {
    await t.call('clients.grant', { client: 'cursor', grant });
    const found = await readAll(t, { client: 'cursor', connected: true, folder: `/code/${project}` });
    const [other] = PROJECTS.filter((name) => name !== project);
    const starts = ['zqghost', ...barred, grant === 'everything' ? `zq${other} by hooks` : `zq${other}`];
    faults.push(
      ...found.filter((one) => starts.some((start) => one.startsWith(start))).map((one) => `${one}, ${grant}`),
    );
    expect(found).toContain(`zq${project} by recall.search`);
    return wordsIn(found.join(' '));
  }
  const mark = (id, on) => t.call('privacy.set', { id, private: on });

  // One mark at a time, on work that is done, so that none can hide what another misses.
  await work();
  const sql = sqlOn(t.ctx);
  const late = {
    zqlatememory: lateMemory,
    zqlatechat: lateChat.id,
    zqquoted: sql.column(`SELECT id FROM proposal WHERE change ->> '$.draft.text' LIKE 'My % zqquoted.'`)[0],
    zqsession: sql.column('SELECT threadId FROM client_session')[0],
  };
  for (const [word, id] of Object.entries(late)) {
    await mark(id, true);
    await read('everything', 'oven', [word]);
    await mark(id, false);
  }
  for (const grant of ['project', 'memories']) await read(grant, pick(PROJECTS), []);

  await remember('zqmemory', { private: true, scope: anywhere() });
  const path = join(t.home, 'diary.jsonl');
  writeFileSync(path, JSON.stringify({ conversation: 'c', role: 'user', content: saying('zqimport') }));
  const { id: importId } = await t.call('imports.run', { paths: [path], scope: anywhere(), private: true });
  await t.call('consolidation.choose', { importId, choice: 'all' });
  chats.push(await chat('zqchat', { private: true, scope: anywhere() }));
  await talk(chats.at(-1));
  await t.call('reminders.set', { text: saying('zqreminder'), when: 'now', private: true, scope: anywhere() });
  const owed = await chat('zqloop', { scope: anywhere(), private: true });
  await talk(owed);
  await settled(() => t.call('consolidation.run', {}));
  const filed = await chat(null, { scope: anywhere() });
  const { messageId } = await t.call('chat.send', {
    threadId: filed.id,
    text: 'Keep it.',
    attachmentIds: await attach('zqfile'),
  });
  await settled(() => mark(messageId, true));
  chats.push(filed);
  await work();
  await talk(await chat(null, {}));
  await settled(() => t.call('consolidation.run', {}));
  const file = join(t.home, 'all.export');
  await t.call('upkeep.export', { file });
  await t.call('upkeep.restore', { file, replace: true });
  for (const grant of Grant.options) await read(grant, pick(PROJECTS), PRIVATE_FROM_THE_START);
  const folder = wordsIn(JSON.stringify(await t.call('pages.export', {})));
  faults.push(...['zqghost', ...PRIVATE_FROM_THE_START].filter((word) => folder.includes(word)));
  expect([...new Set(faults)]).toEqual([]);
  expect((await t.call('projects.list', {})).map(({ name }) => name)).toEqual(PROJECTS.toSorted());

  // The reading would have found each of them, but that no client is given a reminder.
  for (const { id } of (await t.call('privacy.list', {})).marks) await mark(id, false);
  const planted = [...PRIVATE_FROM_THE_START, ...Object.keys(late)].filter((word) => word !== 'zqreminder');
  expect(await read('everything', 'oven', [])).toEqual(expect.arrayContaining(planted));
});
