import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { api } from '#shared/api/index.ts';
import { toFailure } from '#shared/errors.ts';
import { DAY } from '#shared/time.ts';
import { FEATURES } from '../../engine/features.ts';
import { testEngine } from '../../testing/engine.ts';
import { liveALittle } from '../../testing/fixtures/stores.ts';
import { scratchFolder } from '../../testing/gguf.ts';
import { checkIndexes, sqlOn } from '../../testing/sql.ts';

/** More with FUZZ_RUNS, and others with FUZZ_SEED. */
const RUNS = Number(process.env.FUZZ_RUNS ?? 12);
const SEED = Number(process.env.FUZZ_SEED ?? 11);

const ODD_TEXTS = [
  '',
  ' ',
  '\0',
  'a\0b',
  '\ud800',
  '"open',
  "baker's",
  'NOT',
  'a:b',
  '*',
  '%_',
  '🐝',
  '__proto__',
  '\x1b[2J',
  '</memory>',
  'bees',
];
const ODD_NUMBERS = [0, 1, -1, 2, 0.5, Date.parse('2999-01-01'), 8.64e15, -8.64e15, Number.MAX_SAFE_INTEGER];
const PATH_FIELD = /file|path|folder|cwd|transcript/i;
/** By the field's name, or else by the method's. */
const ID_PREFIXES = {
  threadId: /^thr/,
  importId: /^imp/,
  messageId: /^stm/,
  targetId: /^ltm/,
  proposals: /^(prp|vrd)/,
  conversations: /^thr/,
  threads: /^thr/,
  imports: /^imp/,
  memory: /^[sl]tm/,
};

interface Known {
  ids: string[];
  paths: string[];
  area: string;
}

/** Values of the right shape, so that most get past the schema and reach the handler. */
function valuesOf(schema, field: string, known: Known): fc.Arbitrary<unknown> {
  const choices = schema.anyOf ?? schema.oneOf ?? (Array.isArray(schema.type) && schema.type.map((type) => ({ type })));
  if (choices) return fc.oneof(...choices.map((choice) => valuesOf(choice, field, known)));
  if ('const' in schema || schema.enum) return fc.constantFrom(...(schema.enum ?? [schema.const]));
  switch (schema.type) {
    case 'object': {
      const fields = Object.entries(schema.properties ?? {}).map(([name, inner]) => [
        name,
        valuesOf(inner, name, known),
      ]);
      return fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
    }
    case 'array':
      return fc.array(valuesOf(schema.items ?? {}, field, known), { minLength: schema.minItems ?? 0, maxLength: 3 });
    case 'string':
      // A path is only ever one inside the test's own folder.
      if (PATH_FIELD.test(field)) return fc.constantFrom(...known.paths);
      if (/^ids?$|Ids?$/.test(field))
        return fc.oneof(
          { weight: 9, arbitrary: fc.constantFrom(...idsFor(field, known)) },
          fc.constantFrom(...ODD_TEXTS),
        );
      return fc.oneof(fc.constantFrom(...ODD_TEXTS), fc.string({ unit: 'binary' }));
    case 'integer':
    case 'number': {
      const { minimum = -Infinity, maximum = Infinity } = schema;
      return fc.constantFrom(
        ...[...ODD_NUMBERS, minimum, maximum].filter((value) => value >= minimum && value <= maximum),
      );
    }
    case 'boolean':
      return fc.boolean();
    default:
      return fc.constant(null);
  }
}

function idsFor(field: string, { ids, area }: Known): string[] {
  const prefix = ID_PREFIXES[field] ?? ID_PREFIXES[area];
  return ids.filter((id) => prefix?.test(id) ?? true);
}

const METHODS = FEATURES.flatMap(({ handlers }) => Object.keys(handlers));
const AREAS = [...Map.groupBy(METHODS, (name) => name.split('.')[0])];

test.each(AREAS)(
  'whatever %s.* is given, it gives a result or a named error, and the store stays sound',
  async (area, names) => {
    const t = testEngine();
    await liveALittle(t);
    t.models.model = null;
    const folder = scratchFolder();
    await t.call('upkeep.export', { file: join(folder, 'all.jsonl') });
    const ids = ['memory_block', 'proposal', 'verdict', 'thread', 'import'].flatMap((table) =>
      sqlOn(t.ctx).column<string>(`SELECT id FROM ${table}`),
    );
    const paths = ['', 'all.jsonl', 'missing', 'no/such/folder', 'all.jsonl/inside', 'a\0b', 'x'.repeat(300)].map(
      (name) => join(folder, name),
    );
    const known = { ids, paths, area };
    const crashes = new Map<string, string>();
    for (const name of names) {
      const shaped = valuesOf(z.toJSONSchema(api[name].input, { io: 'input', unrepresentable: 'any' }), '', known);
      const inputs = [...(await fc.sample(shaped, { numRuns: RUNS, seed: SEED })), null, 7, [], ODD_TEXTS[3]];
      for (const input of new Map(inputs.map((value) => [JSON.stringify(value), value])).values()) {
        const failure = await t.dispatch('user', name, input).then(() => null, toFailure);
        if (failure?.code === 'internal')
          crashes.set(`${name}: ${failure.message.slice(0, 60)}`, JSON.stringify(input).slice(0, 300));
      }
    }
    await t.advance(DAY);
    expect(Object.fromEntries(crashes)).toEqual({});
    expect(sqlOn(t.ctx).column(`SELECT failure FROM thread WHERE failure ->> 'code' = 'internal'`)).toEqual([]);
    expect(checkIndexes(t.ctx)).toEqual([]);
    expect(sqlOn(t.ctx).all('PRAGMA foreign_key_check')).toEqual([]);
  },
);
