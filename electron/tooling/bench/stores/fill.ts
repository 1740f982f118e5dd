import { type Block, KnowledgeType, MADE_BY_USER } from '#shared/memory.ts';
import { draftOf } from '#shared/proposal.ts';
import { DAY, type Instant, MINUTE } from '#shared/time.ts';
import { addSources, insertProposal, insertVerdict } from '../../../engine/data/index.ts';
import { type Context, seededRandom } from '../../../engine/kernel/index.ts';
import { appendMessage, createByVerdict, insertBlock, insertEdge } from '../../../engine/memory/index.ts';
import type { Random } from '../../../engine/ports/machine.ts';
import { adoptModel } from '../../../engine/recall/backlog.ts';
import { saveVectors } from '../../../engine/recall/indexes/vectors.ts';
import { createThread } from '../../../engine/threads/index.ts';
import { madeUpEmbedder, pickTopic, sentence, vectorFor, zipf } from './language.ts';

export const PROJECTS = Array.from({ length: 12 }, (_, number) => `project-${number}`);

const YEARS_OF_HISTORY = 3;
const BLOCKS_PER_COMMIT = 5000;
const SHARE = { inProject: 0.3, withMemory: 0.25, asks: 0.4 } as const;
export const VERDICT = 'benchmark';

interface Filling {
  ctx: Context;
  random: Random;
  /** The newest memory on each topic, to which the next is linked. */
  memories: Map<number, string>;
}

/** One verdict for all the memories, since review is not what is measured. */
function approveEverything(ctx: Context): void {
  const [id, at] = [VERDICT, ctx.clock.now()];
  const change = { kind: 'create', draft: draftOf({ text: 'Every memory in this store' }) } as const;
  insertProposal(ctx, {
    id,
    kind: change.kind,
    change,
    claim: id,
    origin: 'user',
    state: 'approved',
    madeBy: MADE_BY_USER,
    verdictId: id,
    createdAt: at,
  });
  insertVerdict(ctx, { id, proposalId: id, decision: 'approve', by: 'user', reason: null, undoneBy: null, at });
}

function addMemory({ ctx, random, memories }: Filling, topic: number, source: Block): Block {
  const { scope, createdAt } = source;
  const type = KnowledgeType.options[zipf(random, KnowledgeType.options.length, 1)] ?? 'fact';
  const text = `${sentence(random, topic, 14)}.`;
  const memory = createByVerdict(ctx, VERDICT, { level: 'knowledge', type, text, scope, createdAt });
  addSources(ctx, memory.id, [{ blockId: source.id, quote: null }]);
  const toId = memories.get(topic);
  if (toId)
    insertEdge(ctx, { fromId: memory.id, toId, type: 'related', state: 'approved', reason: null, verdictId: VERDICT });
  memories.set(topic, memory.id);
  return memory;
}

/** Some twenty turns, mostly short, with an episode over them and now and then a memory. */
function addConversation(filling: Filling, createdAt: Instant): Block[] {
  const { ctx, random } = filling;
  const topic = pickTopic(random);
  const scope = random() < SHARE.inProject ? (PROJECTS[zipf(random, PROJECTS.length, 2)] ?? null) : null;
  const title = sentence(random, topic, 4);
  const { id: threadId } = createThread(ctx, { kind: 'conversation', origin: 'import', title, scope, createdAt });
  const messages = Array.from({ length: 4 + Math.floor(random() * 36) }, (_, turn) =>
    appendMessage(ctx, {
      threadId,
      origin: 'import',
      role: turn % 2 === 0 ? 'user' : 'assistant',
      createdAt: createdAt + turn * MINUTE,
      text: sentence(random, topic, 5 + zipf(random, 70, 8)) + (random() < SHARE.asks ? '?' : '.'),
    }),
  );
  const episode = insertBlock(ctx, {
    ...{ level: 'episode', type: 'episode', origin: 'consolidation', threadId, scope, createdAt },
    ...{ position: 0, lastPosition: messages.length - 1, height: 1, text: `${sentence(random, topic, 50)}.` },
  });
  addSources(
    ctx,
    episode.id,
    messages.map(({ id }) => ({ blockId: id, quote: null })),
  );
  const memory = messages[0] && random() < SHARE.withMemory ? [addMemory(filling, topic, messages[0])] : [];
  return [...messages, episode, ...memory];
}

/**
 * Fills a store with about `count` blocks of the made-up language, through the engine's own writes: three years of
 * conversations, their episodes, and linked memories. The same count gives the same text. The vectors are made up
 * whatever the `model`, which lends them only its name and its size.
 */
export function fillStore(ctx: Context, count: number, { vectors = true, model = madeUpEmbedder } = {}): void {
  const filling = { ctx, random: seededRandom(count), memories: new Map<number, string>() };
  const span = YEARS_OF_HISTORY * 365 * DAY;
  const start = ctx.clock.now() - span - DAY;
  if (vectors) adoptModel(ctx, model);
  approveEverything(ctx);
  let made = 0;
  while (made < count) {
    const until = Math.min(count, made + BLOCKS_PER_COMMIT);
    ctx.store.transaction(() => {
      while (made < until) {
        const blocks = addConversation(filling, start + Math.floor((made / count) * span));
        if (vectors)
          for (const { seq, text } of blocks) saveVectors(ctx, seq, [vectorFor(text).subarray(0, model.dimensions)]);
        made += blocks.length;
      }
    });
  }
}
