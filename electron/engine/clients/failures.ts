import type { Session } from '#shared/api/clients.ts';
import { HOUR, isoDay } from '#shared/time.ts';
import {
  type Audience,
  BOOKKEEPING,
  findBlock,
  getBlock,
  hasOpenRemedy,
  hasOpenRetry,
  openRemedies,
  openRemedy,
  remedyFor,
  setSteps,
  settleRetries,
} from '../data/index.ts';
import { clipToTokens, type Context, element, preview, section } from '../kernel/index.ts';
import { takeNote } from '../memory/index.ts';
import { recallContext } from '../recall/index.ts';
import { safeToStore } from '../secrets/index.ts';
import { digest } from '../text/index.ts';
import { injected } from './briefing.ts';

type ToolUse = Session & { tool: string; detail: string };

/** What is done later than this is no longer taken for an attempt at the failure. */
const AT_WORK_MS = HOUR;
const MOST = { steps: 8, answerTokens: 300, knowledgeTokens: 400, cueChars: 600 } as const;
/** An error with fewer letters, such as "Exit code 1", could be any command's. */
const TELLING_LETTERS = 30;
const CHANGES_THINGS = /^(Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|apply_patch)$/;
const ONLY_LOOKS = /^(ls|pwd|cat|head|tail|grep|rg|wc|which|git (status|diff|log|show))\b[^>;&]*$/;

/** The same command in the same project, in whichever session. */
function subjectOf(scope: string | null, { tool, detail }: ToolUse): string {
  return digest(JSON.stringify([scope, tool, detail.trim().replace(/\s+/g, ' ')]));
}

/** The same error, whatever its times, ports, line numbers and hashes. */
function symptomOf(scope: string | null, use: ToolUse, error: string): string {
  const words = error
    .replace(/\b[\da-f]{7,}\b|\d+/gi, '')
    .replace(/\P{L}+/gu, ' ')
    .trim();
  return digest(JSON.stringify([scope, words, words.length < TELLING_LETTERS && subjectOf(scope, use)]));
}

const mayBeAFix = ({ tool, detail }: ToolUse): boolean => CHANGES_THINGS.test(tool) && !ONLY_LOOKS.test(detail.trim());

/** False for nearly every success, which then needs no write. */
export function bearsOnAFailure(ctx: Context, { scope }: Audience, use: ToolUse): boolean {
  return (
    hasOpenRetry(ctx, BOOKKEEPING, subjectOf(scope, use)) ||
    (mayBeAFix(use) && hasOpenRemedy(ctx, BOOKKEEPING, use.sessionId, ctx.clock.now() - AT_WORK_MS))
  );
}

export function noteSuccess(ctx: Context, audience: Audience, use: ToolUse): void {
  if (!bearsOnAFailure(ctx, audience, use)) return;
  const now = ctx.clock.now();
  ctx.store.transaction(() => {
    settleRetries(ctx, now, subjectOf(audience.scope, use));
    if (!mayBeAFix(use)) return;
    // Masked before it is shortened, so that no secret survives as a fragment.
    const step = `${use.tool}: ${preview(safeToStore(use.detail), 160)}`;
    for (const { blockId, steps } of openRemedies(ctx, BOOKKEEPING, use.sessionId, now - AT_WORK_MS))
      if (getBlock(ctx, BOOKKEEPING, blockId).scope === audience.scope)
        setSteps(ctx, [...steps.filter((earlier) => earlier !== step), step].slice(-MOST.steps), blockId);
  });
}

/** What was done between this error and the same command's success, the last time. */
function earlierFix(ctx: Context, audience: Audience, symptom: string): string {
  const remedy = remedyFor(ctx, audience, symptom);
  if (!remedy) return '';
  const { id, resolvedAt } = getBlock(ctx, audience, remedy.blockId);
  const answer = remedy.answerId === null ? undefined : findBlock(ctx, audience, remedy.answerId);
  return section(
    'earlier-fix',
    [
      ...remedy.steps.map((step) => element('step', {}, step)),
      ...(answer ? [element('agent-said', { id: answer.id }, clipToTokens(answer.text, MOST.answerTokens))] : []),
    ],
    { id, date: resolvedAt && isoDay(resolvedAt) },
  );
}

/** Notes it, and gives its fix if one is known. */
export async function noteFailure(ctx: Context, audience: Audience, use: ToolUse, error: string): Promise<string> {
  const { scope } = audience;
  const symptom = symptomOf(scope, use, error);
  const [detail, cause] = [preview(safeToStore(use.detail), 160), preview(safeToStore(error), 400)];
  const { text: approved } = await recallContext(ctx, {
    cue: `${detail} ${cause}`.slice(0, MOST.cueChars),
    audience,
    budget: MOST.knowledgeTokens,
    exclude: ({ type }) => type !== 'failure',
    lexicalOnly: true,
  });
  const known = [earlierFix(ctx, audience, symptom), approved].filter(Boolean);
  ctx.store.transaction(() => {
    const { id } = takeNote(ctx, {
      type: 'retry',
      origin: 'hook',
      scope,
      subject: subjectOf(scope, use),
      text: `${use.tool} failed${detail && ` on "${detail}"`}: ${cause}`,
    });
    openRemedy(ctx, id, use.sessionId, symptom, ctx.clock.now());
  });
  return injected('This failure has been met before.', known);
}
