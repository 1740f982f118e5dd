import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MULTILINGUAL } from '../../../adapters/hub/catalogue.ts';
import { testEngine } from '../../../testing/engine.ts';
import { embedderFrom, testModelsFolder } from '../../../testing/models.ts';
import { candidate, creating } from '../../../testing/proposals.ts';
import { propose } from '../propose.ts';
import { screen } from './screen.ts';

test('one fact in German and in English is one memory, and a question in either finds it', async ({
  skip,
  onTestFinished,
}) => {
  if (!existsSync(join(testModelsFolder(), MULTILINGUAL.file)))
    return skip('The multilingual model is a large download. "npm run bench:languages" fetches it.');
  const embedder = await embedderFrom(MULTILINGUAL);
  onTestFinished(() => embedder.close());
  const t = testEngine({ embedder, lifetime: 'short' });
  await t.call('memory.remember', { text: 'Meine Schwester wohnt in Berlin.' });
  expect((await t.call('recall.search', { cue: 'Where does my sister live?' })).hits).toHaveLength(1);
  const texts = ['My sister lives in Berlin.', 'My brother lives in Berlin.', 'My sister does not live in Berlin.'];
  const screened = await screen(
    t.ctx,
    texts.map((text) => candidate(t.ctx, creating(text))),
  );
  expect(screened.map((one) => propose(t.ctx, one).outcome)).toEqual(['known', 'proposed', 'proposed']);
}, 120_000);
