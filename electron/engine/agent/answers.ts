import type { Answer } from '#shared/api/chat.ts';
import { citedIds } from '#shared/citations.ts';
import type { Block } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import type { Context } from '../kernel/index.ts';
import { appendMessage, cite } from '../memory/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { markAnswered } from './inbox.ts';
import { withCheckedCitations } from './stream.ts';
import { dropTurn, type Gathered } from './turn.ts';

export type StoredAnswer = Pick<Answer, 'ending'> & Omit<Gathered, 'text'>;

interface Ending extends Pick<Answer, 'ending'> {
  madeBy: string | null;
  unlisted?: boolean;
}

interface AnswerRow
  extends Record<'steps' | 'askedIds' | 'givenIds' | 'proposalIds' | 'forkIds', string>, Pick<Answer, 'ending'> {
  lexicalOnly: number;
}

/** Ends a turn: its reply becomes a message, and what it cited is reinforced. */
export function storeAnswer(ctx: Context, thread: Thread, gathered: Gathered, { ending, ...message }: Ending): Block {
  const text = withCheckedCitations(gathered.text, gathered.givenIds).trim();
  const answer = appendMessage(ctx, {
    ...message,
    unlisted: message.unlisted === true || text === '',
    threadId: thread.id,
    role: 'assistant',
    origin: thread.kind === 'fork' ? 'fork' : 'chat',
    text,
  });
  ctx.store.insert('answer', {
    messageId: answer.id,
    ending,
    lexicalOnly: Number(gathered.lexicalOnly),
    steps: JSON.stringify(gathered.steps.map((step) => ({ ...step, detail: safeToStore(step.detail) }))),
    askedIds: JSON.stringify(gathered.askedIds),
    givenIds: JSON.stringify([...new Set(gathered.givenIds)]),
    proposalIds: JSON.stringify([...new Set(gathered.proposalIds)]),
    forkIds: JSON.stringify(gathered.forkIds),
  });
  if (!thread.incognito) cite(ctx, citedIds(text), answer.id);
  markAnswered(ctx, gathered.askedIds);
  dropTurn(ctx, thread.id);
  return answer;
}

export function findAnswer(ctx: Context, messageId: string): StoredAnswer | undefined {
  const row = ctx.store.get<AnswerRow>('SELECT * FROM answer WHERE messageId = ?', messageId);
  return (
    row && {
      ending: row.ending,
      lexicalOnly: row.lexicalOnly === 1,
      steps: JSON.parse(row.steps) as Answer['steps'],
      askedIds: JSON.parse(row.askedIds) as string[],
      givenIds: JSON.parse(row.givenIds) as string[],
      proposalIds: JSON.parse(row.proposalIds) as string[],
      forkIds: JSON.parse(row.forkIds) as string[],
    }
  );
}
