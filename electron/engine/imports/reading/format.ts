import { z } from 'zod';
import type { ImportFormat } from '#shared/api/imports.ts';
import type { Found } from './found.ts';
import type { JsonRecord } from './json-records.ts';

export interface Source {
  /** In full, with forward slashes. */
  path: string;
  /** The file's name without its extensions. */
  stem: string;
  modifiedAt: number;
  /** The start of the text. */
  head: string;
  text(): AsyncIterable<string>;
  /** The records that are valid JSON. The others are reported for the reader. */
  records(): AsyncIterable<JsonRecord>;
}

export interface Format {
  name: ImportFormat;
  /** Asked about each of the first records in turn, and with undefined if the file is not JSON. */
  recognises(record: unknown, source: Source): boolean;
  read(source: Source): AsyncIterable<Found>;
}

export const UNKNOWN_RECORD = 'a record of an unknown kind';

/** These formats have no published schema: a field that is absent, null or of another type is simply not there. */
export function maybe<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | null | undefined> {
  return schema.nullish().catch(undefined);
}

export const maybeText = maybe(z.string());
export const maybeId = maybe(z.union([z.string().min(1), z.number().transform(String)]));
export const anything = z.unknown().optional();

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The items under the first of `keys` that holds a list, or else the value alone. */
export function unwrap(value: unknown, ...keys: string[]): unknown[] {
  const list: unknown = isObject(value) ? keys.map((key) => value[key]).find(Array.isArray) : undefined;
  return Array.isArray(list) ? list : [value];
}

const TEXT_BLOCK_TYPES = new Set<unknown>(['text', 'Text', 'input_text', 'output_text', undefined]);

/** The words in message content, which is a string or a list of typed blocks. */
export function wordsOf(content: unknown): string {
  if (typeof content === 'string') return content;
  if (!Array.isArray(content)) return '';
  return content
    .map((block: unknown) => (isObject(block) && TEXT_BLOCK_TYPES.has(block.type) ? block.text : block))
    .filter((text) => typeof text === 'string' && text.trim() !== '')
    .join('\n\n');
}

/** From the root of a tree of messages down to `leaf`. A cycle ends the walk. */
export function pathTo<Node>(leaf: Node | undefined, parentOf: (node: Node) => Node | undefined): Node[] {
  const path = new Set<Node>();
  for (let node = leaf; node !== undefined && !path.has(node); node = parentOf(node)) path.add(node);
  return [...path].reverse();
}

/** Matches any of the tags with its contents. It stops at the next opening, so that unclosed ones cost linear time. */
export function taggedSpans(...tags: string[]): RegExp {
  return new RegExp(String.raw`<(${tags.join('|')})(?: [^<>]*)?>(?:(?!<\1[ >])[^])*?</\1>`, 'g');
}
