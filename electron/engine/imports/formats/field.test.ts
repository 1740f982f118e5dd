import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { testEngine } from '../../../testing/engine.ts';
import { read } from '../../../testing/read-imports.ts';

const FIELD = join(import.meta.dirname, '../../../../../shared/data/field');

describe.skipIf(!existsSync(FIELD))('inputs in the shapes that users report (skipped without ../shared)', () => {
  test.each([
    ['01-teammate-messages', 1, 5, 0, 'user: Why does the log show a <teammate-message> tag?', /tabs|spreadsheet/],
    ['02-observer-sessions', 1, 2, 0, 'user: Ferries to Skarvik', /observ/],
    ['03-chatgpt-uploads/export/conversations.json', 1, 2, 0, 'user: I teach pottery', /astronaut|duke/],
    ['04-claude-code-rewind', 1, 6, 0, 'user: Expire it at midnight.', /Redis/],
    ['05-codex-rollback', 1, 4, 0, 'user: Show fares in kroner.', /dollars/],
    ['06-refusals-and-answers', 1, 4, 0, 'repository.\nuser: Always harbour time, in 24 hours\n', /rejected|lockfile/],
    ['07-claude-ai-pasted-text', 1, 4, 0, 'document: Allotment plan', /user: Allotment/],
    ['08-chatgpt-deep-research', 1, 3, 0, 'assistant: # Heating a boathouse', /[{}]/],
    ['09-chatgpt-canvas', 1, 5, 0, 'assistant: Toast\n\nAnselm once rowed to Skarvik for a quince.', /pear/],
    ['10-claude-ai-artifacts', 1, 3, 0, 'assistant: # Packing list', /OK/],
    ['11-invalid-front-matter', 0, 0, 1, 'tags: pottery\ndescription: The bisque', /^kiln/],
    ['22-embedded-data', 0, 0, 2, 'Compost goes behind the pond\n', /N4Igk|iVBOR/],
    ['23-codex-mentioned-files', 1, 4, 0, 'user: Children travel free.', /odile|request/],
    ['24-message-dates', 3, 7, 0, 'user: My bicycle has a belt drive.', /annotations/],
    ['33-textbundles', 0, 0, 3, 'Chapter one\n', /bakery|^text/m],
    ['34-unicode-names/labels.jsonl', 1, 3, 0, 'user: The second try worked.', /brûlée/],
  ])(
    '%s adds %i conversations, %i messages and %i memories',
    async (name, conversations, messages, memories, has, lacks) => {
      const path = join(FIELD, name);
      const paths = [name.startsWith('03') ? join(path, '..') : path];
      expect(await testEngine().call('imports.run', { paths })).toMatchObject({ conversations, messages, memories });
      const found = await read(path);
      const all = [...found.turns, ...found.memories.map(({ text }) => text)].join('\n');
      expect(all).toContain(has);
      expect(all).not.toMatch(lacks);
    },
  );
});
