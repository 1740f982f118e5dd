import type { Backup } from '#shared/api/upkeep.ts';
import type { Instant } from '#shared/time.ts';

const BEFORE_MIGRATION_KEPT = 2;
const FEWEST_DAILY = 2;

export interface Allowance {
  /** The setting `backupsKept`. */
  dailies: number;
  bytes: number;
  /** When the store was last found to have gone, or 0. */
  lostAt: Instant;
}

export function bytesOf(backups: readonly Backup[]): number {
  return backups.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** Those past the number that is kept of their kind. A replaced store, and a lost store's last backup, always stay. */
export function pastTheirNumber(backups: readonly Backup[], { dailies, lostAt }: Allowance): Backup[] {
  const ofKind = Map.groupBy(backups, ({ reason }) => reason);
  const lastOfLost = backups.find(({ reason, at }) => reason !== 'damaged' && at <= lostAt);
  return [
    ...(ofKind.get('daily') ?? []).slice(dailies),
    ...(ofKind.get('before-migration') ?? []).slice(BEFORE_MIGRATION_KEPT),
  ].filter((backup) => backup !== lastOfLost);
}

/** Daily ones to let go for room: each time the one that leaves the smallest gap for its age, so the old grow sparse. */
export function thinnedOut(backups: readonly Backup[], { bytes, lostAt }: Allowance): Backup[] {
  const dailies = backups.filter(({ reason, at }) => reason === 'daily' && at > lostAt);
  const gone: Backup[] = [];
  while (dailies.length > FEWEST_DAILY && bytesOf(backups) - bytesOf(gone) > bytes) {
    const ages = dailies.map(({ at }) => (dailies[0]?.at ?? at) - at);
    const gaps = ages.slice(1, -1).map((age, index) => ((ages[index + 2] ?? 0) - (ages[index] ?? 0)) / (age + 1));
    gone.push(...dailies.splice(1 + gaps.indexOf(Math.min(...gaps)), 1));
  }
  return gone;
}
