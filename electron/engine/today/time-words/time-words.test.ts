import { Temporal } from 'temporal-polyfill';
import { expect, test } from 'vitest';
import { ruleInWords, wallTime } from '../calendar.ts';
import { readLine } from './line.ts';
import { readSchedule, type Schedule } from './schedule.ts';

/** A Wednesday, four days before the clocks go forward. */
const here = Temporal.ZonedDateTime.from('2026-03-25T14:00[Europe/Lisbon]');

function shown({ at, repeat }: Schedule, from = here): string {
  const time = wallTime(at, from).toPlainDateTime().toString({ smallestUnit: 'minute' }).replace('T', ' ');
  return repeat ? `${time}, ${ruleInWords(repeat.rule)}` : time;
}

test.each([
  ['on Friday at nine', '2026-03-27 09:00'],
  ['FRIDAY  9PM', '2026-03-27 21:00'],
  ['Wednesday at 9am', '2026-04-01 09:00'],
  ['Monday', '2026-03-30 09:00'],
  ['next Monday at half past ten', '2026-03-30 10:30'],
  ['tomorrow', '2026-03-26 09:00'],
  ['tomorrow evening', '2026-03-26 19:00'],
  ['the day after tomorrow at noon', '2026-03-27 12:00'],
  ['today', '2026-03-25 15:00'],
  ['by the end of the day', '2026-03-25 17:00'],
  ['tonight', '2026-03-25 20:00'],
  ['at five', '2026-03-25 17:00'],
  ['at nine', '2026-03-25 21:00'],
  ['07:30', '2026-03-26 07:30'],
  ['Friday at midnight', '2026-03-28 00:00'],
  ['in twenty minutes', '2026-03-25 14:20'],
  ['in half an hour', '2026-03-25 14:30'],
  ['in an hour and a half', '2026-03-25 15:30'],
  ['in 96 hours', '2026-03-29 15:00'],
  ['in 7 days', '2026-04-01 09:00'],
  ['in 2 weeks', '2026-04-08 09:00'],
  ['next week', '2026-04-01 09:00'],
  ['3 January', '2027-01-03 09:00'],
  ['April 2nd at 4.30pm', '2026-04-02 16:30'],
  ['on the 1st', '2026-04-01 09:00'],
  ['25/12/2026', '2026-12-25 09:00'],
  ['2026-04-01', '2026-04-01 09:00'],
  ['2026-04-01 18:15', '2026-04-01 18:15'],
  ['2026-04-01T18:15:00.000Z', '2026-04-01 19:15'],
  ['2026-04-01T18:15+09:00', '2026-04-01 10:15'],
  ['every day at 8', '2026-03-26 08:00, every day'],
  ['every evening at seven', '2026-03-25 19:00, every day'],
  ['every weekday at 8:30', '2026-03-26 08:30, every weekday'],
  ['Mondays and Thursdays at 6pm', '2026-03-26 18:00, every Monday and Thursday'],
  ['every other Friday', '2026-03-27 09:00, every 2 weeks on Friday'],
  ['monthly on the last day', '2026-03-31 09:00, every month'],
  ['every year on 3 January', '2027-01-03 09:00, every year'],
  ['every week 2026-04-01T18:15', '2026-04-01 18:15, every Wednesday'],
])('"%s" is %s', (words, expected) => {
  expect(shown(readSchedule(words, here))).toBe(expected);
});

test.each([
  ['whenever', /could not be read/],
  ['Friday-ish or so', /could not be read/],
  ['yesterday', /has passed/],
  ['2026-02-30', /no such day/],
  ['31 April', /could not be read/],
  ['04/05/2026', /day or the month first/],
  ['Monday 27 March', /does not agree/],
  ['Friday or Saturday', /more than one/],
  ['in May', /Which day/],
  ['2026-03-29T01:30', /clocks go forward/],
  ['2026-10-25T01:30', /comes twice/],
  ['every 5 minutes', /once a day/],
  ['every 0 days', /every 1 to/],
  ['9999-01-01', /years away/],
])('"%s" is refused, with the cause', (words, cause) => {
  expect(() => readSchedule(words, here)).toThrow(cause);
});

test.each([
  ['on Friday at nine to call the vet', 'Call the vet', '2026-03-27 09:00'],
  ['to call the vet tomorrow at 3pm, please.', 'Call the vet', '2026-03-26 15:00'],
  ['tomorrow to call Rui at five', 'Call Rui', '2026-03-26 17:00'],
  ['to buy 2 tickets for May on Friday', 'Buy 2 tickets for May', '2026-03-27 09:00'],
  ['to turn the oven on in 10 minutes', 'Turn the oven on', '2026-03-25 14:10'],
  ['to check in on Friday', 'Check in', '2026-03-27 09:00'],
  ['to send the weekly report every Friday at 4', 'Send the weekly report', '2026-03-27 16:00, every Friday'],
  ['to email April tomorrow', 'Email April', '2026-03-26 09:00'],
  ['to prepare for Monday tomorrow', 'Prepare for Monday', '2026-03-26 09:00'],
  ['to call Rui on Friday at 9 about the roof', 'Call Rui about the roof', '2026-03-27 09:00'],
  ['to pay rent on the first of every month', 'Pay rent', '2026-04-01 09:00, every month'],
  ['to call Rui later today', 'Call Rui', '2026-03-25 17:00'],
  ['in 2 hours: 水をやる', '水をやる', '2026-03-25 16:00'],
])('the line "%s" is split into its text and its time', (line, text, time) => {
  const read = readLine(line, here);
  expect(read && [read.text, shown(read)]).toEqual([text, time]);
});

test('a line with no time has none read into it', () => {
  expect(['buy 2 lemons', 'call April', 'read chapter 9'].map((line) => readLine(line, here))).toEqual([
    null,
    null,
    null,
  ]);
});

test('just after midnight, "tomorrow" counts from the day in that zone', () => {
  const tokyo = Temporal.ZonedDateTime.from('2026-03-01T00:20[Asia/Tokyo]');
  expect(shown(readSchedule('tomorrow at 8am', tokyo), tokyo)).toBe('2026-03-02 08:00');
});
