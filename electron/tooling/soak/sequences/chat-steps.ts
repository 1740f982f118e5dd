import type { Block } from '#shared/memory.ts';
import { type Dice, PROJECTS, type Steps } from './step.ts';
import { claimsOf } from './view.ts';
import { textOf, wordsIn } from './words.ts';
import type { World } from './world.ts';

export function conversations(w: World): string[] {
  return w.ids(`SELECT id FROM thread WHERE kind = 'conversation' AND NOT incognito ORDER BY rowid`);
}

const asked = (w: World): Block[] => w.view.messages.filter(({ role }) => role === 'user');

async function send(w: World, threadId: string | undefined): Promise<{ threadId: string; messageId: string }> {
  const word = w.words.said(true);
  const sent = await w.call('chat.send', { text: textOf(word), threadId });
  w.owe('message', word);
  return sent;
}

/** Asks, and gives the conversation once half of the reply has been shown. */
async function halfAnswered(w: World, dice: Dice, then: 'fail' | 'hang'): Promise<string> {
  const target = dice.recent(['new', ...conversations(w)]);
  const { promise, resolve } = Promise.withResolvers<undefined>();
  w.brain.halfway = () => {
    resolve(undefined);
    return then;
  };
  const { threadId } = await send(w, target);
  await promise;
  return threadId;
}

async function whileDown(w: World, work: () => Promise<unknown>): Promise<void> {
  w.brain.down = true;
  try {
    await work();
    await w.rig.idle();
  } finally {
    w.brain.down = false;
  }
}

export const CHAT_STEPS: Steps = {
  'chat.send': { weight: 3, run: (w, dice) => send(w, dice.recent([undefined, 'new', ...conversations(w)])) },
  'chat.ask': {
    weight: 2,
    async run(w, dice) {
      const word = w.words.said(true);
      await w.call('chat.ask', { text: textOf(word), threadId: 'new', scope: dice.of([undefined, ...PROJECTS]) });
      w.owe('message', word);
    },
  },
  'chat.answer': {
    run: async (w) => w.call('chat.answer', { messageId: (await send(w, 'new')).messageId }),
  },
  'chat.stop': { run: async (w, dice) => w.call('chat.stop', { threadId: await halfAnswered(w, dice, 'hang') }) },
  'threads.cancel': { run: async (w, dice) => w.call('threads.cancel', { id: await halfAnswered(w, dice, 'hang') }) },
  'a reply fails half-way': { run: (w, dice) => halfAnswered(w, dice, 'fail') },
  'a message while the model is down': {
    run: (w, dice) => whileDown(w, () => send(w, dice.recent(['new', ...conversations(w)]))),
  },
  'chat.retry': { weight: 2, run: (w, dice) => w.call('chat.retry', { threadId: dice.recent(conversations(w)) }) },
  'answer again while the model is down': {
    run: (w, dice) => whileDown(w, () => w.call('chat.retry', { threadId: dice.recent(conversations(w)) })),
  },
  'threads.retry': {
    run: (w, dice) =>
      w.call('threads.retry', {
        id: dice.recent(w.ids(`SELECT id FROM thread WHERE state IN ('failed', 'cancelled') ORDER BY rowid`)),
      }),
  },
  'chat.chooseVersion': {
    run: (w, dice) =>
      w.call('chat.chooseVersion', {
        messageId: dice.recent(w.view.messages.filter(({ position }) => position === null)).id,
      }),
  },
  'chat.edit': {
    weight: 2,
    async run(w, dice) {
      const word = w.words.said(true);
      await w.call('chat.edit', { messageId: dice.recent(asked(w)).id, text: textOf(word) });
      w.owe('message', word);
    },
  },
  'an earlier answer is given again': {
    run(w, dice) {
      const { id, threadId } = dice.recent(w.view.messages.filter(({ role }) => role === 'assistant'));
      return w.call('chat.retry', { threadId: threadId ?? '', answerId: id });
    },
  },
  'conversations.shelve': {
    run: (w, dice) =>
      w.call('conversations.shelve', {
        id: dice.recent(conversations(w)),
        shelf: dice.of(['pinned', 'archived', null]),
      }),
  },
  'chat.reroute': {
    async run(w, dice) {
      const { id: messageId, threadId: from } = dice.recent(asked(w));
      const { title } = (await w.rig.call('threads.show', { id: from ?? '' })).thread;
      await w.call('chat.reroute', { messageId, threadId: dice.of(['new', ...conversations(w)]) });
      // A conversation that is left empty goes.
      w.allow(claimsOf('title', wordsIn(title)));
    },
  },
  'chat.saveDraft': {
    async run(w, dice) {
      const [key, word] = [dice.of(['home', 'quick']), w.words.said(true)];
      const { [key]: replaced = '' } = await w.rig.call('chat.drafts', {});
      await w.call('chat.saveDraft', { key, text: textOf(word) });
      w.allow(claimsOf('draft', wordsIn(replaced)));
      w.owe('draft', word);
    },
  },
  'conversations.create': {
    async run(w) {
      const id = w.incognito?.id ?? (await w.call('conversations.create', { incognito: true })).id;
      const word = w.words.said(true);
      await w.call('chat.ask', { text: textOf(word), threadId: id });
      w.incognito = { id, words: [...(w.incognito?.words ?? []), word, ...w.brain.shown.splice(0)] };
    },
  },
  'conversations.close': {
    async run(w, dice) {
      await w.call('conversations.close', { id: w.incognito?.id ?? dice.recent(conversations(w)) });
      w.endIncognito();
    },
  },
  'conversations.update': {
    async run(w, dice) {
      const [id, word] = [dice.recent(conversations(w)), w.words.said(true)];
      const { title } = (await w.rig.call('threads.show', { id })).thread;
      await w.call('conversations.update', { id, title: textOf(word), scope: dice.of([undefined, null, ...PROJECTS]) });
      w.allow(claimsOf('title', wordsIn(title)));
      w.owe('title', word);
    },
  },
  'capture.rememberMessage': {
    weight: 2,
    run: (w, dice) => w.call('capture.rememberMessage', { messageId: dice.recent(asked(w)).id }),
  },
  'capture.finish': { run: (w, dice) => w.call('capture.finish', { threadId: dice.recent(conversations(w)) }) },
};
