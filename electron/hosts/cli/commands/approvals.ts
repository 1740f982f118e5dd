import { createInterface } from 'node:readline/promises';
import type { Answered, Sent } from '#shared/api/chat.ts';
import { type Approval, argumentsInWords, cautionInWords, type Verdict } from '#shared/api/tools.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import type { Cli } from '../cli.ts';
import { isStillUnderWay } from '../waiting.ts';

const LOOK_EVERY_MS = 200;

export function describeApproval(approval: Approval): string {
  const { threadId, threadTitle, conversationId, server, tool } = approval;
  const caution = cautionInWords(approval);
  const who = threadId === conversationId ? 'Reverie' : `The fork "${threadTitle}"`;
  return [
    `${who} wants to use ${tool} from ${server}.`,
    // Set off, so that no line of an argument can pass for another argument, or for a line of ours.
    ...argumentsInWords(approval.arguments).map(
      ([name, value]) => `  ${`${name}: ${value}`.replaceAll('\n', '\n  │ ')}`,
    ),
    ...(caution ? [caution] : []),
  ].join('\n');
}

export function howToAnswer({ id, caution }: Approval): string {
  return `To answer: reverie tools allow ${id}${caution ? '' : ' [--always]'}, or reverie tools deny ${id}`;
}

async function askAtTerminal(cli: Cli, approval: Approval, signal: AbortSignal): Promise<Verdict> {
  cli.warn(`\n${describeApproval(approval)}`);
  const choices = approval.caution ? '[y]es, once · [N]o' : '[y]es, once · [a]lways for this tool · [N]o';
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const typed = await lines.question(`Allow it? ${choices} `, { signal }).finally(() => lines.close());
  if (/^a(lways)?$/i.test(typed.trim()) && !approval.caution) return 'always';
  return /^y(es)?$/i.test(typed.trim()) ? 'once' : 'no';
}

/** Until the user types an answer, or gives one in the window. */
async function settle(cli: Cli, approval: Approval): Promise<void> {
  const { id, threadId } = approval;
  const elsewhere = new AbortController();
  const asking = askAtTerminal(cli, approval, elsewhere.signal);
  while (await isStillUnderWay(asking, LOOK_EVERY_MS)) {
    const { approvals } = await cli.call('tools.approvals', { threadId });
    if (approvals.some((waiting) => waiting.id === id)) continue;
    elsewhere.abort();
    return;
  }
  await cli.call('tools.answer', { id, verdict: await asking }).catch((error: unknown) => {
    if (!hasCode(error, 'not-found')) throw error;
  });
}

function leaveWaiting(cli: Cli, sent: Omit<Sent, 'route'>, approvals: readonly Approval[]): never {
  if (cli.json()) cli.print({ ...sent, approvals }, () => '');
  else for (const approval of approvals) cli.warn(`\n${describeApproval(approval)}`);
  throw new ReverieError('conflict', ['The reply waits for your answer.', ...approvals.map(howToAnswer)].join('\n'));
}

/** Waits for a reply, asking about each call that needs it. With no terminal to ask at, the reply is left waiting. */
export async function replyTo(cli: Cli, sent: Omit<Sent, 'route'>): Promise<Answered> {
  const leaving = new AbortController();
  const answering = cli.call('chat.answer', { messageId: sent.messageId }, leaving.signal);
  try {
    while (await isStillUnderWay(answering, LOOK_EVERY_MS)) {
      const { approvals, atRest } = await cli.call('tools.approvals', { threadId: sent.threadId });
      const [next] = approvals;
      if (next && process.stdin.isTTY) await settle(cli, next);
      // Not before, or leaving might cut short a call that another fork is making.
      else if (next && atRest) leaveWaiting(cli, sent, approvals);
    }
    return await answering;
  } finally {
    leaving.abort();
  }
}
