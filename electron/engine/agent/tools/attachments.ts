import { z } from 'zod';
import type { Passage } from '#shared/api/attachments.ts';
import { ReverieError } from '#shared/errors.ts';
import { Name } from '#shared/memory.ts';
import { attachmentsSeenBy, documentMarkup } from '../../attachments/index.ts';
import { BOOKKEEPING, passagesOf } from '../../data/index.ts';
import { element, section } from '../../kernel/index.ts';
import { fold } from '../../text/index.ts';
import { defineTool } from './tool.ts';

const Reading = z.object({
  name: Name.optional().describe("The file's name or id"),
  from: z.int().min(1).default(1).describe('The number of the passage to start at'),
  page: z.int().min(1).optional().describe('Starts at this page of a PDF'),
  find: Name.optional().describe('Starts at the next passage that holds these very words'),
});

function startOf(passages: readonly Passage[], { from, page = 0, find = '' }: z.infer<typeof Reading>): number {
  const start = passages.findIndex(
    (passage, index) => index + 1 >= from && (passage.page ?? page) >= page && fold(passage.text).includes(fold(find)),
  );
  if (start === -1) throw new ReverieError('not-found', `None of its ${passages.length} passages fits that.`);
  return start;
}

/** Recall does not do for this: it finds only what is like a cue, and nothing of an incognito conversation. */
export const readAttachmentTool = defineTool({
  name: 'read_attachment',
  description: 'Read the text of a file that the user attached to this conversation. With no name, it lists them.',
  input: Reading,
  detail: ({ name = 'all files', page, find }) => [name, page && `page ${page}`, find].filter(Boolean).join(', '),
  run({ ctx, thread, turn, tokens }, reading) {
    const files = attachmentsSeenBy(ctx, thread.id);
    const wanted = reading.name;
    if (wanted === undefined)
      return section(
        'files',
        files.map(({ id, name, kind, pages }) => element('file', { id, kind, pages }, name)),
      );
    const file = files.findLast(({ id, name }) => id === wanted || fold(name) === fold(wanted));
    if (!file) throw new ReverieError('not-found', 'No attached file has that name. Leave it out, to list them.');
    if (!file.hasText) throw new ReverieError('invalid-input', 'That file has no text, and can only be looked at.');
    const passages = passagesOf(ctx, BOOKKEEPING, file.id);
    const { markup, shown } = documentMarkup(file, passages, startOf(passages, reading), tokens);
    turn.givenIds.push(...shown.map(({ id }) => id));
    return markup;
  },
});
