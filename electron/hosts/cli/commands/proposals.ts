import { type Command, Option } from 'commander';
import type { BulkResult, QueueFilter } from '#shared/api/review.ts';
import { ReverieError } from '#shared/errors.ts';
import { LIMITS } from '#shared/limits.ts';
import {
  type Draft,
  draftsOf,
  patchDraft,
  type Proposal,
  ProposalKind,
  ProposalOrigin,
  ProposalState,
} from '#shared/proposal.ts';
import type { Cli } from '../cli.ts';
import { editInEditor } from '../editor.ts';
import { wholeNumber } from '../options.ts';
import { type EditOptions, patchFrom, withEditOptions } from './change.ts';
import { detailText, groupsText, historyText, joinParts, queueText, splitParts } from './proposals-text.ts';

type Filter = Partial<Pick<QueueFilter, 'kind' | 'origin' | 'search'>>;
type Listing = Filter & { state?: ProposalState; limit?: number; byPage?: boolean };
type Choice = Filter & { all?: boolean; page?: string; seen?: string; yes?: boolean };

const SEEN = ['--seen <version>', 'refuse if it has changed since "proposals show" gave this version'] as const;

function withFilters(command: Command): Command {
  return command
    .addOption(new Option('--kind <kind>', 'only this kind').choices(ProposalKind.options))
    .addOption(new Option('--origin <origin>', 'only from there').choices(ProposalOrigin.options))
    .option('--search <words>', 'only those that hold these words');
}

function saveEdit(cli: Cli, proposal: Proposal, options: EditOptions, seen: string): Promise<Proposal> {
  const save = (drafts: Draft[]): Promise<Proposal> => cli.call('proposals.edit', { id: proposal.id, drafts, seen });
  const drafts = draftsOf(proposal);
  const [first, ...others] = drafts;
  if (!first)
    throw new ReverieError(
      'invalid-input',
      `A proposal to ${proposal.kind} has no wording to edit. Approve it or reject it.`,
    );
  const patch = patchFrom(options);
  if (patch) return save([patchDraft(first, patch), ...others]);
  return editInEditor(cli.env, joinParts(drafts), (edited) =>
    save(splitParts(edited).map((text, index) => ({ ...(drafts[index] ?? first), text }))),
  );
}

function onlyOne(ids: readonly string[], { all, page, seen }: Choice): string | undefined {
  if (page !== undefined && !all) throw new ReverieError('invalid-input', '--page narrows --all. Give both.');
  if (ids.length > 0 === Boolean(all))
    throw new ReverieError('invalid-input', 'Name the proposals by id, or give --all, but not both.');
  if (seen !== undefined && ids.length !== 1)
    throw new ReverieError('invalid-input', '--seen is the version of one proposal. Name one.');
  return ids.length === 1 ? ids[0] : undefined;
}

/** Says what else approving will do. At a terminal it then asks; a script goes on. */
async function warnFirst(cli: Cli, proposals: readonly Proposal[], { yes }: Choice): Promise<void> {
  const warned = proposals.filter(({ warnings }) => warnings.length > 0);
  for (const { text, warnings } of warned)
    cli.warn([...(proposals.length > 1 ? [`${text}\n `] : []), ...warnings].join(' '));
  if (warned.length > 0 && process.stdin.isTTY) await cli.confirm('Approve?', yes);
}

/** A group as "proposals list --by-page" gives it under the same filter, by its key or its title. */
async function groupOf(cli: Cli, filter: Filter, page: string): Promise<Proposal[]> {
  await cli.call('pages.catchUp', {});
  const { groups } = await cli.call('pages.review', { ...filter, lines: LIMITS.idsPerCall });
  const [group, ...others] = groups.filter(
    ({ key, title }) => key === page || title.toLowerCase() === page.toLowerCase(),
  );
  if (group && others.length === 0) return group.proposals;
  const trouble = group ? 'Several groups are' : 'No group is';
  throw new ReverieError(
    'invalid-input',
    `${trouble} called "${page}". "proposals list --by-page" gives each one's key.`,
  );
}

async function decideMany(
  cli: Cli,
  named: string[],
  choice: Choice,
  decision: 'approve' | 'reject',
  reason?: string,
): Promise<void> {
  const { all, page, kind, origin, search } = choice;
  const filter = all ? { kind, origin, search } : {};
  const proposals =
    page === undefined ? (await cli.call('proposals.list', filter)).proposals : await groupOf(cli, filter, page);
  const chosen = new Map(
    proposals.filter(({ id }) => all ?? named.includes(id)).map((proposal) => [proposal.id, proposal]),
  );
  const ids = all ? [...chosen.keys()] : named;
  if (decision === 'approve') await warnFirst(cli, [...chosen.values()], choice);
  const result: BulkResult = { verdictIds: [], failed: [] };
  for (let start = 0; start < ids.length; start += LIMITS.idsPerCall) {
    const some = ids.slice(start, start + LIMITS.idsPerCall);
    const seen = Object.fromEntries(some.flatMap((id) => chosen.get(id) ?? []).map(({ id, version }) => [id, version]));
    const part = await cli.call('proposals.decideMany', { ids: some, decision, reason, seen });
    result.verdictIds.push(...part.verdictIds);
    result.failed.push(...part.failed);
  }
  cli.print(result, () => `${decision === 'approve' ? 'Approved' : 'Rejected'} ${result.verdictIds.length}.`);
  const [failure] = result.failed;
  if (failure)
    throw new ReverieError(
      'conflict',
      `${result.failed.length} could not be decided, the first being ${failure.id}: ${failure.message}`,
    );
}

function addReading(proposals: Command, cli: Cli): void {
  withFilters(proposals.command('list'))
    .description('what is waiting')
    .addOption(new Option('--state <state>', 'those in this state instead').choices(ProposalState.options))
    .option('--limit <count>', 'at most this many', wholeNumber)
    .addOption(
      new Option('--by-page', 'in groups by page, the most useful first; --limit is for each').conflicts('state'),
    )
    .action(async ({ kind, origin, search, state, limit, byPage }: Listing) => {
      await cli.call('proposals.seen', {});
      if (byPage) {
        await cli.call('pages.catchUp', {});
        const review = await cli.call('pages.review', { kind, origin, search, lines: limit });
        cli.print(review, () => groupsText(review.groups) || 'Nothing to review.');
        return;
      }
      const list = await cli.call('proposals.list', { kind, origin, search, state, limit });
      cli.print(list, () => queueText(list.proposals) || 'Nothing to review.');
    });

  proposals
    .command('show')
    .description('one proposal, with the turns that it came from')
    .argument('<id>')
    .option('--around <turns>', 'turns to show on each side of a source', wholeNumber, 1)
    .action(async (id: string, { around }: { around: number }) => {
      const detail = await cli.call('proposals.show', { id, around });
      const similar = await cli.call('proposals.similar', { id });
      const { proposal, ...context } = detail;
      const near = similar.map((memory) => `\n    ${memory.id}  ${memory.preview}`).join('');
      cli.print(
        { ...proposal, ...context, similar },
        () => detailText(detail) + (near && `\n\nSimilar memories:${near}`),
      );
    });

  proposals
    .command('history')
    .description('who decided what, newest first')
    .option('--limit <count>', 'at most this many', wholeNumber, 50)
    .action(async ({ limit }: { limit: number }) => {
      const history = await cli.call('proposals.history', { limit });
      cli.print({ history }, () => historyText(history) || 'Nothing has been decided yet.');
    });
}

function addEditing(proposals: Command, cli: Cli): void {
  const report = (proposal: Proposal): void => {
    const { id, text, warnings, version } = proposal;
    cli.print(proposal, () =>
      [text, ...warnings, `Saved. To apply it: reverie proposals approve ${id} --seen ${version}`].join('\n\n'),
    );
  };

  withEditOptions(proposals.command('edit'))
    .description('change a proposal without deciding; with no flag, in $EDITOR, where a line of --- splits it')
    .argument('<id>')
    .option('--rewrite <instruction>', 'have the model redraft it from its source')
    .option('--merge-into <id>', 'fold it into a memory that exists')
    .option('--discard', 'go back to what was proposed')
    .option(...SEEN)
    .action(
      async (
        id: string,
        {
          rewrite,
          mergeInto,
          discard,
          seen: given,
          ...options
        }: EditOptions & { rewrite?: string; mergeInto?: string; discard?: boolean; seen?: string },
      ) => {
        let { proposal } = await cli.call('proposals.show', { id, around: 0 });
        const shown = proposal;
        // Each step is on what the one before it left.
        const seen = (): string => (proposal === shown ? (given ?? shown.version) : proposal.version);
        if (discard) proposal = await cli.call('proposals.edit', { id, drafts: null, seen: seen() });
        if (mergeInto !== undefined)
          proposal = await cli.call('proposals.mergeInto', { id, targetId: mergeInto, seen: seen() });
        if (rewrite !== undefined)
          proposal = await cli.call('proposals.rewrite', { id, instruction: rewrite, seen: seen() });
        const done = (discard ?? mergeInto ?? rewrite) !== undefined && patchFrom(options) === null;
        report(done ? proposal : await saveEdit(cli, proposal, options, seen()));
      },
    );

  proposals
    .command('update')
    .description('point an out-of-date proposal at its target as that is now')
    .argument('<id>')
    .action(async (id: string) => report(await cli.call('proposals.update', { id })));
}

function addVerdicts(proposals: Command, cli: Cli): void {
  const deciding = (name: string): Command =>
    withFilters(
      proposals
        .command(name)
        .argument('[ids...]')
        .option('--all', 'every pending one that passes the filters')
        .option('--page <group>', 'with --all, only this group of "list --by-page"')
        .option(...SEEN),
    );

  withEditOptions(deciding('approve'))
    .description('store it in long-term memory, with any edit')
    .option('--yes', 'do not ask when it retires another memory or changes where one holds')
    .action(async (ids: string[], options: Choice & EditOptions) => {
      const id = onlyOne(ids, options);
      const edit = patchFrom(options) ?? undefined;
      if (id === undefined && edit)
        throw new ReverieError('invalid-input', 'An edit applies to one proposal. Name one.');
      if (id === undefined) return decideMany(cli, ids, options, 'approve');
      const { proposal: shown } = await cli.call('proposals.show', { id, around: 0, edit });
      await warnFirst(cli, [shown], options);
      const proposal = await cli.call('proposals.approve', { id, edit, seen: options.seen ?? shown.version });
      cli.print(proposal, () => `Approved${proposal.blockIds.length > 0 ? `: ${proposal.blockIds.join(', ')}` : ''}.`);
    });

  deciding('reject')
    .description('turn it down, so that it is not proposed again')
    .option('--reason <text>', 'why, which the extractor learns from')
    .action(async (ids: string[], { reason, ...options }: Choice & { reason?: string }) => {
      const id = onlyOne(ids, options);
      if (id === undefined) return decideMany(cli, ids, options, 'reject', reason);
      cli.print(await cli.call('proposals.reject', { id, reason, seen: options.seen }), () => 'Rejected.');
    });

  proposals
    .command('undo')
    .description('take a verdict back')
    .argument('<id>', "the proposal's id, or the verdict's")
    .action(async (id: string) => {
      cli.print(await cli.call('proposals.undo', { id }), () => 'Undone.');
    });
}

export function addProposals(program: Command, cli: Cli): void {
  const proposals = program.command('proposals').description('review what is waiting to be remembered');
  for (const add of [addReading, addEditing, addVerdicts]) add(proposals, cli);
}
