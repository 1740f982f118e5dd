import type { Dream, Stage, Staging, Trigger } from '#shared/api/dream.ts';
import { MADE_WITHOUT_MODEL } from '#shared/memory.ts';
import { UNFINISHED_STATES } from '#shared/thread.ts';

export const STAGE_WORDS: Record<Stage, { name: string; doing: string }> = {
  sample: { name: 'Sample', doing: 'Drawing entries' },
  coactivate: { name: 'Coactivate', doing: 'Looking for pairs' },
  reflect: { name: 'Reflect', doing: 'Reflecting on the clusters' },
  'bucket-write': { name: 'Bucket-write', doing: 'Checking the candidates' },
  'edge-propose': { name: 'Edge-propose', doing: 'Looking for edges' },
};

export const TRIGGERS: Record<Trigger, string> = {
  pressure: 'Pressure built up',
  floor: 'Enough turns had passed',
  asked: 'You asked',
};

export const STAGINGS: Record<Staging, { label: string; why: string }> = {
  proposed: { label: 'Proposed', why: 'Queued for review.' },
  known: { label: 'Known', why: 'Left out: memory holds it already.' },
  pending: { label: 'Already queued', why: 'Left out: it is already waiting for review.' },
  'rejected-before': { label: 'Rejected before', why: 'Left out: it was rejected before.' },
  unquoted: { label: 'Unquoted', why: 'Left out: its quotes are not in its sources.' },
  unsupported: {
    label: 'Unsupported',
    why: 'Left out: it rests on too little, or only on what earlier dreams have seen.',
  },
};

export function isUnderWay({ state }: Dream): boolean {
  return UNFINISHED_STATES.includes(state);
}

export function hadModel({ madeBy }: Dream): boolean {
  return madeBy !== MADE_WITHOUT_MODEL;
}

export function modelOf(dream: Dream): string {
  return hadModel(dream) ? dream.madeBy : 'No model';
}
