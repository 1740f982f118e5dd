import type { Block, Level, Tier } from '#shared/memory.ts';
import type { Instant } from '#shared/time.ts';
import {
  type Audience,
  type Kind,
  KINDS,
  mayReadUnscoped,
  nameHash,
  readsEveryProject,
  toMinute,
} from '../data/index.ts';
import type { Catalogue } from './indexes/catalogue.ts';

export interface Filter {
  tier?: Tier | 'any';
  level?: Level | readonly Level[];
  audience: Audience;
  /** What had been said by then, and the facts that held then. */
  asOf?: Instant;
  /** Finds archived notes too. */
  archived?: boolean;
}

function admitsKind({ tier = 'any', level, asOf, archived = false }: Filter, kind: Kind): boolean {
  const visible =
    kind.status === 'active' ||
    (kind.status === 'archived' && archived) ||
    (kind.status === 'superseded' && asOf !== undefined);
  const isOfLevel = typeof level === 'string' ? level === kind.level : (level?.includes(kind.level) ?? true);
  return visible && (tier === 'any' || tier === kind.tier) && isOfLevel;
}

function heldAt(block: Block, at: Instant): boolean {
  const until = block.validUntil ?? (block.status === 'superseded' ? block.believedUntil : null) ?? Infinity;
  // A fact that lapses still holds at its last moment. One that is replaced gives way at its successor's first.
  return (block.validFrom ?? block.createdAt) <= at && (block.status === 'superseded' ? at < until : at <= until);
}

/** For a block that has been read for the filter's audience. */
export function admitsBlock(filter: Filter, block: Block): boolean {
  const { asOf } = filter;
  return admitsKind(filter, block) && (asOf === undefined || heldAt(block, asOf));
}

/**
 * The same test on cards, made before candidates are chosen so that a narrow filter is not starved.
 * It only saves work: each block that it lets through is still read for the audience, and tested.
 */
export function cardTest(filter: Filter, catalogue: Catalogue): (seq: number) => boolean {
  const admitted = KINDS.map((kind) => kind !== undefined && admitsKind(filter, kind));
  const unscoped = KINDS.map((kind) => kind !== undefined && mayReadUnscoped(filter.audience, kind));
  const roams = readsEveryProject(filter.audience);
  const wanted = nameHash(filter.audience.scope);
  const latest = filter.asOf === undefined ? null : toMinute(filter.asOf);
  const { kind, scope, minute } = catalogue;
  // Each field that is read is a wait for memory, so none is read that cannot matter.
  return (seq) => {
    const number = kind[seq] ?? 0;
    if (!admitted[number] || (latest !== null && (minute[seq] ?? 0) > latest)) return false;
    if (roams) return unscoped[number] === true || scope[seq] !== 0;
    return scope[seq] === 0 ? unscoped[number] === true : scope[seq] === wanted;
  };
}
