import type { Command } from 'commander';
import { type ForgetTarget, type Forgetting, isNothing, type Listed, type UndoPreview } from '#shared/api/forget.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Cli } from '../cli.ts';
import { counted } from '../terminal.ts';

interface ForgetOptions {
  text?: string;
  wholeWords?: boolean;
  withSources?: boolean;
  dryRun?: boolean;
  yes?: boolean;
}

const LINES_LISTED = 10;
const PREVIEW_CHARS = 100;

function targetOf(id: string | undefined, { text, wholeWords }: ForgetOptions): ForgetTarget {
  if (wholeWords && text === undefined) throw new ReverieError('invalid-input', '--whole-words goes with --text.');
  if (id !== undefined && text === undefined) return { kind: 'any', id };
  if (id === undefined && text !== undefined) return { kind: 'phrase', text, wholeWords };
  throw new ReverieError('invalid-input', 'Give an id, or --text with a phrase, but not both.');
}

function listing(heading: string, { count, blocks }: Listed, matches: Forgetting['matches'] = {}): string[] {
  const lines = blocks.slice(0, LINES_LISTED).map(({ id, preview }) => {
    const found = matches[id];
    const shown = found ? `${found.before}«${found.match}»${found.after}` : preview;
    return `  ${id}  ${shown.slice(0, PREVIEW_CHARS)}`;
  });
  const more = count > lines.length ? [`  and ${(count - lines.length).toLocaleString('en')} more`] : [];
  return count === 0 ? [] : [heading, ...lines, ...more];
}

function counts(amounts: Record<string, number>): string {
  return Object.entries(amounts)
    .flatMap(([what, count]) => (count > 0 ? counted(count, what) : []))
    .join(', ');
}

export function previewText(plan: Forgetting, withSources: boolean): string {
  const also = counts({
    conversation: plan.conversations,
    proposal: plan.proposals,
    'open Today item': plan.openItems,
    'other trace': plan.traces,
  });
  return [
    ...listing('To be forgotten:', plan.named, plan.matches),
    ...listing('Derived from it:', plan.derived),
    ...listing('Answers that cite or repeat it:', plan.answers),
    also && `Also removed: ${also}.`,
    plan.episodes > 0 && `Rewritten without it: ${counted(plan.episodes, 'summary', 'summaries')}.`,
    plan.onlyInBackups > 0 && `It is only in ${counted(plan.onlyInBackups, 'automatic backup')}.`,
    plan.backups > 0 && `It is taken out of the automatic backups, and the rest of each is kept.`,
    ...(withSources ? [] : listing('Its sources stay, unless you add --with-sources:', plan.sources)),
  ]
    .filter(Boolean)
    .join('\n');
}

function resultText({ named, derived, answers, sources, proposals, traces }: Forgetting, withSources: boolean): string {
  const gone = counts({
    item: named.count + derived.count,
    answer: answers.count,
    proposal: proposals,
    'other trace': traces,
  });
  const kept =
    withSources || sources.count === 0 ? '' : `\nKept: ${counted(sources.count, 'source')} that it was learnt from.`;
  return `Forgotten${gone && `: ${gone}`}.${kept}`;
}

export function undoPreviewText(plan: UndoPreview): string {
  const going = counts({
    conversation: plan.conversations,
    message: plan.messages.count,
    'open Today item': plan.openItems,
  });
  return [
    `To be removed: ${going || 'no messages'}, and the proposals that came of them.`,
    ...listing('Memories that rest on it alone, and go:', plan.memories),
    ...listing('Memories that go back to what they were:', plan.restored),
    ...listing('Memories that stay, since you worked on them or they have another source:', plan.keptMemories),
    ...listing('Said in its conversations since, which stays:', plan.keptMessages),
    ...(plan.keptProposals > 0
      ? [`Edited by you, and still pending: ${counted(plan.keptProposals, 'proposal')}.`]
      : []),
  ].join('\n');
}

export function addForget(memory: Command, cli: Cli): void {
  memory
    .command('forget')
    .description('destroy a memory, message, conversation or import, and all that came of it')
    .argument('[id]')
    .option('--text <phrase>', 'in place of an id: everything that contains the phrase')
    .option('--whole-words', 'with --text: not where the phrase is inside a longer word')
    .option('--with-sources', 'also the messages that a memory was learnt from')
    .option('--dry-run', 'only list what would go')
    .option('-y, --yes', 'do not ask first')
    .action(async (id: string | undefined, options: ForgetOptions) => {
      const { text, withSources = false, dryRun, yes } = options;
      const request = { target: targetOf(id, options), withSources };
      const plan = await cli.call('forget.preview', request);
      const isAbsent = text !== undefined && isNothing(plan);
      if (isAbsent || dryRun) {
        cli.print(plan, () => (isAbsent ? 'Nothing contains that phrase.' : previewText(plan, withSources)));
        return;
      }
      if (!yes) cli.warn(previewText(plan, withSources));
      await cli.confirm('Forget all this? It cannot be undone.', yes);
      const forgotten = await cli.call('forget.apply', request);
      cli.print(forgotten, () => resultText(forgotten, withSources));
    });
}
