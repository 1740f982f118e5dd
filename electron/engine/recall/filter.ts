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
  return visible && (tier === 'any' || tier === kind.tier) && [level ?? kind.level].flat().includes(kind.level);
}

function heldAt(block: Block, at: Instant): boolean {
  const until = block.validUntil ?? (block.status === 'superseded' ? block.believedUntil : null) ?? Infinity;
  return (block.validFrom ?? block.createdAt) <= at && at < until;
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
  const admitted = Uint8Array.from(KINDS, (kind) => Number(kind !== undefined && admitsKind(filter, kind)));
  const unscoped = Uint8Array.from(KINDS, (kind) => Number(kind && mayReadUnscoped(filter.audience, kind)));
  const roams = readsEveryProject(filter.audience);
  const wanted = nameHash(filter.audience.scope);
  const latest = toMinute(filter.asOf ?? Infinity);
  const { kind, scope, minute } = catalogue;
  return (seq) =>
    admitted[kind[seq] ?? 0] === 1 &&
    (scope[seq] === 0 ? unscoped[kind[seq] ?? 0] === 1 : roams || scope[seq] === wanted) &&
    (minute[seq] ?? 0) <= latest;
}
