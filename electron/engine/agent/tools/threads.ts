import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import { MemoryText, Name } from '#shared/memory.ts';
import { DAY } from '#shared/time.ts';
import { dropWorking, expectReport, insertWorking, readWorking } from '../../data/index.ts';
import { element } from '../../kernel/index.ts';
import { assertMayShare } from '../../models/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { isUnfinished } from '../../threads/index.ts';
import { broadcast } from '../forks/news.ts';
import { CAPS, sameFork, startFork } from '../forks/start.ts';
import { defineTool } from './tool.ts';

export const forkTool = defineTool({
  name: 'fork',
  description: 'Start a thread that works on one task by itself. Several calls in one step run side by side.',
  input: z.object({
    title: Name.describe('One to three words, such as "Flights"'),
    task: MemoryText.describe('All that it needs to know, and what its result should be'),
    wait: z
      .boolean()
      .default(false)
      .describe("true: its result is this call's result. false: you go on, and are notified later"),
    tools: z.array(Name).max(20).optional().describe('Limits it to these of your tools; "web" is search and fetch'),
  }),
  detail: ({ title }) => title,
  run:
    ({ ctx, thread, turn, callId }, { title, task, wait, tools }) =>
    () => {
      const same = sameFork(ctx, turn.inheritedIds ?? [], { title, task });
      if (same) {
        turn.inheritedIds = turn.inheritedIds?.filter((id) => id !== same.id);
        if (!wait && isUnfinished(same)) return 'It is at work already. Its result will come as a notification.';
        // The result, which may be there already, is collected for this call.
        expectReport(ctx, callId, same.id);
        return null;
      }
      // Never more than the parent has.
      const granted = turn.tools.filter((name) => tools?.includes(name) ?? true);
      turn.forkIds.push(startFork(ctx, thread, { title, task, tools: granted, callId: wait ? callId : null }).id);
      return wait ? null : 'Started. Its result will come as a notification.';
    },
});

export const broadcastTool = defineTool({
  name: 'broadcast',
  description:
    'Tell every active thread in this project something that changes their work, such as a date that is now fixed. Expect no reply.',
  input: z.object({ text: z.string().trim().min(1).max(2000) }),
  detail: ({ text }) => text,
  run:
    ({ ctx, thread, turn }, { text }) =>
    () => {
      if (turn.broadcasts >= CAPS.broadcastsPerTurn)
        throw new ReverieError('too-large', 'This thread has no broadcasts left. Put it in your result.');
      turn.broadcasts++;
      return `Sent. Threads that will hear it at their next step: ${broadcast(ctx, thread, text)}.`;
    },
});

export const shareTool = defineTool({
  name: 'write_working_memory',
  description: 'Keep a value under a key that all threads in this project can read for 24 hours.',
  input: z.object({ key: Name, value: MemoryText }),
  detail: ({ key, value }) => `${key}: ${value}`,
  run:
    ({ ctx, audience, thread }, { key, value }) =>
    () => {
      assertMayShare(ctx, thread.id);
      dropWorking(ctx, safeToStore(key), audience);
      insertWorking(ctx, {
        key: safeToStore(key),
        value: safeToStore(value),
        threadId: thread.id,
        expiresAt: ctx.clock.now() + DAY,
      });
      return 'Kept.';
    },
});

export const readSharedTool = defineTool({
  name: 'read_working_memory',
  description: 'Read the whole, latest value under a key of the working memory that the threads in this project share.',
  input: z.object({ key: Name }),
  detail: ({ key }) => key,
  run({ ctx, audience }, { key }) {
    const value = readWorking(ctx, ctx.clock.now(), key, audience);
    return value === null ? 'Nothing is kept under that key.' : element('entry', { key }, value);
  },
});
