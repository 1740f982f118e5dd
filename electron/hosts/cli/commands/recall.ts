import { createInterface } from 'node:readline';
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Input } from '#shared/api/index.ts';
import type { Recalled } from '#shared/api/recall.ts';
import { Level } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import type { Cli } from '../cli.ts';
import { wholeNumber } from '../options.ts';
import { counted, table, toJson } from '../terminal.ts';

type RecallOptions = Omit<Input<'recall.search'>, 'cue'>;

const ISO_DATE = /^(\d{4}-\d{2}-\d{2})([T ]\d.*)?$/;

/** A day with no time means the end of that day, here. */
function instant(text: string): Instant {
  const [, day = '', time = 'T23:59:59.999'] = ISO_DATE.exec(text) ?? [];
  const at = Date.parse(day + time);
  // Date.parse takes 30 February for a day in March.
  if (day === '' || Number.isNaN(at) || new Date(day).toJSON().slice(0, 10) !== day)
    throw new InvalidArgumentError('It must be a date such as 2026-05-15 or 2026-05-15T09:00:00Z.');
  return at;
}

function caveat({ lexicalOnly, unembedded }: Recalled): string | null {
  if (lexicalOnly) return 'Recalled by words alone: no embedding model is working. "reverie memory init" sets one up.';
  if (unembedded > 0) return `${counted(unembedded, 'block')} not embedded yet can be found by words alone.`;
  return null;
}

function describe({ hits }: Recalled): string {
  if (hits.length === 0) return 'Nothing matches.';
  return table(
    hits.map(({ score, tier, type, id, preview, role, speaker }) => {
      const from = role === 'document' && speaker !== null ? `${speaker}: ` : '';
      return [score.toFixed(2), tier, type, id, from + preview];
    }),
  );
}

async function recallEach(cli: Cli, cue: string, options: RecallOptions): Promise<void> {
  const fromInput = cue === '-';
  let warned = options.lexicalOnly === true;
  for await (const line of fromInput ? createInterface({ input: process.stdin, crlfDelay: Infinity }) : [cue]) {
    const recalled = await cli.call('recall.search', { ...options, cue: line });
    cli.print(recalled, () => (fromInput ? toJson(recalled) : describe(recalled)));
    const warning = caveat(recalled);
    if (warning !== null && !warned) cli.warn(warning);
    warned ||= warning !== null;
  }
}

async function reindex(cli: Cli): Promise<void> {
  const stop = (await cli.client()).subscribe((event) => {
    if (event.type === 'recall.progress') cli.progress(`Embedding: ${event.done} of ${counted(event.total, 'block')}`);
  });
  const status = await cli.call('recall.reindex', {}).finally(stop);
  const { model, embedded, unembedded } = status;
  cli.print(status, () => {
    const byWords = `Indexed ${counted(embedded + unembedded, 'block')} by words`;
    return model === null
      ? `${byWords}. There is no embedding model: "reverie memory init" sets one up.`
      : `${byWords}, and ${embedded.toLocaleString('en')} by meaning with ${model}.`;
  });
}

export function addRecall(memory: Command, cli: Cli): void {
  memory
    .command('recall <cue>')
    .description('ranked hits for a cue; "-" reads one cue a line, and prints one JSON line for each')
    .option('-k <count>', 'how many hits', wholeNumber, 10)
    .addOption(new Option('--tier <tier>', 'only this tier').choices(['any', 'stm', 'ltm']).default('any'))
    .addOption(new Option('--level <level>', 'only this level').choices(Level.options))
    .option('--scope <project>', 'only that project, and what holds everywhere')
    .option('--as-of <date>', 'what had been said, and what held, at that date', instant)
    .option('--archived', 'find archived notes too')
    .option('--lexical-only', 'go by words alone, and load no model')
    .action((cue: string, options: RecallOptions) => recallEach(cli, cue, options));
  memory
    .command('context <cue>')
    .description('the recalled text that a chat turn would be given')
    .option('--budget <tokens>', 'the most that it may take (default: the contextTokens setting)', wholeNumber)
    .option('--scope <project>', 'only that project, and what holds everywhere')
    .action(async (cue: string, options: { budget?: number; scope?: string }) => {
      const context = await cli.call('recall.context', { ...options, cue });
      if (context.text === '' && !cli.json()) cli.warn('Nothing in memory bears on that.');
      else cli.print(context, () => context.text);
    });
  memory
    .command('reindex')
    .description('rebuild both indexes; it resumes if interrupted')
    .action(() => reindex(cli));
}
