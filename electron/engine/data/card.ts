import type { BlockStatus, Level, Role, Tier } from '#shared/memory.ts';
import { type Instant, MINUTE } from '#shared/time.ts';
import { fold, partsOfWord, tokensIn } from '../text/index.ts';

/** A card is these 32-bit numbers, in this order. */
export const FIELD = { seq: 0, kind: 1, scope: 2, speaker: 3, minute: 4, bytes: 5, previous: 6 } as const;
export const CARD_FIELDS = Object.keys(FIELD).length;

export interface Kind {
  level: Level;
  tier: Tier;
  status: BlockStatus;
  role: Role | null;
}
const STATUSES = ['active', 'archived', 'superseded', 'pruned', 'retracted'] as const;
const LEVELS = ['message', 'episode', 'knowledge', 'core'] as const;
const TIERS = ['stm', 'ltm'] as const;
const ROLES = [null, 'user', 'assistant', 'system', 'document'] as const;

/** Every kind of block, by its number. Cards are stored, so a change of order needs a migration. 0 is no block. */
export const KINDS: readonly (Kind | undefined)[] = [
  undefined,
  ...STATUSES.flatMap((status) =>
    LEVELS.flatMap((level) => TIERS.flatMap((tier) => ROLES.map((role) => ({ level, tier, status, role })))),
  ),
];

const kindName = ({ level, tier, status, role }: Kind): string => `${level} ${tier} ${status} ${role ?? ''}`;
const KIND_NUMBERS = new Map(KINDS.map((kind, number) => [kind && kindName(kind), number]));

/** FNV-1a. It is 0 only for no name. */
export function nameHash(name: string | null | undefined): number {
  if (!name) return 0;
  let hash = 0x811c9dc5;
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  return hash || 1;
}

/** By the first word alone, since that is what a cue calls someone. */
export function speakerHash(name: string | null): number {
  const [first] = name === null ? [] : tokensIn(name).filter(({ kind }) => kind === 'word' || kind === 'run');
  return nameHash(first && fold(partsOfWord(first.text)[0] ?? ''));
}

export function toMinute(at: Instant): number {
  return Math.max(-(2 ** 31), Math.min(2 ** 31 - 1, Math.floor(at / MINUTE)));
}

const card = new Int32Array(CARD_FIELDS);
const cardBytes = new Uint8Array(card.buffer);

/** For SQLite, which copies the result: the next call overwrites it. */
export function packCard(
  seq: number,
  level: Level,
  tier: Tier,
  status: BlockStatus,
  role: Role | null,
  scope: string | null,
  speaker: string | null,
  at: Instant,
  bytes: number,
  previous: number | null,
): Uint8Array {
  card[FIELD.seq] = seq;
  card[FIELD.kind] = KIND_NUMBERS.get(kindName({ level, tier, status, role })) ?? 0;
  card[FIELD.scope] = nameHash(scope);
  card[FIELD.speaker] = speakerHash(speaker);
  card[FIELD.minute] = toMinute(at);
  card[FIELD.bytes] = bytes;
  card[FIELD.previous] = previous ?? 0;
  return cardBytes;
}
