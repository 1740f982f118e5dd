import { expect, test } from 'vitest';
import { DAY, factDay, instantOfDay, isoDay } from '#shared/time.ts';
import { pastConversation } from '../testing/builders.ts';
import { testEngine } from '../testing/engine.ts';
import { inZone } from '../testing/zone.ts';

const EVENING = Date.parse('2026-03-15T01:17Z');

test('an evening’s words, stamped in UTC or remembered, have the local day; those from elsewhere keep their own', async () => {
  inZone('America/Los_Angeles');
  const t = testEngine({ now: EVENING });
  pastConversation(t.ctx, [{ text: 'I glazed the teapot.', utcOffset: 0 }], { createdAt: EVENING });
  pastConversation(t.ctx, [{ text: 'I fired the jug.', utcOffset: 540 }], { createdAt: EVENING });
  await t.call('memory.remember', { text: 'The kiln is blue.' });
  const dateOf = async (cue: string) => /date="(.+?)"/.exec((await t.call('recall.context', { cue })).text)?.[1];
  expect([await dateOf('teapot'), await dateOf('kiln'), await dateOf('jug')]).toEqual([
    '2026-03-14',
    '2026-03-14',
    '2026-03-15',
  ]);
});

// Santiago's clocks skip a midnight, and Amsterdam's were not a whole number of minutes from UTC.
test.each(['America/Los_Angeles', 'Pacific/Kiritimati', 'America/Santiago', 'Europe/Amsterdam', 'UTC'])(
  'in %s a day reads back as it was typed, and as format 1 kept it',
  (zone) => {
    inZone(zone);
    const days = Array.from({ length: 365 }, (_, day) => new Date(Date.UTC(2026) + day * DAY).toJSON().slice(0, 10));
    for (const day of [...days, '1850-01-01']) {
      const [start, end] = [instantOfDay(day, 'start') ?? NaN, instantOfDay(day, 'end') ?? NaN];
      expect([factDay(start), factDay(end), factDay(Date.parse(day))]).toEqual([day, day, day]);
      expect([isoDay(start - 1), isoDay(end + 1)]).not.toContain(day);
    }
  },
);

test.each(['2026-02-30', '2026-5-1', 'May 1', '2026', ''])('"%s" is no day', (text) => {
  expect(instantOfDay(text, 'start')).toBeNull();
});

test('a memory still holds as of its last day, and not as of the next', async () => {
  inZone('Asia/Kolkata');
  const t = testEngine();
  await t.call('memory.remember', { text: 'The permit is valid.', validUntil: instantOfDay('2099-01-31', 'end') });
  const foundOn = async (day: string) =>
    (await t.call('recall.search', { cue: 'permit', asOf: Date.parse(`${day}T23:59:59.999+05:30`) })).hits.length;
  expect([await foundOn('2099-01-31'), await foundOn('2099-02-01')]).toEqual([1, 0]);
});
