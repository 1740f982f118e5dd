import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Changed } from '#shared/api/review.ts';
import { KnowledgeType } from '#shared/memory.ts';
import type { DraftPatch } from '#shared/proposal.ts';
import { type Instant, isoDay } from '#shared/time.ts';
import type { Cli } from '../cli.ts';
import { editInEditor } from '../editor.ts';
import { wholeNumber } from '../options.ts';

export interface EditOptions extends Pick<DraftPatch, 'text' | 'type' | 'level'> {
  scope?: string;
  from?: Instant | 'none';
  until?: Instant | 'none';
}

function day(text: string): Instant | 'none' {
  if (text === 'none') return text;
  const at = Date.parse(`${text}T00:00:00Z`);
  if (Number.isNaN(at) || isoDay(at) !== text) throw new InvalidArgumentError('Write it as 2026-05-15, or none.');
  return at;
}

/** The flags that `memory edit`, `proposals edit` and `proposals approve` share. */
export function withEditOptions(command: Command): Command {
  return command
    .option('--text <text>', 'the new wording')
    .option('--scope <project>', 'the project that it applies to; "" for everywhere')
    .addOption(new Option('--type <type>', 'what kind of memory it is').choices(KnowledgeType.options))
    .addOption(new Option('--level <level>', 'core is kept in every prompt').choices(['knowledge', 'core']))
    .option('--from <day>', 'when it became true, or none', day)
    .option('--until <day>', 'when it stopped being true, or none', day);
}

/** Null if no flag was given. */
export function patchFrom({ text, type, level, scope, from, until }: EditOptions): DraftPatch | null {
  const patch = {
    text,
    type,
    level,
    scope: scope === '' ? null : scope,
    validFrom: from === 'none' ? null : from,
    validUntil: until === 'none' ? null : until,
  };
  return Object.values(patch).some((value) => value !== undefined) ? patch : null;
}

interface Seen {
  seen?: number;
}

export function addChange(memory: Command, cli: Cli): void {
  const report = (verb: string, changed: Changed): void => {
    cli.print(changed, () => `${verb} ${changed.id}. To take it back: reverie proposals undo ${changed.verdictId}`);
  };

  const changing = (name: string): Command =>
    memory
      .command(name)
      .argument('<id>')
      .option('--seen <version>', 'refuse if it has changed since this version', wholeNumber);

  withEditOptions(changing('edit'))
    .description('correct a memory; with no flag, in $EDITOR')
    .action(async (id: string, { seen, ...options }: EditOptions & Seen) => {
      const patch = patchFrom(options);
      if (patch) {
        report('Changed', await cli.call('memory.edit', { id, seen, ...patch }));
        return;
      }
      const { block } = await cli.call('memory.inspect', { id });
      await editInEditor(cli.env, block.text, async (text) => {
        if (text === block.text) cli.print({ id, verdictId: null }, () => 'Nothing was changed.');
        else report('Changed', await cli.call('memory.edit', { id, text, seen: seen ?? block.version }));
      });
    });

  changing('promote')
    .description('make a note long-term, or a long-term memory core')
    .action(async (id: string, { seen }: Seen) => report('Promoted', await cli.call('memory.promote', { id, seen })));

  changing('demote')
    .description('make a core memory knowledge, or knowledge short-term')
    .action(async (id: string, { seen }: Seen) => report('Demoted', await cli.call('memory.demote', { id, seen })));
}
