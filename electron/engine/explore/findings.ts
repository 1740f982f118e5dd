import type { Finding } from '#shared/api/explore.ts';

export const SPIKE = { least: 50, times: 4, usualDays: 14 } as const;

const PILE = { many: 25, some: 5, staleDays: 7 } as const;

export const COLLAPSE = { weight: 0.25, share: 0.5, least: 10 } as const;

const CORE_FULL_SHARE = 0.9;

export interface Vitals {
  /** Short-term blocks of the last 24 hours, and of an average day of use before them; null if there was none. */
  shortTerm: { lastDay: number; notes: number; usual: number | null };
  proposedEdges: { count: number; oldestDays: number };
  knowledge: { count: number; faded: number };
  core: { tokens: number; budget: number };
}

function figure(value: number): string {
  return Math.round(value).toLocaleString('en');
}

function spike({ shortTerm: { lastDay, notes, usual } }: Vitals): Finding | null {
  if (usual === null || lastDay < SPIKE.least || lastDay < usual * SPIKE.times) return null;
  const cause =
    notes > lastDay / 2
      ? `${figure(notes)} of them are notes, so an agent may be going round in a loop.`
      : 'Most are from conversations, so expect more to review, and more spent on consolidation.';
  return {
    kind: 'spike',
    title: 'Short-term memory has spiked',
    detail: `${figure(lastDay)} entries came in the last day, against ${figure(usual)} on a usual one. ${cause}`,
  };
}

function unreviewedEdges({ proposedEdges: { count, oldestDays } }: Vitals): Finding | null {
  const stale = oldestDays >= PILE.staleDays;
  if (count < (stale ? PILE.some : PILE.many)) return null;
  return {
    kind: 'unreviewed-edges',
    title: 'Edges are piling up unreviewed',
    detail: `${figure(count)} proposed edges are waiting for a verdict${stale ? `, the oldest for ${figure(oldestDays)} days` : ''}.`,
  };
}

function collapsingWeights({ knowledge: { count, faded } }: Vitals): Finding | null {
  if (count < COLLAPSE.least || faded <= count * COLLAPSE.share) return null;
  return {
    kind: 'collapsing-weights',
    title: 'Weights are collapsing',
    detail: `${figure(faded)} of ${figure(count)} long-term memories have faded below ${COLLAPSE.weight}, because no answer has cited them for a long time. They are kept, but rank lower, and some may be out of date.`,
  };
}

function coreFull({ core: { tokens, budget } }: Vitals): Finding | null {
  if (tokens < budget * CORE_FULL_SHARE) return null;
  return {
    kind: 'core-full',
    title: tokens < budget ? 'Core memory is nearly full' : 'Core memory is full',
    detail: `It holds ${figure(tokens)} of ${figure(budget)} tokens. To make room, shorten, merge or demote a memory.`,
  };
}

export function diagnose(vitals: Vitals): Finding[] {
  return [spike, unreviewedEdges, collapsingWeights, coreFull].flatMap((check) => check(vitals) ?? []);
}
