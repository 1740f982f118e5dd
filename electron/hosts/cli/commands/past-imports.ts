import { Argument, type Command } from 'commander';
import type { PastImport, WatchedImport } from '#shared/api/imports.ts';
import { isoDay } from '#shared/time.ts';
import type { Cli } from '../cli.ts';
import { counted, table } from '../terminal.ts';
import { undoPreviewText } from './forget.ts';
import { countsText } from './import.ts';

export function addPastImports(program: Command, cli: Cli): void {
  const imports = program.command('imports').description('past imports');
  imports
    .command('list', { isDefault: true })
    .description('list them, newest first')
    .action(async () => {
      const result = await cli.call('imports.list', {});
      cli.print(result, () => table(result.imports.map(rowOf)) || 'Nothing has been imported.');
    });
  imports
    .command('approve <id>')
    .description('approve all the memories that an import proposed')
    .action(async (id: string) => {
      const result = await cli.call('imports.approve', { id });
      cli.print(result, () => `Approved ${counted(result.approved, 'memory', 'memories')}.`);
    });
  imports
    .command('undo <id>')
    .description('remove all that an import added')
    .option('--yes', 'do not ask first')
    .option('--dry-run', 'only list what would go, and what would stay')
    .action(async (id: string, { yes, dryRun }: { yes?: boolean; dryRun?: boolean }) => {
      if (dryRun || !yes) {
        const plan = await cli.call('imports.previewUndo', { id });
        if (dryRun) {
          cli.print(plan, () => undoPreviewText(plan));
          return;
        }
        cli.warn(undoPreviewText(plan));
      }
      await cli.confirm(`Undo ${id}?`, yes);
      await cli.call('imports.undo', { id });
      cli.print({ id }, () => `Undid ${id}.`);
    });
  imports
    .command('find')
    .description('look for the usual folders of Claude Code, Codex, Gemini CLI, Cursor and LM Studio')
    .action(async () => {
      const result = await cli.call('imports.usualFolders', {});
      cli.print(result, () => table(result.folders.map(({ app, path }) => [app, path])) || 'None was found.');
    });
  addWatching(imports, cli);
}

function addWatching(imports: Command, cli: Cli): void {
  imports
    .command('watched')
    .description('list the watched folders, and the files that have been deleted from them')
    .action(async () => {
      const result = await cli.call('imports.watched', {});
      cli.print(result, () => result.watched.map(watchedText).join('\n') || 'No folder is watched.');
    });
  imports
    .command('unwatch <id>')
    .description('stop watching a folder; what has come in stays')
    .action(async (id: string) => {
      await cli.call('imports.unwatch', { id });
      cli.print({ id }, () => `${id} is no longer watched.`);
    });
  imports
    .command('deleted')
    .description('keep or remove what came from the files that were deleted from a watched folder')
    .argument('<id>')
    .addArgument(new Argument('<decision>').choices(['keep', 'remove']))
    .option('--yes', 'do not ask first')
    .action(async (id: string, decision: 'keep' | 'remove', { yes }: { yes?: boolean }) => {
      if (decision === 'remove') await cli.confirm('Take those files out of recall, and prune their memories?', yes);
      const result = await cli.call('imports.settleDeleted', { id, decision });
      const done =
        decision === 'keep' ? 'Kept' : `Pruned ${counted(result.memories, 'memory', 'memories')}, and removed`;
      cli.print(result, () => `${done} what came from ${counted(result.files, 'deleted file')}.`);
    });
}

function watchedText({ id, paths, syncedAt, failure, deleted }: WatchedImport): string {
  const lines = [
    `${id}  ${paths.join(', ')}  ${failure?.message ?? (syncedAt ? `read on ${isoDay(syncedAt)}` : 'not read yet')}`,
  ];
  lines.push(...deleted.map(({ name }) => `deleted: ${name}`));
  if (deleted.length > 0) lines.push(`Answer with \`reverie imports deleted ${id} keep\`, or \`remove\`.`);
  return lines.join('\n  ');
}

function rowOf(past: PastImport): string[] {
  return [past.id, isoDay(past.startedAt), past.state, countsText(past), past.name];
}
