import type { Input, MethodName } from '#shared/api/index.ts';
import { ATTACHMENT_READS, ATTACHMENT_STEPS } from './attachment-steps.ts';
import { CHAT_STEPS, conversations } from './chat-steps.ts';
import { DATA_STEPS, imports } from './data-steps.ts';
import { MEMORY_STEPS, pending } from './memory-steps.ts';
import { givenPage, PAGE_STEPS } from './page-steps.ts';
import { type Dice, PROJECTS, type Steps } from './step.ts';
import { textOf, wordsIn } from './words.ts';
import type { World } from './world.ts';

const CLIENT = 'cursor';
const SESSION = { sessionId: 'session' };

const memoryId = (w: World, dice: Dice): { id: string } => ({ id: dice.recent(w.view.memories).id });
const cue = (w: World, dice: Dice): string => textOf(dice.recent(wordsIn([...w.view.claims].join())));

/** These promise only to take nothing away, and to leave no copy that forgetting cannot find. */
const OTHER_STEPS: Steps = {
  'consolidation.run': { weight: 2, run: (w) => w.call('consolidation.run', {}) },
  'consolidation.retry': { run: (w) => w.call('consolidation.retry', {}) },
  'chatModel.choose': {
    run: (w, dice) =>
      w.call('chatModel.choose', { threadId: dice.recent(conversations(w)), model: dice.of([null, 'local/other']) }),
  },
  'dream.run': { run: (w) => w.call('dream.run', {}) },
  'dream.start': { run: (w) => w.call('dream.start', {}) },
  'dream.review': { run: (w) => w.call('dream.review', {}) },
  'settings.set': {
    run: (w, dice) => w.call('settings.set', { capture: dice.of(['per-turn', 'background', 'manual']) }),
  },
  'instructions.set': { run: (w, dice) => w.call('instructions.set', { scope: dice.of(PROJECTS), text: 'Be brief.' }) },
  'privacy.set': { run: (w, dice) => w.call('privacy.set', { ...memoryId(w, dice), private: dice.of([true, false]) }) },
  'reminders.set': {
    run: (w, dice) =>
      w.call('reminders.set', { text: textOf(w.words.said(false)), when: dice.of(['in 1 minute', 'every day at 9']) }),
  },
  'reminders.fire': { run: (w) => w.call('reminders.fire', {}) },
  'today.brief': { run: (w) => w.call('today.brief', {}) },
  'today.change': {
    async run(w, dice) {
      const { id } = dice.recent((await w.call('reminders.list', {})).reminders);
      await w.call('today.change', { id, action: dice.of(['done', 'drop', 'snooze']) });
    },
  },
  // A search embeds what is waiting.
  'recall.search': { run: (w, dice) => w.call('recall.search', { cue: cue(w, dice) }) },
  'recall.context': { run: (w, dice) => w.call('recall.context', { cue: cue(w, dice) }) },
  'memory.standing': { run: (w) => w.call('memory.standing', {}) },
  'recall.embedBacklog': { run: (w) => w.call('recall.embedBacklog', {}) },
  'recall.reindex': { run: (w) => w.call('recall.reindex', {}) },
  'clients.wake': { run: (w) => w.call('clients.wake', {}) },
  'clients.grant': { run: (w) => w.call('clients.grant', { client: CLIENT, grant: 'everything' }) },
  'clients.answerSuggestion': { run: (w) => w.call('clients.answerSuggestion', { narrow: [CLIENT] }) },
  'clients.propose': {
    run(w, dice) {
      const text = textOf(w.words.stated(false));
      return w.call('clients.propose', {
        text,
        excerpt: text,
        client: CLIENT,
        scope: dice.of([undefined, ...PROJECTS]),
      });
    },
  },
  'clients.proposePrune': {
    run: (w, dice) => w.call('clients.proposePrune', { ...memoryId(w, dice), client: CLIENT }),
  },
  'hooks.start': { run: (w) => w.call('hooks.start', SESSION) },
  'hooks.prompt': { run: (w, dice) => w.call('hooks.prompt', { ...SESSION, prompt: cue(w, dice) }) },
  'hooks.tool': {
    run: (w, dice) =>
      w.call('hooks.tool', { ...SESSION, tool: 'Bash', detail: 'make', error: dice.of(['It failed.', null]) }),
  },
  'hooks.transcript': {
    async run(w) {
      const [word, path] = [w.words.said(true), w.path('transcript.jsonl')];
      const sessionId = word.slice(3);
      const timestamp = new Date(w.rig.ctx.clock.now()).toISOString();
      const message = { role: 'user', content: textOf(word) };
      w.write(path, `${JSON.stringify({ type: 'user', uuid: sessionId, sessionId, timestamp, message })}\n`);
      await w.call('hooks.transcript', { sessionId, path, ended: true });
      w.owe('message', word);
    },
  },
};

export const STEPS: Steps = {
  ...MEMORY_STEPS,
  ...CHAT_STEPS,
  ...ATTACHMENT_STEPS,
  ...DATA_STEPS,
  ...PAGE_STEPS,
  ...OTHER_STEPS,
};

const nothing = (): Record<string, never> => ({});
const proposalId = (w: World, dice: Dice): { id: string } => ({ id: dice.recent(pending(w)).id });
const threadId = (w: World, dice: Dice): { id: string } => ({ id: dice.recent(conversations(w)) });

/** Each with an input, by which a test shows that it writes nothing when the user calls it. */
export const ONLY_READS: { [Name in MethodName]?: (w: World, dice: Dice) => Input<Name> } = {
  ...ATTACHMENT_READS,
  'chat.drafts': nothing,
  'chat.sent': nothing,
  'clients.log': nothing,
  'clients.preview': () => ({ client: CLIENT, grant: 'memories' }),
  'clients.whoHad': memoryId,
  'consolidation.estimate': (w, dice) => ({ importId: dice.recent(imports(w)) }),
  'consolidation.status': nothing,
  'conversations.list': (w, dice) => ({ query: cue(w, dice) }),
  'conversations.find': (w, dice) => ({ ...threadId(w, dice), text: cue(w, dice) }),
  'conversations.markdown': threadId,
  'conversations.messages': threadId,
  'dream.replay': nothing,
  'dream.stats': nothing,
  'forget.preview': (w, dice) => ({ target: { kind: 'phrase', text: cue(w, dice) } }),
  'imports.fullPath': (w) => ({ path: w.path('notes') }),
  'imports.list': nothing,
  'imports.preview'(w) {
    const file = w.path('note.md');
    w.write(file, 'A note.');
    return { paths: [file] };
  },
  'imports.previewUndo': (w, dice) => ({ id: dice.recent(imports(w)) }),
  'imports.watched': nothing,
  'instructions.list': nothing,
  'loops.list': nothing,
  'memory.core': nothing,
  'memory.graph': memoryId,
  'memory.health': nothing,
  'memory.inspect': memoryId,
  'memory.list': nothing,
  'memory.map': nothing,
  'memory.render': nothing,
  'memory.revisions': (w, dice) => ({ blockId: memoryId(w, dice).id }),
  'memory.scopes': nothing,
  'memory.stats': nothing,
  'memory.trace': memoryId,
  'pages.export': nothing,
  'pages.list': nothing,
  'pages.map': nothing,
  'pages.memories': (w, dice) => ({ id: givenPage(w, dice) }),
  'pages.of': (w, dice) => ({ blockId: memoryId(w, dice).id }),
  'pages.review': nothing,
  'pages.show': (w, dice) => ({ page: givenPage(w, dice) }),
  'privacy.get': memoryId,
  'privacy.list': nothing,
  'projects.list': nothing,
  'proposals.byAgent': nothing,
  'proposals.count': nothing,
  'proposals.counts': nothing,
  'proposals.history': nothing,
  'proposals.ids': nothing,
  'proposals.list': nothing,
  'proposals.show': proposalId,
  'proposals.similar': proposalId,
  'recall.status': nothing,
  'reminders.list': nothing,
  'reminders.read': () => ({ line: 'Water the plants tomorrow' }),
  'settings.get': nothing,
  'chatModel.get': nothing,
  'spend.summary': nothing,
  'threads.download': (w, dice) => ({ ...threadId(w, dice), name: 'plan.md' }),
  'threads.overview': nothing,
  'threads.readFile': (w, dice) => ({ ...threadId(w, dice), name: 'plan.md' }),
  'threads.show': threadId,
  'today.count': nothing,
  'today.get': nothing,
  'tools.approvals': nothing,
  'upkeep.backups': nothing,
  'upkeep.running': nothing,
};

/** About the machine, and not the user's data. */
export const OF_THE_MACHINE: Partial<Record<MethodName, string>> = {
  'clients.list': 'reads other programs’ settings',
  'connect.list': 'reads other programs’ settings',
  'connect.set': 'writes other programs’ settings',
  'imports.usualFolders': 'looks for other programs’ folders',
  'models.cancel': 'stops a download',
  'models.checkKey': 'calls the model’s service',
  'models.clearKey': 'writes the key’s file or the keychain',
  'models.install': 'downloads a model',
  'models.list': 'calls the model’s service',
  'models.offers': 'measures the machine',
  'models.setKey': 'writes the key’s file or the keychain',
  'providers.add': 'calls the model’s service',
  'providers.describe': 'is answered by the host',
  'providers.list': 'is answered by the host',
  'providers.refresh': 'calls the model’s service',
  'providers.remove': 'writes the key’s file or the keychain',
  'providers.setKey': 'writes the key’s file or the keychain',
  'providers.use': 'is answered by the host',
  'models.status': 'reads the models’ folder',
  'tools.add': 'starts another program',
  'tools.answer': 'calls another program',
  'tools.check': 'starts another program',
  'tools.enable': 'writes the list of tool servers',
  'tools.list': 'reads the list of tool servers',
  'tools.paste': 'starts other programs',
  'tools.permit': 'writes the list of tool servers',
  'tools.remove': 'writes the list of tool servers',
};
