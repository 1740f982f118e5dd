import { type Context, storable } from '../kernel/index.ts';
import { COULD_HOLD_PASSWORD, findByPattern } from './patterns.ts';
import { findBySecretlint, type Finding } from './secretlint.ts';

interface Masked {
  text: string;
  /** What was masked, in words, once for each secret. */
  found: string[];
}

/** Every secret has a long unbroken run or sits in an address or a header, so most prose is passed without running a rule. */
const COULD_HOLD_SECRET = /(?:^|[^\w+/=-])[\w+/=-]{20}|:\/\/[^\s:/]{0,256}:[^\s@]{1,256}@|[Bb]asic [\w+/]{8}/;
/** A rule wants no letter just before a key, but Chinese has no spaces, and pasted JSON has `\n` for a line break. */
const NOT_PART_OF_A_KEY = /[^\0-\x7f]|\\[nrt]/g;

function findSecrets(text: string): Finding[] {
  const spaced = text.replace(NOT_PART_OF_A_KEY, (part) => ' '.repeat(part.length));
  return [...findBySecretlint(spaced), ...findByPattern(spaced, text)].sort((a, b) => a.start - b.start);
}

export function maskSecrets(text: string): Masked {
  const found: string[] = [];
  if (!COULD_HOLD_SECRET.test(text) && !COULD_HOLD_PASSWORD.test(text)) return { text, found };
  let masked = '';
  let reached = 0;
  for (const { name, start, end } of findSecrets(text)) {
    if (start >= reached) {
      masked += `${text.slice(reached, start)}[masked ${name}]`;
      found.push(name);
    }
    reached = Math.max(reached, end);
  }
  return { text: masked + text.slice(reached), found };
}

/** Every text passes through here on its way into the store. */
export function safeToStore(text: string): string {
  return maskSecrets(storable(text)).text;
}

export function maskingNotice(found: readonly string[]): string | null {
  return found.length === 0 ? null : `Masked, and not stored: ${[...new Set(found)].join(', ')}.`;
}

/** For text that the user has just typed. */
export function maskAndTell(ctx: Context, text: string): string {
  const masked = maskSecrets(text);
  const body = maskingNotice(masked.found);
  if (body !== null) ctx.emit({ type: 'notice', title: 'A secret was masked', body });
  return masked.text;
}
