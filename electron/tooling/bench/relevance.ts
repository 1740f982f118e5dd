// Ranking among long-term memories, and whether recall keeps quiet when nothing bears on a cue.
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { table } from '../../hosts/cli/terminal.ts';
import { benchEmbedder, linesOf, Message, setsIn, withStore } from './histories.ts';
import { withInterval } from './report.ts';

/** Model-written, as are the next. No personal memory bears on them. */
const UNRELATED = [
  'What is the derivative of a logarithm?',
  'Explain TCP congestion control',
  'How do I rebase a branch?',
  'What is the boiling point of tungsten?',
  'Write a regex for dates',
  'Convert 14 miles to kilometres',
  'Who won the battle of Hastings?',
  'Why is the sky blue?',
  'How does a heat pump work?',
  'What is the capital of Mongolia?',
  'Sort this list in Python',
  'Is 391 a prime number?',
  'What causes inflation?',
  'How far away is Saturn?',
  'Fix the off-by-one error in this loop',
  'What does a mitochondrion do?',
  'Translate "invoice" into Hungarian',
  'How are glaciers formed?',
  'What is a mutex?',
  'Explain the difference between mass and weight',
];
const NONSENSE = [
  'asdfghjkl',
  'xqzvbn wrtplk',
  'qwerty uiop',
  'zzzzzz',
  'blorf snizzle grak',
  'jjkjkj hhgh',
  'florbnak',
  'xyzzy plugh',
  'kdjfhg skdjfh',
  'wibble frobnitz',
  'aaaa bbbb cccc',
  'zxcvbnm',
  'gronkle vexmire',
  'ppqqrr',
  'snarfblat quux',
  'mnbvc lkjhg',
  'thrumbo glaxnid',
  'hjkl hjkl',
  'vvv www',
  'ooglaflarp',
];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: 'string', default: 'light' } },
});
const sets = setsIn(
  positionals,
  'npm run bench:relevance -- FOLDER [--model NAME]\nEach history also needs others.jsonl.',
);
const embedder = await benchEmbedder(values.model);

const results = new Map<string, number[]>();
function note(measure: string, value: number | boolean): void {
  results.set(measure, [...(results.get(measure) ?? []), Number(value)]);
}

for (const { file, questions } of sets.flatMap(({ histories }) => histories)) {
  await withStore(embedder, async ({ call }) => {
    const ids = new Map<string | undefined, string>();
    for (const { id, content } of linesOf(file, Message))
      ids.set(id, (await call('memory.remember', { text: content, type: 'fact' })).id);
    for (const { text } of linesOf(join(dirname(file), 'others.jsonl'), z.object({ text: z.string() })))
      await call('memory.remember', { text, type: 'fact' });
    await call('recall.embedBacklog', {});
    for (const { cue, evidence } of questions) {
      const isWanted = ({ id }: { id: string }): boolean => id === ids.get(evidence[0]);
      const place = (await call('recall.search', { cue, tier: 'ltm' })).hits.findIndex(isWanted);
      const context = await call('recall.context', { cue });
      note('the memory is the first hit', place === 0);
      note('it is in the first ten', place >= 0);
      note("it is in a turn's context", context.hits.some(isWanted));
      note('memories in that context', context.hits.length);
    }
    for (const cue of UNRELATED)
      note('an unrelated cue is given no memory', (await call('recall.context', { cue })).text === '');
    for (const cue of NONSENSE) note('nonsense has no hits', (await call('recall.search', { cue })).hits.length === 0);
  });
}
await embedder.close();
console.log(
  table([[`With ${embedder.name}`, ''], ...Array.from(results, ([name, values]) => [name, withInterval(values)])]),
);
