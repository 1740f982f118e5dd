import { createContext, runInContext, type Context } from 'node:vm';
import { z } from 'zod';
import type { Draft } from '../reading/drafts.ts';
import { maybeFlag, maybeText } from '../reading/format.ts';

const Creation = z.object({ name: maybeText, content: z.string() });
const Update = z.object({ pattern: z.string(), multiple: maybeFlag, replacement: z.string() });
const Updates = z.object({ updates: z.array(Update) });

const MOST_MILLISECONDS = 250;
const MOST_CHARACTERS = 4_000_000;
const ESCAPES = new Map(Object.entries({ n: '\n', t: '\t', r: '\r', '\\': '\\' }));

let timedRealm: Context | undefined;

/** What a call to ChatGPT's `canmore` tool does to its canvas. */
export function canvasStep(call: unknown): Pick<Draft, 'title' | 'write'> {
  const creation = Creation.safeParse(call).data;
  if (creation) return { title: creation.name, write: () => creation.content };
  const updates = Updates.safeParse(call).data?.updates;
  return { write: (before) => updates?.reduce(applied, before) };
}

/** The pattern and the replacement are Python's, and "." also matches a line break. */
function applied(
  text: string | undefined,
  { pattern, multiple, replacement }: z.infer<typeof Update>,
): string | undefined {
  // A rewrite of the whole needs no earlier text, which an export may lack.
  if (pattern === '.*') return expanded(replacement, [text]);
  if (text === undefined) return undefined;
  const [flags = ''] = /^\(\?[ims]+\)/.exec(pattern) ?? [];
  const source = pattern
    .slice(flags.length)
    .replace(/\\.|\(\?P</g, (part) => ({ '\\A': '(?<![^])', '\\Z': '(?![^])', '(?P<': '(?<' })[part] ?? part);
  const replace = (): string | undefined => {
    const regex = new RegExp(source, `s${flags.replace(/[^im]/g, '')}${multiple ? 'g' : ''}`);
    return text.search(regex) < 0
      ? undefined
      : text.replace(regex, (...match: unknown[]) => expanded(replacement, match));
  };
  try {
    // The pattern is the file's, and could take for ever. Only `vm` can stop a match.
    timedRealm = Object.assign(timedRealm ?? createContext(), { replace });
    const result: unknown = runInContext('replace()', timedRealm, { timeout: MOST_MILLISECONDS });
    return typeof result === 'string' && result.length <= MOST_CHARACTERS ? result : undefined;
  } catch {
    // Too slow, or in a syntax that only Python has: the caller counts it as an edit that cannot be applied.
    return undefined;
  }
}

function expanded(replacement: string, match: unknown[]): string {
  return replacement.replace(
    /\\(?:g<(\d+)>|([1-9]\d?)|([^]))/g,
    (whole, named?: string, bare?: string, letter?: string) => {
      if (letter !== undefined) return ESCAPES.get(letter) ?? whole;
      const group = match[Number(named ?? bare)];
      return typeof group === 'string' ? group : '';
    },
  );
}
