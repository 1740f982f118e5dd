import type { Command } from 'commander';
import type { MessagePage } from '#shared/api/chat.ts';
import type { ThreadDetail, ThreadsOverview } from '#shared/api/threads.ts';
import type { Thread } from '#shared/thread.ts';
import { HOUR, isoInstant } from '#shared/time.ts';
import type { Cli } from '../cli.ts';
import { type Branch, counted, table, tree } from '../terminal.ts';
import { addConversations } from './conversations.ts';

function line(thread: Thread, queue: readonly string[] = []): string {
  const place = queue.includes(thread.id) ? ` #${queue.indexOf(thread.id) + 1}` : '';
  return `${thread.id}  ${thread.state}${place}  ${thread.kind}  ${thread.title}${thread.failure ? ` (${thread.failure.message})` : ''}`;
}

function paragraphs(...parts: [heading: string, body: string][]): string[] {
  return parts.filter(([, body]) => body !== '').map(([heading, body]) => `${heading}\n${body}`);
}

function listing({ threads, queue, running, limit, runs, broadcasts, workingMemory, at }: ThreadsOverview): string {
  const titleOf = (id: string): string => threads.find((thread) => thread.id === id)?.title ?? id;
  const branch = (thread: Thread): Branch => ({
    label: line(thread, queue),
    children: threads.filter(({ parentId }) => parentId === thread.id).map(branch),
  });
  const timeline = [
    ...runs.map((run) => ({
      at: run.startedAt,
      what: `${titleOf(run.threadId)} ${run.endedAt === null ? 'is running' : `ran for ${((run.endedAt - run.startedAt) / 1000).toFixed(1)} s`}`,
    })),
    ...broadcasts.map((sent) => ({
      at: sent.at,
      what: `${titleOf(sent.threadId)} told ${counted(sent.deliveries.length, 'thread')}: ${sent.text}`,
    })),
  ].sort((a, b) => a.at - b.at);
  return [
    `${running} of ${limit} running, ${queue.length} queued.`,
    ...paragraphs(
      [
        'Threads',
        threads
          .filter(({ parentId }) => parentId === null)
          .map((root) => tree(branch(root)))
          .join('\n'),
      ],
      ['Lately', table(timeline.slice(-20).map((event) => [isoInstant(event.at).slice(11, 19), event.what]))],
      [
        'Working memory',
        table(
          workingMemory.map(({ key, value, expiresAt }) => [
            key,
            `${Math.ceil((expiresAt - at) / HOUR)} h left`,
            value,
          ]),
        ),
      ],
    ),
  ].join('\n\n');
}

function transcript({ thread, forks, files, costUsd }: ThreadDetail, { messages, inProgress }: MessagePage): string {
  const turns = messages.map(({ id, speaker, role, text, answer, versions }) =>
    [
      ...(answer?.steps ?? []).map((step) => `  · ${step.tool} ${step.detail}`),
      `${speaker ?? role}: ${text}`,
      ...(answer && answer.ending !== 'complete' ? [`  (cut short: ${answer.ending})`] : []),
      ...(versions.length > 0
        ? [`  (version ${versions.indexOf(id) + 1} of ${versions.length}: ${versions.join(', ')})`]
        : []),
    ].join('\n'),
  );
  return [
    `${line(thread)}  $${costUsd.toFixed(4)}`,
    ...turns,
    ...(inProgress ? [`${inProgress.text}\n  (${inProgress.activity.words})`.trim()] : []),
    ...paragraphs(
      ['Forks', forks.map((fork) => line(fork)).join('\n')],
      ['Files', files.map((file) => file.path).join('\n')],
    ),
  ].join('\n\n');
}

export function addThreads(program: Command, cli: Cli): void {
  const threads = program.command('threads').description('what is running, queued and suspended');
  threads
    .command('list', { isDefault: true })
    .description('the tree, the queue, the last hour and working memory')
    .action(async () => {
      const overview = await cli.call('threads.overview', {});
      cli.print(overview, () => listing(overview));
    });
  threads
    .command('show <id>')
    .description("a thread's transcript, forks and files")
    .action(async (id: string) => {
      const [detail, page] = [
        await cli.call('threads.show', { id }),
        await cli.call('conversations.messages', { id, limit: 2000 }),
      ];
      cli.print({ ...detail, messages: page.messages }, () => transcript(detail, page));
    });
  threads
    .command('cancel <id>')
    .description('cancel a thread and its forks')
    .action(async (id: string) => {
      const thread = await cli.call('threads.cancel', { id });
      cli.print(thread, () => line(thread));
    });
  threads
    .command('version <message-id>')
    .description('go on from another version of a message, as "threads show" lists them')
    .action(async (messageId: string) => {
      await cli.call('chat.chooseVersion', { messageId });
      cli.print({ messageId }, () => `The conversation now goes on from ${messageId}.`);
    });
  addConversations(threads, cli);
  threads
    .command('retry <id>')
    .description('queue a failed job, reply or fork again, for the app to run')
    .action(async (id: string) => {
      const thread = await cli.call('threads.retry', { id });
      cli.print(thread, () => line(thread));
    });
}
