import { lstatSync, readlinkSync } from 'node:fs';

const ZONE_LINK = '/etc/localtime';

function isKnown(timeZone: string): boolean {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone !== '';
  } catch (error) {
    if (error instanceof RangeError) return false;
    throw error;
  }
}

/**
 * The machine's time zone as it is now. Node looks once, as it starts, so the link by which Linux and macOS name the
 * zone is read each time. `TZ` overrules it, as it does for any program.
 */
export function systemZone(link = ZONE_LINK, { TZ } = process.env): string {
  const isLinked = !TZ && lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink() === true;
  const linked = isLinked ? /\/zoneinfo[^/]*\/(?:posix\/|right\/)?(.+)$/.exec(readlinkSync(link))?.[1] : undefined;
  // With a TZ that is no zone's name, Intl has no name to give.
  return [linked, Intl.DateTimeFormat().resolvedOptions().timeZone].find((zone) => zone && isKnown(zone)) ?? 'UTC';
}
