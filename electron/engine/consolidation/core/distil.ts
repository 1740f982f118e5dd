import { type Block, hasLapsed } from '#shared/memory.ts';
import { type Change, Draft, draftOf } from '#shared/proposal.ts';
import { factDayIfAny, isoDay } from '#shared/time.ts';
import { ANY_JOB, type CoreCandidate, findBlocks, getBlock, markWeighed, pendingForCore } from '../../data/index.ts';
import {
  clipToTokens,
  type Context,
  element,
  estimateTokens,
  fitting,
  type Outcome,
  type Run,
  section,
} from '../../kernel/index.ts';
import { coreMemory } from '../../memory/index.ts';
import { findProposals, type NewProposal, propose, screen } from '../../review/index.ts';
import { consolidate, hasModel, roomFor, type Step } from '../consolidate.ts';
import { coreCandidates, displacedBy, type Promotion } from './candidates.ts';
import { DISTIL_SYSTEM, Distillation } from './prompt.ts';

const MOST_STATEMENTS = 5;
const READ_TOKENS = 120;
const REPLY_TOKENS = 1000;
/** Of the prompt. The knowledge gets what these leave. */
const SHARE = { core: 0.45, proposed: 0.15 } as const;

type Keyed = [key: string, block: Block];

function show([key, block]: Keyed, conversations?: number): string {
  const until = factDayIfAny(block.validUntil);
  return element('memory', { key, until, conversations }, clipToTokens(block.text, READ_TOKENS));
}

function pick(keyed: readonly Keyed[], keys: readonly string[]): Block[] {
  return keyed.filter(([key]) => keys.includes(key)).map(([, block]) => block);
}

/** A statement holds only while all its knowledge does. Knowledge with an end of its own brings a replaced one up to date. */
function periodOf(from: readonly Block[], replaced: readonly Block[]): Pick<Draft, 'validFrom' | 'validUntil'> {
  const endsOf = (blocks: readonly Block[]): number[] => blocks.flatMap(({ validUntil }) => validUntil ?? []);
  const ends = [endsOf(from), endsOf(replaced)].find(({ length }) => length > 0);
  const validUntil = ends ? Math.min(...ends) : null;
  const starts = from.flatMap(({ validFrom }) => validFrom ?? []).filter((at) => at <= (validUntil ?? Infinity));
  return { validFrom: starts.length > 0 ? Math.max(...starts) : null, validUntil };
}

function changeFor(draft: Draft, from: readonly Block[], replaced: readonly Block[]): Change | null {
  const [[source], [target]] = [from, replaced];
  if (replaced.length > 1) return { kind: 'merge', targetIds: replaced.map(({ id }) => id), draft };
  if (!source) return null;
  if (target) return { kind: 'revise', targetId: target.id, draft, supersedes: true };
  return from.length === 1 ? { kind: 'promote', targetId: source.id, draft } : { kind: 'create', draft };
}

function proposalsFrom(
  reply: Distillation,
  knowledge: readonly Keyed[],
  core: readonly Keyed[],
  madeBy: string,
): NewProposal[] {
  return reply.statements.slice(0, MOST_STATEMENTS).flatMap(({ text, type, ...keys }): NewProposal[] => {
    const [from, replaced] = [pick(knowledge, keys.from), pick(core, keys.replaces)];
    const confidence = Math.min(1, ...from.map((block) => block.confidence ?? 1));
    const draft = Draft.safeParse(draftOf({ text, type, confidence, level: 'core', ...periodOf(from, replaced) })).data;
    const change = draft && changeFor(draft, from, replaced);
    if (!change) return [];
    // The statement that is replaced stays a source, for whatever of it the new one keeps.
    const sources = [...from, ...replaced].map((block) => ({ blockId: block.id, quote: block.text }));
    const reason = replaced.length > 0 ? 'Brings core memory up to date.' : 'Worth knowing in every conversation.';
    return [{ change, sources, reason, madeBy, origin: 'background' }];
  });
}

function proposeWithinBudget(ctx: Context, proposals: readonly NewProposal[], pending: readonly Promotion[]): void {
  const { blocks, budget } = coreMemory(ctx, ANY_JOB);
  const waiting = [...pending];
  for (const proposal of proposals) {
    const displacedIds = displacedBy(proposal.change, blocks, waiting, budget);
    if (displacedIds && propose(ctx, { ...proposal, displacedIds }).outcome === 'proposed')
      waiting.push({ ...proposal, displacedIds });
  }
}

function distilStep(ctx: Context, candidates: readonly CoreCandidate[]): Step<Distillation> {
  const room = roomFor(ctx, DISTIL_SYSTEM);
  const { blocks, tokens, budget } = coreMemory(ctx, ANY_JOB);
  const now = ctx.clock.now();
  const everywhere = blocks
    .filter((block) => block.scope === null && !hasLapsed(block, now))
    .map((block, index): Keyed => [`c${index + 1}`, block]);
  const core = fitting(everywhere, room.prompt * SHARE.core, (one) => show(one));
  const pending = findProposals(ctx, ANY_JOB, pendingForCore(ctx, ANY_JOB)).filter(({ stale }) => !stale);
  const proposed = fitting(
    pending.map(({ text }) => element('memory', {}, text)),
    room.prompt * SHARE.proposed,
    String,
  );
  const current = [
    element('today', {}, isoDay(now)),
    section(
      'core',
      core.map((one) => show(one)),
      { tokens, budget },
    ),
    section('proposed', proposed),
  ];

  const keyed = candidates.map(({ id }, index): Keyed => [`k${index + 1}`, getBlock(ctx, ANY_JOB, id)]);
  const lines = keyed.map((one, index) => show(one, candidates[index]?.conversations));
  const count = Math.max(1, fitting(lines, room.prompt - estimateTokens(current.join('')), String).length);
  const knowledge = keyed.slice(0, count);
  const behindPending = findBlocks(
    ctx,
    ANY_JOB,
    pending.flatMap(({ sources }) => sources.map(({ blockId }) => blockId)),
  );
  const children = [...[...core, ...knowledge].map(([, block]) => block), ...behindPending];

  return {
    children,
    question: {
      purpose: 'distil',
      system: DISTIL_SYSTEM,
      prompt: [...current, section('knowledge', lines.slice(0, count))].filter(Boolean).join('\n\n'),
      schema: Distillation,
      maxTokens: Math.min(room.reply, REPLY_TOKENS),
    },
    async keep(reply, madeBy) {
      const inView = children.map(({ id }) => id);
      const proposals = proposalsFrom(reply, knowledge, core, madeBy).map((proposal) => ({ ...proposal, inView }));
      const screened = await screen(ctx, proposals);
      return () => {
        proposeWithinBudget(ctx, screened, pending);
        for (const { id, recurred } of candidates.slice(0, count)) markWeighed(ctx, id, recurred);
      };
    },
  };
}

/** Weighs each confident or recurring piece of knowledge for core, once, and once more if it then recurs. */
export async function distilCore(ctx: Context, run: Run): Promise<Outcome> {
  for (;;) {
    const candidates = coreCandidates(ctx);
    if (!hasModel(ctx) || !candidates.some((candidate) => candidate.fresh)) return 'done';
    await consolidate(ctx, run, distilStep(ctx, candidates));
  }
}
