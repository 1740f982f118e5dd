import { type Command, Option } from 'commander';
import { type ConsolidationReport, ImportChoice, RECENT_DAYS, type Workload } from '#shared/api/consolidation.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Cli } from '../cli.ts';
import { counted } from '../terminal.ts';
import { isStillUnderWay } from '../waiting.ts';

const PROGRESS_EVERY_MS = 1000;

function dollars(usd: number): string {
  return usd > 0 && usd < 0.005 ? 'under $0.01' : `$${usd.toFixed(2)}`;
}

function describeWorkload({ conversations, messages, calls, costUsd }: Workload, model: string | null): string {
  const size = `${counted(conversations, 'conversation')}, ${counted(messages, 'message')}`;
  return model === null
    ? `${size}, at no cost`
    : `${size}, about ${counted(calls, 'call')} to ${model}, ${dollars(costUsd)}`;
}

/** Says what each import will cost, before any of it is spent. Without the option, an earlier choice stands. */
async function chooseImports(cli: Cli, option: ImportChoice | undefined): Promise<void> {
  for (const { importId, choice: earlier } of (await cli.call('consolidation.status', {})).imports) {
    const estimate = await cli.call('consolidation.estimate', { importId });
    const choice = option ?? estimate.lastChoice ?? 'all';
    if (choice === 'none') {
      cli.warn(`Import ${importId} is left out. "--imports all" takes it in.`);
    } else {
      const limit = estimate[choice].costUsd > 0 ? ` It stops at ${dollars(estimate.dailyBudgetUsd)} a day.` : '';
      const where = estimate.leavesFor === null ? '' : ` They are sent to ${estimate.leavesFor}.`;
      cli.warn(
        `Estimate for import ${importId}: ${describeWorkload(estimate[choice], estimate.model)}.${limit}${where}`,
      );
      const undecided = option === undefined && earlier === null && (estimate.all.costUsd > 0 || where !== '');
      if (undecided && process.stdin.isTTY)
        await cli.confirm(
          `Take in ${choice === 'all' ? 'all of it' : 'its recent part'}? "--imports" chooses otherwise.`,
          false,
        );
    }
    if (choice !== earlier) await cli.call('consolidation.choose', { importId, choice });
  }
}

async function runWithProgress(cli: Cli): Promise<ConsolidationReport> {
  const running = cli.call('consolidation.run', {});
  while (await isStillUnderWay(running, PROGRESS_EVERY_MS)) {
    const { pending } = await cli.call('consolidation.status', {});
    cli.progress(pending > 0 ? `Consolidating: ${counted(pending, 'conversation')} to go` : 'Distilling core memory');
  }
  return running;
}

function describeReport({
  conversations,
  proposals,
  archived,
  calls,
  costUsd,
  withoutModel,
  failures,
}: ConsolidationReport): string {
  if (conversations + proposals + archived + calls + failures.length === 0) return 'There is nothing to consolidate.';
  const spent = calls > 0 ? ` in ${counted(calls, 'call')}, for ${dollars(costUsd)}` : '';
  const lines = [`Consolidated ${counted(conversations, 'conversation')}${spent}.`];
  if (proposals > 0) lines.push(`${counted(proposals, 'proposal')} to review: see "reverie proposals list".`);
  if (archived > 0) lines.push(`Archived ${counted(archived, 'faded note')}.`);
  if (withoutModel)
    lines.push(
      'There is no chat model, so episodes are extracts. They are redone, and memories proposed, once there is one.',
    );
  return lines.join('\n');
}

export function addConsolidate(program: Command, cli: Cli): void {
  program
    .command('consolidate')
    .description('turn conversations into episodes and proposed memories, now')
    .addOption(
      new Option(
        '--imports <which>',
        `imported conversations to take in: all (unless you chose otherwise), their last ${RECENT_DAYS} days, or none`,
      ).choices(ImportChoice.options),
    )
    .action(async (options: { imports?: ImportChoice }) => {
      await chooseImports(cli, options.imports);
      const report = await runWithProgress(cli);
      const { model, unembedded } = await cli.call('recall.status', {});
      if (model !== null && unembedded > 0) {
        cli.progress(`Embedding ${counted(unembedded, 'block')}`);
        await cli.call('recall.embedBacklog', {});
      }
      cli.print(report, () => describeReport(report));
      const failure = report.failures.at(-1);
      if (!failure) return;
      const left = report.pending > 0 ? `${counted(report.pending, 'conversation')} left` : 'Core memory is left';
      throw new ReverieError(failure.code, `${failure.message}\n${left} for the next run; nothing was skipped.`);
    });
}
