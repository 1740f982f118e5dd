import { onTestFinished } from 'vitest';

/** Puts this process in a time zone for the rest of the test. */
export function inZone(zone: string): void {
  const before = Intl.DateTimeFormat().resolvedOptions().timeZone;
  process.env.TZ = zone;
  onTestFinished(() => void (process.env.TZ = before));
}
