import { parseArgs } from 'node:util';
import { screen } from '../../engine/review/index.ts';
import { table } from '../../hosts/cli/terminal.ts';
import { pastConversation } from '../../testing/builders.ts';
import { candidate, creating } from '../../testing/proposals.ts';
import { benchEmbedder, linesOf, Message, setsIn, withStore } from './histories.ts';
import { withInterval } from './report.ts';
import { FACTS, NEAR_MISSES } from './two-languages.ts';

const OTHERS = { messages: 400, perConversation: 20 } as const;
const FIRST_HITS = 3;

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { model: { type: 'string', default: 'multilingual' } },
});
const [set] = setsIn(positionals, 'npm run bench:languages -- FOLDER [--model NAME]');
const others = linesOf(set?.histories[0]?.file ?? '', Message).slice(0, OTHERS.messages);
const embedder = await benchEmbedder(values.model);

function foundAmongOthers(pairs: readonly (readonly [fact: string, cue: string])[]): Promise<number[]> {
  return withStore(embedder, async (rig) => {
    for (let from = 0; from < others.length; from += OTHERS.perConversation)
      pastConversation(
        rig.ctx,
        others.slice(from, from + OTHERS.perConversation).map(({ content }) => ({ role: 'user', text: content })),
      );
    for (const [fact] of pairs) pastConversation(rig.ctx, [fact]);
    await rig.call('recall.embedBacklog', {});
    const found = [];
    for (const [fact, cue] of pairs) {
      const { hits } = await rig.call('recall.search', { cue, k: FIRST_HITS });
      found.push(Number(hits.some(({ preview }) => preview === fact)));
    }
    return found;
  });
}

function takenAsKnown(texts: readonly string[]): Promise<number[]> {
  return withStore(embedder, async (rig) => {
    for (const [text] of FACTS) await rig.call('memory.remember', { text });
    const screened = await screen(
      rig.ctx,
      texts.map((text) => candidate(rig.ctx, creating(text))),
    );
    return screened.map(({ resembles = [] }) => Number(resembles.length > 0));
  });
}

const rows = {
  'said in another language, asked in English': await foundAmongOthers(FACTS.map(([fact, , , cue]) => [fact, cue])),
  'said in English, asked in another language': await foundAmongOthers(FACTS.map(([, cue, fact]) => [fact, cue])),
  'said and asked in English': await foundAmongOthers(FACTS.map(([, , fact, cue]) => [fact, cue])),
  'a translation is taken as known': await takenAsKnown(FACTS.map(([, , fact]) => fact)),
  'a near miss is taken as known': await takenAsKnown(NEAR_MISSES),
};
await embedder.close();
console.log(
  `${FACTS.length} facts, in the first ${FIRST_HITS} hits among ${others.length} other messages, with ${embedder.name}`,
);
console.log(
  table([
    ['', 'all', 'the second half'],
    ...Object.entries(rows).map(([name, all]) => [name, withInterval(all), withInterval(all.slice(all.length / 2))]),
  ]),
);
