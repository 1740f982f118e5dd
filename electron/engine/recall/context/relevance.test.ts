import { expect, test } from 'vitest';
import { testEngine } from '../../../testing/engine.ts';

test('by words alone, a prompt is given some of many like-worded memories', async () => {
  const t = testEngine();
  for (let n = 0; n < 150; n++) await t.call('memory.remember', { text: `Deploy the billing service to region ${n}` });
  const { hits } = await t.call('recall.context', {
    cue: 'Please deploy the billing service before tonight, carefully',
  });
  expect(hits.length).toBeGreaterThanOrEqual(3);
});
