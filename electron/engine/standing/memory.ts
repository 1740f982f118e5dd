import type { Standing } from '#shared/api/standing.ts';
import { type BlockType, MADE_BY_USER } from '#shared/memory.ts';
import {
  type Audience,
  type Candidate,
  idsInDoubt,
  instructionLines,
  judgedStanding,
  memoriesHolding,
} from '../data/index.ts';
import { clipToTokens, type Context, element, estimateTokens, section } from '../kernel/index.ts';
import { datesOf, standingLikeness } from '../recall/index.ts';
import { safeToStore } from '../secrets/index.ts';

/** The most of a model's window that standing memory takes, and that each text of instructions does. */
const OF_WINDOW = { budget: 0.12, instructions: 0.08 } as const;
/** However long the instructions and core are, knowledge keeps this share of the budget. */
const LEAST_FOR_KNOWLEDGE = 0.25;
/** When there is not room for all, no one memory takes more than this share. Recall still finds it. */
const LONGEST = 0.15;
const MOST_WEIGHED = 20_000;
const GROUP_TOKENS = 15;
/** In the units of likeness. Nothing here changes with use, or the prefix would not cache. */
const WORTH = { judgedStanding: 3, project: 0.5, typedByUser: 0.25, newest: 0.25 } as const;
const WORTH_OF_TYPE: Partial<Record<BlockType, number>> = { preference: 1.5, convention: 0.75 };

function lineOf(memory: Candidate): string {
  const { id, level, scope, text } = memory;
  return element('memory', { id, ...datesOf(memory), project: level === 'core' ? scope : null }, text);
}

const costOf = (memory: Candidate): number => estimateTokens(`${lineOf(memory)}\n`);
const groupOf = ({ type, scope }: Candidate): string => `${scope === null ? 0 : 1} ${type}`;
const bySeq = (a: Candidate, b: Candidate): number => a.seq - b.seq;

function grouped(knowledge: readonly Candidate[]): string[] {
  return [...Map.groupBy(knowledge.toSorted(bySeq), groupOf)]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([, group]) => section('known', group.map(lineOf), { type: group[0]?.type, project: group[0]?.scope }));
}

function fitsWhole(knowledge: readonly Candidate[], tokens: number): boolean {
  let left = tokens;
  return knowledge.every((memory) => (left -= costOf(memory)) >= 0);
}

/** Constraints, allergies and standing preferences first, as the extractor judged, by likeness and by type. */
async function choose(
  ctx: Context,
  audience: Audience,
  knowledge: readonly Candidate[],
  tokens: number,
  signal: AbortSignal,
): Promise<Candidate[]> {
  const oldestFirst = knowledge.toSorted(bySeq);
  const likeness = await standingLikeness(ctx, oldestFirst, signal);
  const judged = new Set(judgedStanding(ctx, audience));
  const weighed = oldestFirst.map((memory, index) => ({
    memory,
    worth:
      (likeness[index] ?? 0) +
      (WORTH_OF_TYPE[memory.type] ?? 0) +
      WORTH.judgedStanding * Number(judged.has(memory.id)) +
      WORTH.project * Number(memory.scope !== null) +
      WORTH.typedByUser * Number(memory.madeBy === MADE_BY_USER) +
      WORTH.newest * (index / oldestFirst.length),
  }));
  const chosen: Candidate[] = [];
  let left = tokens;
  for (const { memory } of weighed.sort((a, b) => b.worth - a.worth)) {
    if (left < GROUP_TOKENS) break;
    const cost = costOf(memory);
    if (cost > left || cost > Math.max(tokens * LONGEST, GROUP_TOKENS * 4)) continue;
    chosen.push(memory);
    left -= cost;
  }
  return chosen;
}

export function projectInstructions(ctx: Context, scope: string | null): string {
  return instructionLines(ctx, scope).join('\n');
}

function instructionsFor(ctx: Context, scope: string | null, tokens: number): string[] {
  const texts = [
    { project: null, text: safeToStore(ctx.settings.get().instructions) },
    { project: scope, text: projectInstructions(ctx, scope) },
  ];
  return texts.flatMap(({ project, text }) =>
    text ? element('instructions', { project }, clipToTokens(text, tokens)) : [],
  );
}

/** The user's instructions, core, and as much knowledge as fits. It is the same text until one of those changes. */
export async function standingMemory(
  ctx: Context,
  audience: Audience,
  window: number,
  signal: AbortSignal,
): Promise<Standing> {
  const { scope } = audience;
  const budget = Math.min(ctx.settings.get().standingTokens, Math.floor(window * OF_WINDOW.budget));
  const doubted = new Set(idsInDoubt(ctx, audience));
  const holding = memoriesHolding(ctx, audience, { scope, now: ctx.clock.now(), limit: MOST_WEIGHED });
  const { core = [], knowledge = [] } = Object.groupBy(
    holding.filter(({ id }) => !doubted.has(id)),
    ({ level }) => level,
  );
  const always = [
    ...instructionsFor(ctx, scope, window * OF_WINDOW.instructions),
    section('core', core.toSorted(bySeq).map(lineOf), { about: 'who the user is' }),
  ].filter(Boolean);

  const left = Math.max(budget * LEAST_FOR_KNOWLEDGE, budget - estimateTokens(always.join('\n')));
  const room = left - GROUP_TOKENS * new Set(knowledge.map(groupOf)).size;
  const chosen = fitsWhole(knowledge, room) ? knowledge : await choose(ctx, audience, knowledge, room, signal);
  const text = [...always, ...grouped(chosen)].join('\n');
  const ids = [...core.toSorted(bySeq), ...chosen].map(({ id }) => id);
  return { text, tokens: estimateTokens(text), budget, ids, leftOut: knowledge.length - chosen.length };
}
