import { z } from 'zod';
import type { ReadOptions } from '#shared/api/imports.ts';
import { anything, isObject, maybeId, maybeText, unwrap, type Format } from '../reading/format.ts';
import { keyOf, skip, WHY, type Found } from '../reading/found.ts';
import { isUnset, readExpiry, readServerMoment } from '../reading/time.ts';

const Row = z.object({
  id: maybeId,
  memory: maybeText,
  text: maybeText,
  content: maybeText,
  role: maybeText,
  attributed_to: maybeText,
  attributedTo: maybeText,
  user_id: maybeId,
  userId: maybeId,
  actor_id: maybeId,
  actorId: maybeId,
  created_at: anything,
  createdAt: anything,
  updated_at: anything,
  updatedAt: anything,
  expiration_date: anything,
  expirationDate: anything,
});
type Row = z.infer<typeof Row>;

const Relation = z.object({ source: z.string(), relationship: z.string(), target: maybeText, destination: maybeText });

const WRAPPERS = ['results', 'memories'];

export const mem0: Format = {
  name: 'mem0',
  recognises: (record) =>
    unwrap(record, ...WRAPPERS).some((row) => isRow(row, isObject(record) && 'memories' in record)),
  async *read(source) {
    const people = new Set<string>();
    for await (const { value } of source.ahead.records()) {
      for (const row of rowsIn(value))
        people.add((row?.user_id ?? row?.userId ?? '').normalize('NFKC').trim().toLowerCase());
    }
    people.delete('');
    for await (const { place, value } of source.records()) {
      const rows = rowsIn(value);
      for (const [index, row] of rows.entries()) {
        const rowPlace = rows.length > 1 ? `row ${index + 1}` : place;
        yield* row ? readRow(row, rowPlace, people.size > 1, source.options) : [skip(rowPlace, WHY.unknown)];
      }
      if (!isObject(value)) continue;
      if (Array.isArray(value.relations)) yield* value.relations.map((relation) => readRelation(relation, place));
      if (value.next) yield skip(place, 'further pages, which this dump does not hold');
    }
  },
};

function rowsIn(record: unknown): (Row | undefined)[] {
  return unwrap(record, ...WRAPPERS).map((row) => Row.safeParse(row).data);
}

/** `text` and `content` are too common to mean mem0 without some other sign of it. */
function isRow(row: unknown, inMemoriesList: boolean): boolean {
  if (!isObject(row)) return false;
  if (typeof row.memory === 'string')
    return inMemoriesList || ['id', 'hash', 'user_id', 'userId'].some((key) => key in row);
  const hasText = typeof row.text === 'string' || typeof row.content === 'string';
  return hasText && (inMemoriesList || ('hash' in row && ('user_id' in row || 'userId' in row)));
}

function readRow(row: Row, place: string, mixesPeople: boolean, { dateOrder }: ReadOptions): Found[] {
  const fact = (row.memory ?? row.text ?? row.content)?.trim();
  if (!fact) return [skip(place, 'a memory with no text')];
  const until = [row.expiration_date, row.expirationDate].find((each) => !isUnset(each));
  const expiry = readExpiry(until, dateOrder);
  // Without its expiry it would hold for ever.
  const undated = skip(place, 'an expiry that is unreadable or ambiguous (write 2026-05-15)');
  if (expiry === 'ambiguous') return [{ kind: 'ambiguous-date', place, example: String(until) }, undated];
  if (!expiry && until !== undefined) return [undated];
  const user = row.user_id ?? row.userId;
  // "I am vegetarian" must not be believed of the user when someone else said it.
  const isAssistants = [row.role, row.attributed_to, row.attributedTo].includes('assistant');
  const speaker = row.actor_id ?? row.actorId ?? (isAssistants ? 'assistant' : mixesPeople ? user : null);
  return [
    {
      kind: 'memory',
      key: keyOf('mem0', row.id ?? user, fact),
      ...(row.id ? { identity: keyOf('mem0', row.id, user), externalId: row.id } : {}),
      text: speaker ? `${speaker}: ${fact}` : fact,
      type: 'fact',
      said: readServerMoment(row.updated_at ?? row.updatedAt ?? row.created_at ?? row.createdAt),
      expiresAt: expiry?.at,
    },
  ];
}

function readRelation(value: unknown, place: string): Found {
  const relation = Relation.safeParse(value).data;
  const target = relation?.target ?? relation?.destination;
  if (!relation || !target) return skip(place, WHY.unknown);
  const text = `${relation.source} ${relation.relationship} ${target}`.replaceAll('_', ' ');
  return { kind: 'memory', key: keyOf('mem0', text), text, type: 'fact' };
}
