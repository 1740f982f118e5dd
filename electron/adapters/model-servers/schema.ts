import { z } from 'zod';

type Schema = Record<string, unknown>;

const Node = z.record(z.string(), z.unknown());
const HOLD_ONE = ['items', 'additionalProperties'];
const HOLD_LIST = ['anyOf', 'oneOf', 'allOf', 'prefixItems'];
const HOLD_NAMED = ['properties', '$defs', 'definitions'];
/** llama.cpp makes a grammar of a schema, and gives up on a long repetition or a pattern that it cannot read. */
const BOUNDS = [
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minimum',
  'maximum',
  'pattern',
  'format',
  'propertyNames',
];

function mapValues(node: Schema, change: (value: unknown, key: string) => unknown): Schema {
  return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, change(value, key)]));
}

/** Changes a schema and each one inside it, innermost first. */
function rewrite(schema: Schema, change: (node: Schema) => Schema): Schema {
  const inner = (value: unknown): unknown => {
    const node = Node.safeParse(value).data;
    return node ? rewrite(node, change) : value;
  };
  return change(
    mapValues(schema, (value, key) => {
      if (HOLD_LIST.includes(key) && Array.isArray(value)) return value.map(inner);
      if (HOLD_NAMED.includes(key)) return mapValues(Node.safeParse(value).data ?? {}, inner);
      return HOLD_ONE.includes(key) ? inner(value) : value;
    }),
  );
}

/** The caller validates what comes back, bounds and all. */
export function withoutBounds(schema: Schema): Schema {
  return rewrite(schema, (node) => Object.fromEntries(Object.entries(node).filter(([key]) => !BOUNDS.includes(key))));
}

/** As OpenAI's strict mode wants it: every property required, so that an optional one is null instead, and no others. */
export function toStrict(schema: Schema): Schema {
  return rewrite(withoutBounds(schema), ({ oneOf, ...node }) => {
    delete node.default;
    const properties = Node.safeParse(node.properties).data;
    if (!properties) return oneOf ? { ...node, anyOf: oneOf } : node;
    const required = z.array(z.string()).safeParse(node.required).data ?? [];
    return {
      ...node,
      properties: mapValues(properties, (one, name) =>
        required.includes(name) ? one : { anyOf: [one, { type: 'null' }] },
      ),
      required: Object.keys(properties),
      additionalProperties: false,
    };
  });
}
