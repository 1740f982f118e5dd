import { z } from 'zod';
import type { ImportFormat, ReadOptions } from '#shared/api/imports.ts';
import { ReverieError } from '#shared/errors.ts';
import type { Found } from './found.ts';
import type { JsonRecord } from './json-records.ts';
import type { Neighbours } from './neighbours.ts';

export interface Contents {
  text(): AsyncIterable<string>;
  /** The records that are valid JSON. The others are reported for the reader. */
  records(): AsyncIterable<JsonRecord>;
}

export interface Source extends Contents {
  /** What the user would call it. */
  name: string;
  /** Whether the user named this very file. */
  chosen: boolean;
  bytes: number;
  /** In full, with forward slashes. */
  path: string;
  /** The file's name without its extensions. */
  stem: string;
  modifiedAt: number;
  /** The start of the text. */
  head: string;
  content(): Promise<Buffer>;
  /** The same text, with nothing reported: for a reader that must see all of it before it can start. */
  ahead: Contents;
  options: ReadOptions;
  neighbours: Neighbours;
}

export interface Format {
  name: ImportFormat;
  /** Its files have no lines to show. */
  isBinary?: boolean;
  /** Asked about each of the first records in turn, and with undefined if the file is not JSON. */
  recognises(record: unknown, source: Source): boolean;
  read(source: Source): AsyncIterable<Found>;
}

/** A file that will not be read. The message is for one that the user named, and the reason for one of many. */
export class Refusal extends ReverieError {
  readonly reason: string;

  constructor(message: string, reason = 'a file in no known format') {
    super('unknown-format', message);
    this.reason = reason;
  }
}

/** These formats have no published schema: a field that is absent, null or of another type is simply not there. */
export function maybe<Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema> | null | undefined> {
  return schema.nullish().catch(undefined);
}

export const maybeText = maybe(z.string());
export const maybeId = maybe(z.union([z.string().min(1), z.number().transform(String)]));
export const maybeFlag = maybe(z.boolean());
export const maybeList = maybe(z.array(z.unknown()));
export const anything = z.unknown().optional();

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A field some levels down, or undefined. */
export function fieldAt(value: unknown, ...path: string[]): unknown {
  return path.reduce((inner, key) => (isObject(inner) ? inner[key] : undefined), value);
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

/** As `wordsOf`, where a block's text may also be `{ value }`, as in OpenAI's threads. */
export function threadWordsOf(content: unknown): string {
  const flattened = (block: unknown): unknown =>
    isObject(block) && isObject(block.text) ? { ...block, text: block.text.value } : block;
  return wordsOf([content].flat().map(flattened));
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
