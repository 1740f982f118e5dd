import { z } from 'zod';
import {
  type ClientList,
  type ClientSummary,
  Grant,
  type GrantPreview,
  type LogQuery,
  type Receipt,
  titleOfClient,
} from '#shared/api/clients.ts';
import { ClientName, type Connection } from '#shared/api/connect.ts';
import { ReverieError } from '#shared/errors.ts';
import {
  type Audience,
  blockCounts,
  chooseGrant,
  clientIn,
  clientRows,
  countPending,
  countSeenBacklog,
  findBlocks,
  hasAnythingPrivate,
  idsOnReceipt,
  insertReceipt,
  insertReceiptItems,
  newestMemories,
  noteVisit,
  readMark,
  receiptsBefore,
  seenIndexStatus,
  THE_USER,
  writeMark,
  writeUnlessBusy,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { previewOf } from '../memory/index.ts';
import type { Visit } from '../ports/client-files.ts';
import { projectNamed } from '../projects/index.ts';
import { usualGrant } from './admit.ts';

const SUGGESTED_MARK = 'clients:narrowing-suggested';
const FILING_PATIENCE_MS = 200;
const SHOWN = { inPreview: 50, onReceipt: 50 } as const;

const LeftVisit: z.ZodType<Visit> = z.object({
  clientId: z.string(),
  usual: Grant,
  at: z.int(),
  method: z.string(),
  scope: z.string().nullable(),
  ids: z.array(z.string()),
});

/** Moves the receipts that were left in the tray into the store. If that is busy, they wait. */
export function fileReceipts(ctx: Context): void {
  const waiting = ctx.receipts.waiting();
  if (waiting.length === 0) return;
  const filed = writeUnlessBusy(ctx, FILING_PATIENCE_MS, () => {
    for (const { id, visit } of waiting) {
      const { data } = LeftVisit.safeParse(visit);
      if (!data) {
        ctx.log('receipt-unreadable', {});
        continue;
      }
      const { ids, usual, ...receipt } = data;
      noteVisit(ctx, receipt.clientId, usual, receipt.at);
      // Its project may have been renamed while it waited.
      const scope = receipt.scope && projectNamed(ctx, receipt.scope);
      if (ids.length > 0 && insertReceipt(ctx, { ...receipt, scope, id, given: ids.length }) > 0)
        insertReceiptItems(ctx, id, ids);
    }
  });
  if (filed) for (const { id } of waiting) ctx.receipts.remove(id);
}

/** Those whose settings name Reverie, and those that have called or been given a grant. */
export function listClients(ctx: Context, connections: readonly Connection[]): ClientList {
  fileReceipts(ctx);
  const known = new Map(clientRows(ctx).map((client) => [client.id, client]));
  const set = new Map<string, Connection>(
    connections.filter(({ state }) => state !== 'disconnected').map((connection) => [connection.client, connection]),
  );
  const clients = [...new Set([...set.keys(), ...known.keys()])].map((id): ClientSummary => {
    const [row, connection] = [known.get(id), set.get(id)];
    const usual = connection ? usualGrant({ connected: !connection.beforeGrants }) : (row?.usual ?? 'memories');
    return {
      id,
      title: titleOfClient(id),
      connected: connection !== undefined,
      grant: row?.chosen ?? usual,
      chosen: Boolean(row?.chosen),
      seenAt: row?.seenAt ?? null,
      receipts: row?.receipts ?? 0,
    };
  });
  const wide = clients.filter(({ grant, chosen }) => grant === 'everything' && !chosen).map(({ id }) => id);
  return { clients, toNarrow: readMark(ctx, SUGGESTED_MARK) === 0 ? wide : [] };
}

/** A client that `connect` knows may be given its grant before it has ever called. */
export function clientNamed(ctx: Context, name: string): string {
  fileReceipts(ctx);
  const ids = [...new Set([...ClientName.options, ...clientRows(ctx).map(({ id }) => id)])];
  const found =
    ids.find((id) => id === name) ??
    ids.find((id) => [id, titleOfClient(id)].some((one) => one.toLowerCase() === name.toLowerCase()));
  if (found === undefined)
    throw new ReverieError('not-found', `There is no client "${name}". These are known: ${ids.join(', ')}.`);
  return found;
}

export function answerSuggestion(ctx: Context, { narrow }: { narrow: string[] }): null {
  const ids = narrow.map((name) => clientNamed(ctx, name));
  ctx.store.transaction(() => {
    for (const id of ids) chooseGrant(ctx, id, 'memories');
    writeMark(ctx, SUGGESTED_MARK, 1);
  });
  ctx.announce(['clients']);
  return null;
}

/** Read through the rule itself, so it cannot differ from what the client gets. */
export function previewGrant(ctx: Context, query: { client: string; grant: Grant; scope?: string }): GrantPreview {
  const { client: id, grant, scope = null } = query;
  const roams = grant === 'everything';
  const audience = clientIn({ id, grant, roams }, roams ? null : scope);
  function sizes(reader: Audience): GrantPreview['reads'] {
    const counts = { memories: 0, notes: 0, messages: 0, proposals: countPending(ctx, reader) };
    for (const { level, tier, status, count } of blockCounts(ctx, reader))
      if (status === 'active' && level !== 'episode')
        counts[tier === 'ltm' ? 'memories' : level === 'message' ? 'messages' : 'notes'] += count;
    return counts;
  }
  return {
    reads: sizes(audience),
    outOf: sizes(THE_USER),
    memories: newestMemories(ctx, audience, SHOWN.inPreview).map(previewOf),
  };
}

export function readLog(ctx: Context, { client, before, limit }: z.output<typeof LogQuery>): { receipts: Receipt[] } {
  fileReceipts(ctx);
  const page = { client: client && clientNamed(ctx, client), before: before ?? Number.MAX_SAFE_INTEGER, limit };
  const receipts = receiptsBefore(ctx, page).map(({ seq, id, clientId, at, method, scope, given }): Receipt => {
    const ids = idsOnReceipt(ctx, id);
    const blocks = findBlocks(ctx, THE_USER, ids.slice(0, SHOWN.onReceipt)).map(previewOf);
    return { seq, client: clientId, at, method, scope, ids, forgotten: given - ids.length, blocks };
  });
  return { receipts };
}

/** The index counts the whole store, which is more than a client may know of if its grant is narrow or anything is private. */
export function withOwnCounts(ctx: Context, audience: Audience, reply: unknown): unknown {
  if (typeof reply !== 'object' || reply === null || !('unembedded' in reply)) return reply;
  if (audience.client?.roams && !hasAnythingPrivate(ctx)) return reply;
  return {
    ...reply,
    ...('embedded' in reply ? seenIndexStatus(ctx, audience) : { unembedded: countSeenBacklog(ctx, audience) }),
  };
}
