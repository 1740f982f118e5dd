import type { GbnfJsonSchema } from 'node-llama-cpp';
import { z } from 'zod';
import { parseJson } from '#shared/json.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;
/** A schema of our own, or the JSON Schema that another program gave for its tool. */
export type Shape = z.ZodType | Record<string, unknown>;

/** A bound becomes that many copies of a rule, and llama.cpp refuses a grammar with too many. */
const MAX_REPEATS = 500;
/** A schema that refers to itself would never end. */
const MAX_REFS_DEEP = 4;
const ANYTHING: GbnfJsonSchema = { type: ['string', 'number', 'boolean', 'null'] };

/**
 * The part of a schema that a llama.cpp grammar can enforce; the caller validates the rest.
 * A grammar writes every property, so an optional one may be null, which `dropPlaceholders` undoes.
 */
export function toGrammarSchema(schema: Shape): GbnfJsonSchema {
  return convert(toJsonSchema(schema));
}

/** Removes the nulls that stand for optional properties left out. */
export function dropPlaceholders(value: unknown, schema: Shape): unknown {
  return prune(value, toJsonSchema(schema));
}

/** The same for a reply's text. One that is not JSON is left as it is: the caller validates it, and knows how to ask again. */
export function tidyJson(text: string, schema: z.ZodType): string {
  const value = parseJson(text);
  return value === undefined ? text : JSON.stringify(dropPlaceholders(value, schema));
}

function toJsonSchema(schema: Shape): unknown {
  return schema instanceof z.ZodType
    ? z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' })
    : inlined(schema, schema, 0);
}

/** Tools that are written in Python name each nested object by a `$ref`. */
function inlined(node: unknown, root: JsonSchema, depth: number): unknown {
  if (Array.isArray(node)) return node.map((item) => inlined(item, root, depth));
  if (!isSchema(node)) return node;
  const { $ref, ...own } = node;
  if (typeof $ref !== 'string')
    return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, inlined(value, root, depth)]));
  const named = $ref
    .split('/')
    .slice(1)
    .reduce<unknown>((at, key) => (isSchema(at) ? at[key] : undefined), root);
  return isSchema(named) && depth < MAX_REFS_DEEP ? inlined({ ...named, ...own }, root, depth + 1) : own;
}

function convert(node: unknown): GbnfJsonSchema {
  if (!isSchema(node)) return ANYTHING;
  return { ...shapeOf(node), ...(node.description === undefined ? {} : { description: node.description }) };
}

function shapeOf(node: JsonSchema): GbnfJsonSchema {
  const options = node.anyOf ?? node.oneOf;
  if (options) return { oneOf: options.map(convert) };
  if (node.const !== undefined) return { const: node.const };
  if (node.enum) return { enum: node.enum };
  if (Array.isArray(node.type)) return { oneOf: node.type.map((type) => shapeOf({ ...node, type })) };
  switch (node.type) {
    case 'object':
      return objectShape(node);
    case 'array':
      return node.prefixItems
        ? { type: 'array', prefixItems: node.prefixItems.map(convert), maxItems: node.prefixItems.length }
        : { type: 'array', items: convert(node.items), minItems: bound(node.minItems), maxItems: bound(node.maxItems) };
    case 'string':
      return node.format === 'date' || node.format === 'date-time'
        ? { type: 'string', format: node.format }
        : { type: 'string', minLength: bound(node.minLength), maxLength: bound(node.maxLength) };
    case undefined:
      return ANYTHING;
    default:
      return { type: node.type };
  }
}

function objectShape(node: JsonSchema): GbnfJsonSchema {
  if (!node.properties) return { type: 'object', additionalProperties: convert(node.additionalProperties) };
  const properties = Object.entries(node.properties).map(([name, property]): [string, GbnfJsonSchema] => [
    name,
    node.required?.includes(name) ? convert(property) : orNull(property),
  ]);
  return { type: 'object', properties: Object.fromEntries(properties) };
}

/** The model is shown a property's own description, and not that of one of its choices. */
function orNull(node: unknown): GbnfJsonSchema {
  if (!isSchema(node)) return ANYTHING;
  return convert({ anyOf: [{ ...node, description: undefined }, { type: 'null' }], description: node.description });
}

function bound(count: number | undefined): number | undefined {
  return count !== undefined && count <= MAX_REPEATS ? count : undefined;
}

function prune(value: unknown, node: unknown): unknown {
  if (!isSchema(node) || typeof value !== 'object' || value === null) return value;
  const options = node.anyOf ?? node.oneOf;
  if (options)
    return prune(
      value,
      options.find((option) => describes(option, value)),
    );
  if (Array.isArray(value)) return value.map((item, index) => prune(item, node.prefixItems?.[index] ?? node.items));
  const entries: [string, unknown][] = Object.entries(value);
  const kept = entries.filter(([name, field]) => field !== null || !node.properties || node.required?.includes(name));
  return Object.fromEntries(kept.map(([name, field]) => [name, prune(field, node.properties?.[name])]));
}

/** Enough to tell the branches of a union apart: their keys, and their constants. */
function describes(node: JsonSchema, value: object): boolean {
  const options = node.anyOf ?? node.oneOf;
  if (options) return options.some((option) => describes(option, value));
  if (Array.isArray(value)) return node.type === 'array';
  return (
    node.type === 'object' &&
    Object.entries(value).every(([name, field]) => {
      const property = node.properties?.[name];
      return isSchema(property) && (property.const === undefined || property.const === field);
    })
  );
}

function isSchema(node: unknown): node is JsonSchema {
  return typeof node === 'object' && node !== null;
}
