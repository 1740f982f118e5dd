import { stdin } from 'node:process';
import type { Command } from 'commander';
import { type ForgetTarget, isNothing } from '#shared/api/forget.ts';
import type { SentRequest } from '#shared/api/standing.ts';
import { ReverieError } from '#shared/errors.ts';
import { fold } from '../../../engine/text/index.ts';
import type { Cli } from '../cli.ts';
import { counted } from '../terminal.ts';
import { previewText } from './forget.ts';

/** Shows what an answer offered to forget. Only someone at a terminal can confirm it there. */
export async function offerToForget(cli: Cli, target: ForgetTarget): Promise<void> {
  const request = { target, withSources: false };
  const plan = await cli.call('forget.preview', request);
  if (isNothing(plan)) {
    cli.warn('Nothing that is stored holds it.');
    return;
  }
  cli.warn(previewText(plan, false));
  if (!stdin.isTTY) {
    const how = target.kind === 'phrase' ? `--text and the phrase “${target.text}”` : 'each id above';
    cli.warn(`Nothing has been forgotten. To do it, run "reverie memory forget" with ${how}.`);
    return;
  }
  await cli.confirm('Forget all this? It cannot be undone.', false);
  await cli.call('forget.apply', request);
  cli.warn('Forgotten.');
}

function requestText({ system, parts, tools }: SentRequest): string {
  const turns = parts.map(({ role, kind, text }) => `── ${kind === 'text' ? role : kind} ──\n${text}`);
  return [`── tools ──\n${tools.join(', ')}`, `── system ──\n${system}`, ...turns].join('\n\n');
}

async function instructions(cli: Cli, scope: string | undefined, text: string | undefined): Promise<void> {
  if (scope !== undefined && text !== undefined) {
    const saved = await cli.call('instructions.set', { scope, text });
    cli.print(saved, () => `${saved.text === '' ? 'Removed' : 'Saved'} the instructions for ${saved.scope}.`);
    return;
  }
  const projects = (await cli.call('instructions.list', {})).filter(
    (one) => fold(one.scope) === fold(scope ?? one.scope),
  );
  cli.print({ projects }, () => projects.map((one) => `${one.scope}:\n${one.text}`).join('\n\n') || 'There are none.');
}

export function addStanding(memory: Command, cli: Cli): void {
  memory
    .command('standing')
    .description('the instructions and memories that every chat turn is given')
    .option('--scope <project>', 'for a chat in that project')
    .action(async (options: { scope?: string }) => {
      const standing = await cli.call('memory.standing', options);
      cli.print(standing, () => standing.text || 'There are no instructions or approved memories yet.');
      if (standing.leftOut > 0 && !cli.json())
        cli.warn(
          `No room for ${counted(standing.leftOut, 'other memory', 'other memories')}. Each turn gets the nearest of those.`,
        );
    });
  memory
    .command('instructions [project] [text]')
    .description('show or set a project\'s instructions; "config set instructions" sets those for every chat')
    .action((scope: string | undefined, text: string | undefined) => instructions(cli, scope, text));
  memory
    .command('sent [id]')
    .description(
      'exactly what the model was sent for an answer, for the last in a conversation, or for the last of all',
    )
    .action(async (id: string | undefined) => {
      const request = await cli.call('chat.sent', { id });
      if (!request)
        throw new ReverieError(
          'not-found',
          'No request is kept for that. Only those of the newest answers are, and forgetting clears them.',
        );
      cli.print(request, () => requestText(request));
    });
}
