import type { McpServer } from '@modelcontextprotocol/server';
import { z } from 'zod';
import type { TraceNode } from '#shared/api/memory.ts';
import type { Page } from '#shared/api/pages.ts';
import { RecallQuery } from '#shared/api/recall.ts';
import { Id, Name } from '#shared/memory.ts';
import { clipToTokens, preview } from '../../engine/kernel/index.ts';
import { lenient } from './arguments.ts';
import type { Reach } from './engine.ts';
import { result } from './results.ts';

const READS = { readOnlyHint: true, openWorldHint: false } as const;
/** Claude Code warns at 10,000 tokens of output. */
const MOST = {
  hits: 50,
  textTokens: 5000,
  nodes: 50,
  proposals: 50,
  lines: 30,
  loops: 10,
  changes: 8,
  conversations: 5,
} as const;

const ById = z.object({ id: Id.describe('As recall gave it') });

/** Depth first, so that a trace which is cut short still reaches a message. */
function shortened(node: TraceNode, room = { nodes: MOST.nodes as number }): TraceNode {
  const sources = node.sources.flatMap((source) => (room.nodes-- > 0 ? [shortened(source, room)] : []));
  return { ...node, sources, omitted: node.omitted + node.sources.length - sources.length };
}

/** `inspect` and `trace` give a line in full, with its sources. */
function brief({
  id,
  name,
  kind,
  otherNames,
  memories,
  lines,
  loops,
  changes,
  related,
  conversations,
  namesakes,
}: Page): object {
  const clipped = (text: string): string => clipToTokens(text, MOST.textTokens / Math.max(lines.length, MOST.changes));
  return {
    ...{ id, name, kind, otherNames, memories, related, namesakes },
    lines: lines.map(({ id, text, scope, validUntil, createdAt }) => ({
      id,
      text: clipped(text),
      scope,
      validUntil,
      createdAt,
    })),
    loops: loops.slice(0, MOST.loops).map(({ id, type, text, day }) => ({ id, type, text: preview(text), day })),
    changes: changes
      .slice(0, MOST.changes)
      .map(({ how, before, after, at }) => ({ how, before: preview(before), after: after && preview(after), at })),
    conversations: conversations.slice(0, MOST.conversations),
  };
}

export function addReadingTools(server: McpServer, reach: Reach): void {
  server.registerTool(
    'recall',
    {
      description:
        "Search the user's memory: past conversations, approved facts and short-term notes. Gives ranked hits with previews; inspect gives one in full.",
      inputSchema: lenient(
        RecallQuery.pick({ cue: true, tier: true, level: true, scope: true, archived: true }).extend({
          k: z.int().min(1).max(MOST.hits).default(10),
          asOf: z.iso.date().optional().describe('What held on that day'),
        }),
      ),
      annotations: READS,
      _meta: { 'anthropic/alwaysLoad': true },
    },
    async ({ asOf, ...query }, context) =>
      result(
        await reach(context).call(
          'recall.search',
          { ...query, asOf: asOf === undefined ? undefined : Date.parse(`${asOf}T23:59:59.999`) },
          context.mcpReq.signal,
        ),
      ),
  );
  server.registerTool(
    'page',
    {
      description:
        "All that is approved about one person, project, place or subject in the user's life: what holds now, open loops, how that changed, related pages, and where it came up.",
      inputSchema: lenient(
        z.object({ name: Name.describe('Any of its names, or its id'), scope: RecallQuery.shape.scope }),
      ),
      annotations: READS,
    },
    async ({ name, scope }, context) => {
      const { call } = reach(context);
      await call('pages.catchUp', {}, context.mcpReq.signal);
      return result(brief(await call('pages.show', { page: name, scope, limit: MOST.lines })));
    },
  );
  server.registerTool(
    'inspect',
    { description: 'One memory in full, with its edges and its versions.', inputSchema: ById, annotations: READS },
    async (input, context) => {
      const { block, citedBy, ...rest } = await reach(context).call('memory.inspect', input);
      return result({
        block: { ...block, text: clipToTokens(block.text, MOST.textTokens) },
        ...rest,
        citedAt: citedBy.at(0)?.at ?? null,
      });
    },
  );
  server.registerTool(
    'trace',
    {
      description: 'Why a memory is believed: its sources, down to the quoted messages.',
      inputSchema: ById,
      annotations: READS,
    },
    async (input, context) => result(shortened(await reach(context).call('memory.trace', input))),
  );
  server.registerTool(
    'graph',
    {
      description: 'The memories that are joined to one by edges, and those edges.',
      inputSchema: lenient(ById.extend({ depth: z.int().min(1).max(4).default(2) })),
      annotations: READS,
    },
    async (input, context) => result(await reach(context).call('memory.graph', { ...input, limit: MOST.nodes })),
  );
  server.registerTool(
    'stats',
    {
      description: 'How much the memory holds, by tier and level, and what awaits review.',
      inputSchema: z.object({}),
      annotations: READS,
    },
    async (_, context) => result(await reach(context).call('memory.stats', {})),
  );
  server.registerTool(
    'list_proposals',
    {
      description: 'The proposals that await a verdict. Only the user can decide on them.',
      inputSchema: lenient(z.object({ limit: z.int().min(1).max(MOST.proposals).default(20) })),
      annotations: READS,
    },
    async ({ limit }, context) => {
      const { proposals } = await reach(context).call('proposals.list', { limit });
      const { pending } = await reach(context).call('proposals.count', {});
      return result({
        pending,
        proposals: proposals.map(({ id, kind, origin, text, reason, createdAt }) => ({
          id,
          kind,
          origin,
          text,
          reason,
          createdAt,
        })),
      });
    },
  );
}
