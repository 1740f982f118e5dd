import type { Command } from 'commander';
import { z } from 'zod';

/** What callers may rely on, as lines under each subject, such as `method memory.edit`. */
export type Surface = Record<string, string[]>;

const LIMITS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems', 'maximum', 'maxLength', 'maxItems'] as const;
const LIMIT = new RegExp(`^(.*) (${LIMITS.join('|')}) (\\S+)$`);
const NEED = /^(.*) needs /;

const Schema = z.looseObject({
  type: z.union([z.string(), z.array(z.string())]).optional(),
  enum: z.array(z.unknown()).optional(),
  required: z.array(z.string()).optional(),
  get properties() {
    return z.record(z.string(), Schema).optional();
  },
  get items() {
    return Schema.optional();
  },
  get anyOf() {
    return z.array(Schema).optional();
  },
  get oneOf() {
    return z.array(Schema).optional();
  },
});

function acceptedBy(schema: z.infer<typeof Schema>, path: string): string[] {
  const values = 'const' in schema ? [schema.const] : schema.enum;
  return [
    ...(values?.map((value) => JSON.stringify(value)) ?? [schema.type ?? []].flat()).map((kind) => `${path}: ${kind}`),
    ...('default' in schema ? [`${path} defaults to ${JSON.stringify(schema.default)}`] : []),
    ...LIMITS.filter((limit) => limit in schema).map((limit) => `${path} ${limit} ${JSON.stringify(schema[limit])}`),
    ...(schema.required ?? []).map((name) => `${path} needs ${name}`),
    ...Object.entries(schema.properties ?? {}).flatMap(([name, field]) => acceptedBy(field, `${path}.${name}`)),
    ...(schema.items ? acceptedBy(schema.items, `${path}[]`) : []),
    ...(schema.anyOf ?? schema.oneOf ?? []).flatMap((variant) => {
      const kind = variant.properties?.kind?.const;
      return acceptedBy(variant, typeof kind === 'string' ? `${path}(${kind})` : path);
    }),
  ];
}

export function inputFacts(jsonSchema: unknown): string[] {
  return acceptedBy(Schema.parse(jsonSchema), 'in');
}

export function zodFacts(schema: z.ZodType): string[] {
  return inputFacts(z.toJSONSchema(schema, { io: 'input' }));
}

export function resultFacts(value: unknown, path = 'out'): string[] {
  if (value === null) return [`${path}: null`];
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => resultFacts(item, `${path}[]`))];
  if (typeof value !== 'object') return [`${path}: ${typeof value}`];
  // No field has an underscore in its name, and every id has.
  const fields = Object.entries(value).map(([key, field]) =>
    resultFacts(field, `${path}.${key.includes('_') ? '*' : key}`),
  );
  return [`${path}: object`, ...fields.flat()];
}

export function commandFacts(command: Command): string[] {
  const accepted = (
    name: string,
    input: { argChoices?: string[]; defaultValue?: unknown; variadic: boolean },
  ): string[] => [
    ...(input.argChoices ?? ['any']).map((choice) => `${name}: ${choice}`),
    ...(input.variadic ? [`${name}: several`] : []),
    ...(input.defaultValue === undefined ? [] : [`${name} defaults to ${JSON.stringify(input.defaultValue)}`]),
  ];
  return [
    'call: any',
    ...command.registeredArguments.flatMap((argument, index) => [
      ...accepted(`argument ${index + 1}`, argument),
      ...(argument.required ? [`call needs argument ${index + 1}`] : []),
    ]),
    ...command.options.flatMap((option) =>
      [option.short, option.long]
        .filter((flag) => flag !== undefined)
        .flatMap((flag) => [
          ...accepted(option.required ? `${flag} VALUE` : flag, option),
          ...(option.mandatory ? [`call needs ${flag}`] : []),
        ]),
    ),
  ];
}

function isDemand(fact: string): boolean {
  return NEED.test(fact) || LIMIT.test(fact);
}

/** A null shows only that the field is there. */
function isKept(fact: string, now: readonly string[]): boolean {
  const field = /^(out\b.*: )null$/.exec(fact)?.[1];
  return now.some((today) => (field ? today.startsWith(field) : today === fact));
}

/** Whether a demand of today's could refuse a call that was good before. */
function isStricter(demand: string, before: readonly string[]): boolean {
  const [, path = '', limit, bound] = LIMIT.exec(demand) ?? NEED.exec(demand) ?? [];
  if (before.includes(demand) || !before.some((fact) => fact.startsWith(`${path}: `))) return false;
  const earlier = limit && before.find((fact) => fact.startsWith(`${path} ${limit} `));
  if (!limit || !earlier) return true;
  const rise = Number(bound) - Number(earlier.split(' ').at(-1));
  return limit.startsWith('max') ? rise < 0 : rise > 0;
}

/** All that would break a caller of the earlier surface. What is only added is not among it. */
export function breaches(earlier: Surface, today: Surface): string[] {
  return Object.entries(earlier).flatMap(([subject, before]) => {
    const now = today[subject];
    if (!now) return [`${subject} is gone`];
    return [
      ...before.filter((fact) => !isDemand(fact) && !isKept(fact, now)).map((fact) => `${subject} lost ${fact}`),
      ...now.filter((fact) => isDemand(fact) && isStricter(fact, before)).map((fact) => `${subject} now has ${fact}`),
    ];
  });
}
