import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { reply, startFakeAnthropic } from '../../../testing/fake-anthropic/index.ts';
import { scratchUser } from '../../../testing/scratch-user.ts';

test('a script that is not asked again keeps to the recent part of an import, as was chosen for another model', async () => {
  const user = scratchUser();
  const file = join(user.home, 'history.jsonl');
  const said = ['2020-01-01', '2024-01-01'].map((day) =>
    JSON.stringify({ conversation: day, role: 'user', content: `I kept bees on ${day}.`, timestamp: `${day}T09:00Z` }),
  );
  writeFileSync(file, said.join('\n'));
  await user.reverie(['import', file]);
  expect(await user.reverie(['consolidate', '--imports', 'recent'])).toMatchObject({ code: 0 });

  const fake = await startFakeAnthropic();
  onTestFinished(() => fake.close());
  fake.respond(() => reply.json({ p1: 'Bees.', memories: [], takenBack: [] }));
  Object.assign(user.env, { ANTHROPIC_BASE_URL: fake.baseUrl, ANTHROPIC_API_KEY: fake.apiKey });
  expect(await user.reverie(['consolidate'])).toMatchObject({ code: 0 });
  expect(JSON.stringify(fake.requests)).toContain('bees on 2024');
  expect(JSON.stringify(fake.requests)).not.toContain('bees on 2020');
});
