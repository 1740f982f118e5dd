import type { Here } from '../calendar.ts';
import { type Schedule, scheduleIn } from './schedule.ts';

const MOST_TIME_WORDS = 14;
const LEAD = /^(?:to|that|about|of)\s+/i;
/** The first word of "on in ten minutes" belongs to "turn the oven on". */
const ENDS_A_VERB = /^(?:on|in) (?:on|in|at|by|today|tonight|tomorrow|every)\b/i;

/** The ways to read a line as a time and a text, the longest time first. */
function* splits(line: string): Generator<[time: string, text: string]> {
  const words = line.split(/\s+/);
  const most = Math.min(MOST_TIME_WORDS, words.length);
  const cuts = Array.from({ length: most }, (_, index) => most - index);
  const part = (from: number, to?: number): string => words.slice(from, to).join(' ');
  const leads = cuts.filter((count) => LEAD.test(part(count)));
  // "tomorrow to call Rui at five" has its time on both sides.
  const [, middle, clock] = /^(.*?)\s+(at\s+\S+(?:\s+[ap]\.?m\.?)?)$/i.exec(line) ?? [];
  if (middle && clock)
    for (const count of leads)
      if (!/\b(at|in|[ap]m|noon)\b|:|\d[ap]m/i.test(part(0, count)))
        yield [`${part(0, count)} ${clock}`, middle.split(/\s+/).slice(count).join(' ')];
  for (const count of leads) yield [part(0, count), part(count)];
  for (const count of cuts) if (!ENDS_A_VERB.test(part(-count))) yield [part(-count), part(0, -count)];
  for (const count of cuts) yield [part(0, count), part(count)];
  // "call Rui tomorrow about the roof" has it in the middle.
  for (const end of leads)
    for (let start = 1; start < end; start++) yield [part(start, end), `${part(0, start)} ${part(end)}`];
}

/** For a line that holds both: "on Friday at nine to call the vet", or "call the vet tomorrow". The text may be empty. */
export function readLine(line: string, here: Here): (Schedule & { text: string }) | null {
  for (const [time, rest] of splits(line.trim().replace(/(?:,?\s+please)?[\s.!?]*$/i, ''))) {
    const schedule = scheduleIn(time, here);
    const text = rest.replace(LEAD, '').replace(/^[\s:,–—-]+|[\s:,]+$/g, '');
    if (schedule) return { ...schedule, text: text.charAt(0).toUpperCase() + text.slice(1) };
  }
  return null;
}
