import type { ToolServer, toolsMethods } from '#shared/api/tools.ts';
import { hasCode, ReverieError } from '#shared/errors.ts';
import { answerApproval, listApprovals } from '../agent/index.ts';
import { getThread } from '../data/index.ts';
import type { Context, Feature } from '../kernel/index.ts';
import type { KnownServer } from '../ports/tool-servers.ts';
import { type NewServer, serverFrom, serversIn } from './pasted.ts';

function shown({ tools, ...server }: KnownServer): ToolServer {
  return { ...server, tools: tools.map(({ name, description, permission }) => ({ name, description, permission })) };
}

function getServer(ctx: Context, name: string): ToolServer {
  const server = ctx.toolServers.list().find((each) => each.name === name);
  if (!server) throw new ReverieError('not-found', `There is no tool server "${name}". "reverie tools" lists them.`);
  return shown(server);
}

function changed(ctx: Context, name: string): ToolServer {
  ctx.announce(['machine']);
  return getServer(ctx, name);
}

async function check(ctx: Context, name: string): Promise<ToolServer> {
  await ctx.toolServers.disconnect(getServer(ctx, name).name);
  await ctx.toolServers.connect(name).catch((error: unknown) => {
    // These are noted as its problem.
    if (!hasCode(error, 'unavailable', 'bad-config')) throw error;
  });
  return changed(ctx, name);
}

async function add(ctx: Context, servers: readonly NewServer[], replace: boolean): Promise<ToolServer[]> {
  const taken = ctx.toolServers.list().filter(({ name }) => servers.some((server) => server.name === name));
  if (taken.length > 0 && !replace)
    throw new ReverieError('conflict', `You already have ${taken.map(({ name }) => `"${name}"`).join(', ')}.`);
  for (const { name, definition, enabled } of servers) ctx.toolServers.put(name, definition, enabled);
  return Promise.all(servers.map(async ({ name, enabled }) => (enabled ? check(ctx, name) : enable(ctx, name, false))));
}

async function enable(ctx: Context, name: string, enabled: boolean): Promise<ToolServer> {
  const { tools } = getServer(ctx, name);
  ctx.toolServers.enable(name, enabled);
  if (!enabled) await ctx.toolServers.disconnect(name);
  return enabled && tools.length === 0 ? check(ctx, name) : changed(ctx, name);
}

export const toolServersFeature: Feature<typeof toolsMethods> = {
  handlers: {
    'tools.list': (ctx) => ctx.toolServers.list().map(shown),
    'tools.add': (ctx, { name, server, replace }) => add(ctx, [serverFrom(name, server)], replace),
    'tools.paste': (ctx, { text, replace }) => add(ctx, serversIn(text), replace),
    'tools.check': (ctx, { name }) => check(ctx, name),
    'tools.enable': (ctx, { name, enabled }) => enable(ctx, name, enabled),
    async 'tools.remove'(ctx, { name }) {
      ctx.toolServers.remove(getServer(ctx, name).name);
      ctx.announce(['machine']);
      await ctx.toolServers.disconnect(name);
      return null;
    },
    'tools.permit'(ctx, { name, tool, permission }) {
      if (!getServer(ctx, name).tools.some((each) => each.name === tool))
        throw new ReverieError('not-found', `"${name}" has no tool ${tool}. "reverie tools" lists them.`);
      ctx.toolServers.permit(name, tool, permission);
      return changed(ctx, name);
    },
    'tools.approvals': (ctx, { threadId }) => listApprovals(ctx, threadId),
    'tools.answer': (ctx, { id, verdict }) => answerApproval(ctx, id, verdict),
    async 'threads.download'(ctx, { id, name }) {
      const bytes = await ctx.workspace.scratch(getThread(ctx, id).id).bytes(name);
      return { base64: Buffer.from(bytes).toString('base64') };
    },
  },
  close: (ctx) => ctx.toolServers.close(),
};
