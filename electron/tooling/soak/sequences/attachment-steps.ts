import { conversations } from './chat-steps.ts';
import type { Dice, Steps } from './step.ts';
import { textOf } from './words.ts';
import type { World } from './world.ts';

async function add(w: World, text: string): Promise<string> {
  return (await w.call('attachments.add', { name: 'note.txt', base64: Buffer.from(text).toString('base64') })).id;
}

export const ATTACHMENT_STEPS: Steps = {
  'attachments.add': {
    async run(w, dice) {
      const word = w.words.said(true);
      const attachmentIds = [await add(w, textOf(word))];
      await w.call('chat.send', { text: '', attachmentIds, threadId: dice.recent(['new', ...conversations(w)]) });
      w.owe('message', word);
    },
  },
  'attachments.held': { run: async (w) => w.call('attachments.held', { ids: [await add(w, 'Not sent yet.')] }) },
  'attachments.discard': { run: async (w) => w.call('attachments.discard', { ids: [await add(w, 'Not sent.')] }) },
};

const fileId = (w: World, dice: Dice): { id: string } => ({
  id: dice.recent(w.ids('SELECT id FROM attachment ORDER BY rowid')),
});

export const ATTACHMENT_READS = {
  'attachments.holding': (w: World, dice: Dice) => ({ blockId: fileId(w, dice).id }),
  'attachments.thumbnail': fileId,
  'attachments.passages': fileId,
  'attachments.bytes': fileId,
};
