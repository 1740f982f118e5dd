import type { Command } from 'commander';
import type { Moved, Project } from '#shared/api/projects.ts';
import type { Cli } from '../cli.ts';

function describe({ name, memories, conversations, folders }: Project): string {
  return [`${name}  memories: ${memories}, conversations: ${conversations}`, ...folders].join('\n  ');
}

export function addProjects(program: Command, cli: Cli): void {
  const projects = program.command('projects').description('list, rename and merge projects');
  const report = (from: string, moved: Moved): void =>
    cli.print(moved, () => `${from} is now ${moved.name}. Memories moved: ${moved.verdictIds.length}.`);
  projects
    .command('list', { isDefault: true })
    .description('each project, with its repositories')
    .action(async () => {
      const listed = await cli.call('projects.list', {});
      cli.print({ projects: listed }, () => listed.map(describe).join('\n') || 'There are no projects yet.');
    });
  projects
    .command('rename <from> <to>')
    .description('give a project another name; its folders still lead to it')
    .action(async (from: string, to: string) => report(from, await cli.call('projects.rename', { from, to })));
  projects
    .command('merge <from> <into>')
    .description('move all of one project into another')
    .option('--yes', 'do not ask')
    .action(async (from: string, into: string, { yes }: { yes?: boolean }) => {
      await cli.confirm(`Merge ${from} into ${into}? They cannot be parted again.`, yes);
      report(from, await cli.call('projects.merge', { from, into }));
    });
}
