import { type Body, isRecord } from './wire.ts';

type Schema = Record<string, unknown>;

const KEYWORDS = new Set(
  'type properties required additionalProperties items minItems enum const anyOf allOf $ref $defs format pattern default title description'.split(
    ' ',
  ),
);
const MOST = { strictTools: 20, optional: 24, unions: 16 };

function listed(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

function named(value: unknown): [string, unknown][] {
  return isRecord(value) ? Object.entries(value) : [];
}

function withDescendants(schema: unknown): Schema[] {
  if (!isRecord(schema)) return [];
  const members = [...named(schema.properties), ...named(schema.$defs)].map(([, member]) => member);
  const children = [...members, ...listed(schema.anyOf), ...listed(schema.allOf), schema.items];
  return [schema, ...children.flatMap(withDescendants)];
}

function recurs(root: Schema, from: unknown, path: string[]): boolean {
  return withDescendants(from).some(({ $ref }) => {
    if (typeof $ref !== 'string') return false;
    if ($ref === '#' || path.includes($ref)) return true;
    const target = named(root.$defs).find(([name]) => $ref === `#/$defs/${name}`)?.[1];
    return recurs(root, target, [...path, $ref]);
  });
}

function* checkNode(node: Schema): Iterable<string> {
  for (const keyword of Object.keys(node)) if (!KEYWORDS.has(keyword)) yield `schema: \`${keyword}\` is not supported`;
  if (node.type === 'object' && node.additionalProperties !== false)
    yield 'schema: `additionalProperties` must be false';
  if (typeof node.minItems === 'number' && node.minItems > 1) yield 'schema: `minItems` over 1 is not supported';
  if (typeof node.$ref === 'string' && !node.$ref.startsWith('#')) yield 'schema: an external `$ref` is not supported';
}

/** The limits on the schemas that the service enforces: the output format's, and those of strict tools. */
export function* checkSchemas({ tools, output_config }: Body): Iterable<string> {
  const strict = tools.flatMap((tool) => ('input_schema' in tool && tool.strict ? [tool.input_schema] : []));
  const roots: Schema[] = output_config?.format ? [output_config.format.schema, ...strict] : strict;
  const nodes = roots.flatMap(withDescendants);
  const optional = nodes.flatMap((node) =>
    named(node.properties).filter(([name]) => !listed(node.required).includes(name)),
  );
  const unions = nodes
    .flatMap((node) => named(node.properties))
    .filter(([, property]) => isRecord(property) && ('anyOf' in property || Array.isArray(property.type)));

  for (const node of nodes) yield* checkNode(node);
  if (roots.some((root) => recurs(root, root, []))) yield 'schema: recursion is not supported';
  if (strict.length > MOST.strictTools) yield 'Too many strict tools';
  if (optional.length > MOST.optional) yield 'schema: too many optional properties';
  if (unions.length > MOST.unions) yield 'schema: too many union-typed properties';
}
