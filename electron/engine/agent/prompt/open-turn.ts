import { citedIds } from '#shared/citations.ts';
import { LIMITS } from '#shared/limits.ts';
import { type Block, Level } from '#shared/memory.ts';
import type { Thread } from '#shared/thread.ts';
import { type Instant, namedDay } from '#shared/time.ts';
import { chatIn, familyOf, findAnswer, rootOf, unfinishedPeers, workingMemory } from '../../data/index.ts';
import {
  clipToTokens,
  type Context,
  element,
  estimateTokens,
  fitting,
  preview,
  type Run,
  section,
} from '../../kernel/index.ts';
import { isKeptFromChat } from '../../models/index.ts';
import type { ModelInfo } from '../../ports/language-model.ts';
import { recallContext } from '../../recall/index.ts';
import { recentConversations, standingMemory, unconfirmed } from '../../standing/index.ts';
import { captureOf, isUnfinished } from '../../threads/index.ts';
import { dueForTurn } from '../../today/index.ts';
import { reportOf, reportText } from '../forks/news.ts';
import { forksToInherit } from '../forks/start.ts';
import { outsideToolsWithin } from '../outside/offer.ts';
import { toolNamesFor, WEB } from '../tools/index.ts';
import { nothingGathered, type Turn } from '../turn.ts';
import { answerOf } from '../versions.ts';
import { outsideToolTokens, shareWindow } from './budget.ts';
import { historyOf, spoken } from './history.ts';
import { type Abilities, systemPrompt } from './instructions.ts';

const MOST_THREADS = 12;

/** Its own family first. Idle threads are left out, so the prompt does not grow with the store. */
function otherThreads(ctx: Context, thread: Thread): Thread[] {
  const family = familyOf(ctx, rootOf(ctx, thread).id).filter(isUnfinished);
  // A model names a fork, and in no project it may have done so with any project's memories in view.
  const strangers = (thread.incognito ? [] : unfinishedPeers(ctx, chatIn(thread))).filter(
    ({ kind, scope, state }) => (state === 'running' || state === 'waiting') && (kind !== 'fork' || scope !== null),
  );
  const others = new Map([...family, ...strangers].map((other) => [other.id, other]));
  others.delete(thread.id);
  return [...others.values()].filter(({ id }) => !isKeptFromChat(ctx, thread.id, id)).slice(0, MOST_THREADS);
}

/** As `Friday 2026-05-15 14:30, Asia/Kolkata (GMT+05:30)`. */
function localTime(now: Instant): string {
  const format = new Intl.DateTimeFormat('en-GB', { hour: '2-digit', minute: '2-digit', timeZoneName: 'longOffset' });
  const { hour, minute, timeZoneName } = Object.fromEntries(
    format.formatToParts(now).map(({ type, value }) => [type, value]),
  );
  return `${namedDay(now)} ${hour}:${minute}, ${format.resolvedOptions().timeZone} (${timeZoneName})`;
}

function abilitiesOf(ctx: Context, thread: Thread, model: ModelInfo): Abilities {
  const { web } = ctx.settings.get();
  return { web: model.web ? (web ? 'on' : 'off') : 'unsupported', captures: captureOf(ctx, thread) !== 'manual' };
}

/** The time, the project, what the other threads are doing, and what they share. */
function situation(ctx: Context, thread: Thread, tokens: number): string[] {
  const now = ctx.clock.now();
  const threads = otherThreads(ctx, thread).map(({ kind, state, title }) => element('thread', { kind, state }, title));
  const shared = workingMemory(ctx, now, chatIn(thread)).map(({ key, value }) =>
    element('entry', { key }, preview(value, 300)),
  );
  return [
    element('today', { project: thread.scope }, localTime(now)),
    section('other-threads', fitting(threads, tokens / 2, String)),
    section('working-memory', fitting(shared, tokens / 2, String)),
  ].filter(Boolean);
}

function forkNews(ctx: Context, fork: Thread): string {
  const news = isUnfinished(fork) ? `${fork.title} is still at work.` : reportText(reportOf(ctx, fork));
  return `You have forked for this already, so do not start it again. ${news}`;
}

const CUE_TOKENS = LIMITS.cueChars / 40;

export function cueOf(asked: readonly Pick<Block, 'text'>[]): string {
  return clipToTokens(asked.map((message) => message.text).join('\n'), CUE_TOKENS);
}

/** Builds a turn's prompt from the store: instructions and standing memory, the history, then recalled memory and the new messages. */
export async function openTurn(ctx: Context, run: Run, asked: readonly Block[], model: ModelInfo): Promise<Turn> {
  const { thread, signal } = run;
  const standing = await standingMemory(ctx, chatIn(thread), model.contextTokens, signal);
  const inPrefix = new Set(standing.ids);
  const system = systemPrompt(thread, abilitiesOf(ctx, thread, model), standing);
  // Choosing may have waited for the embedder, and reading the history may queue its summaries.
  await ctx.writable();
  const [tools, systemTokens] = [toolNamesFor(ctx, thread), estimateTokens(system)];
  const outside = outsideToolsWithin(ctx, thread, tools, model, outsideToolTokens(model.contextTokens, systemTokens));
  const budget = shareWindow(model.contextTokens, systemTokens + outside.tokens, ctx.settings.get().contextTokens);
  const askedIds = asked.map((message) => message.id);
  const old = answerOf(ctx, thread.id, askedIds);
  const forks = forksToInherit(ctx, thread, old);
  const news = forks.map((fork) => forkNews(ctx, fork));
  const history = historyOf(ctx, thread, asked, old, budget);
  const cue = cueOf(asked);
  const recalled = await recallContext(ctx, {
    cue,
    recentTurns: history.recentTurns,
    audience: chatIn(thread),
    budget: budget.recalled,
    levels: Level.options,
    standing: standing.leftOut > 0 ? 'part' : 'whole',
    exclude: (block) =>
      inPrefix.has(block.id) ||
      history.files.passageIds.includes(block.id) ||
      forks.some(({ id }) => id === block.threadId) ||
      asked.some(({ text }) => text === block.text || (block.origin === 'fork' && text.endsWith(block.text))) ||
      (block.threadId === thread.id && (block.position ?? -1) >= history.firstPosition),
    signal,
  });
  const lately = [
    ...(thread.kind === 'fork' ? [] : [recentConversations(ctx, thread, recalled.hits, budget.recent)]),
    unconfirmed(ctx, thread, cue, budget.unconfirmed, old && findAnswer(ctx, old.id)?.proposalIds),
    dueForTurn(ctx, run, asked, budget.situation),
  ];
  const context = section(
    'context',
    [...situation(ctx, thread, budget.situation), ...lately.map(({ text }) => text), recalled.text].filter(Boolean),
  );
  const share = budget.newest / (asked.length + news.length);
  const texts = [
    context,
    ...news.map((text) => element('notification', {}, clipToTokens(text, share))),
    ...asked.map((message) => spoken(message, share)),
  ];
  return {
    ...nothingGathered(askedIds),
    givenIds: [
      ...standing.ids,
      ...recalled.hits.map(({ id }) => id),
      ...lately.flatMap(({ ids }) => ids),
      ...news.flatMap(citedIds),
      ...history.files.passageIds,
    ],
    forkIds: forks.map(({ id }) => id),
    inheritedIds: forks.map(({ id }) => id),
    standingCount: standing.ids.length,
    lexicalOnly: recalled.lexicalOnly,
    system,
    tools,
    outside: outside.tools,
    web: model.web && tools.includes(WEB),
    messages: [
      ...history.messages,
      {
        role: 'user',
        content: [
          ...askedIds.flatMap(history.files.partsOf),
          ...texts.map((text) => ({ type: 'text' as const, text })),
        ],
      },
    ],
    results: [],
    modelCalls: 0,
    broadcasts: 0,
    setbacks: 0,
  };
}
