import { z } from 'zod';
import { isObject, maybeText, type Format } from '../reading/format.ts';
import { keyOf, skip, WHY, type Found, type FoundMemory } from '../reading/found.ts';

const Entity = z
  .object({ name: z.string().trim().min(1), entityType: maybeText, observations: z.array(z.unknown()).nullish() })
  .refine((entity) => entity.entityType ?? entity.observations);
const Relation = z.object({ from: z.string().trim().min(1), to: z.string().trim().min(1), relationType: z.string() });

/** The knowledge graph of the reference MCP memory server, as its file or as its `read_graph` tool gives it. */
export const mcpMemory: Format = {
  name: 'mcp-memory',
  recognises: (record) =>
    rowsIn(record).some((row) => Entity.safeParse(row).success || Relation.safeParse(row).success),
  async *read(source) {
    for await (const { place, value } of source.records()) {
      for (const row of rowsIn(value)) {
        const [entity, relation] = [Entity.safeParse(row).data, Relation.safeParse(row).data];
        if (entity) yield* readEntity(entity, place);
        else yield relation ? readRelation(relation) : skip(place, WHY.unknown);
      }
    }
  },
};

function rowsIn(record: unknown): unknown[] {
  return isObject(record) && Array.isArray(record.entities)
    ? [record.entities, record.relations ?? []].flat()
    : [record];
}

/** Observations seldom name their subject, so each is prefixed with it. The first stands for the entity in links. */
function* readEntity(entity: z.infer<typeof Entity>, place: string): Generator<Found> {
  const subject = entity.entityType ? `${entity.name} (${entity.entityType})` : entity.name;
  let names = [linkName(entity.name)];
  for (const observation of entity.observations ?? []) {
    if (typeof observation !== 'string' || observation.trim() === '') {
      yield skip(place, 'an observation with no text');
      continue;
    }
    const text = observation.trim();
    yield { kind: 'memory', key: keyOf('mcp', entity.name, text), text: `${subject}: ${text}`, type: 'fact', names };
    names = [];
  }
  if (names.length > 0) yield { kind: 'memory', key: keyOf('mcp', entity.name), text: subject, type: 'fact', names };
}

/** A relation is a fact in its own right, and an edge has no room for its wording. */
function readRelation({ from, relationType, to }: z.infer<typeof Relation>): FoundMemory {
  const text = `${from} ${relationType.replaceAll('_', ' ')} ${to}`;
  return {
    kind: 'memory',
    key: keyOf('mcp', from, relationType, to),
    text,
    type: 'fact',
    links: [from, to].map(linkName),
  };
}

function linkName(entity: string): string {
  return `entity:${entity}`;
}
