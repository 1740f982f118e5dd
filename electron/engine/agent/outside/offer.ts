import { createHash } from 'node:crypto';
import type { Permission } from '#shared/api/tools.ts';
import { hasCode } from '#shared/errors.ts';
import type { Thread } from '#shared/thread.ts';
import { type Context, escapeTags, estimateTokens, perEngine } from '../../kernel/index.ts';
import type { ModelInfo } from '../../ports/language-model.ts';
import type { KnownServer } from '../../ports/tool-servers.ts';

/** Another program's tool, as a turn was offered it. It is frozen with the turn, whatever its server says later. */
export interface OutsideTool {
  /** As the model knows it. */
  name: string;
  description: string;
  jsonSchema: Record<string, unknown>;
  server: string;
  tool: string;
}

/** The longest name, and with Reverie's own the most tools, that every model's service takes. */
const MOST = { nameChars: 64, tools: 100 } as const;
const DIGEST_CHARS = 8;

/** A name that had to be changed to fit gets a digest, so that no two tools share one. */
function nameFor(server: string, tool: string): string {
  const name = `mcp__${server}__${tool}`;
  if (name.length <= MOST.nameChars && /^[a-z\d-]+(_[a-z\d-]+)*$/i.test(server) && /^[\w-]+$/.test(tool)) return name;
  const digest = createHash('sha256').update(`${server}\n${tool}`).digest('hex').slice(0, DIGEST_CHARS);
  const fitted = `mcp__${server.slice(0, 16)}__${tool}`.replace(/[^\w-]/g, '_');
  return `${fitted.slice(0, MOST.nameChars - DIGEST_CHARS - 1)}_${digest}`;
}

const told = perEngine(() => new Set<string>());

function tellOnce(ctx: Context, title: string, body: string, inThread = ''): void {
  if (!told(ctx).has(inThread + body)) ctx.emit({ type: 'notice', title, body });
  told(ctx).add(inThread + body);
}

/** A damaged list of servers costs a chat its tools, and not its answer. */
function enabledServers(ctx: Context): KnownServer[] {
  try {
    return ctx.toolServers.list().filter(({ enabled }) => enabled);
  } catch (error) {
    if (!hasCode(error, 'bad-config')) throw error;
    tellOnce(ctx, 'Your tools are not offered', error.message);
    return [];
  }
}

/** What the user says of it now, which may not be what they said when the turn began. */
export function permissionOf(ctx: Context, { server, tool }: OutsideTool): Permission {
  const tools = enabledServers(ctx).find(({ name }) => name === server)?.tools;
  return tools?.find(({ name }) => name === tool)?.permission ?? 'off';
}

export function outsideTools(ctx: Context): OutsideTool[] {
  return enabledServers(ctx).flatMap(({ name: server, tools }) =>
    tools
      .filter(({ permission }) => permission !== 'off')
      .map(({ name: tool, description, inputSchema }) => ({
        name: nameFor(server, tool),
        description: escapeTags(`From the user's tool server "${server}", in its own words: ${description}`),
        jsonSchema: inputSchema,
        server,
        tool,
      })),
  );
}

/** Those of the named tools that a model's window has room for, with the tokens that they take. */
export function outsideToolsWithin(
  ctx: Context,
  thread: Thread,
  names: readonly string[],
  { model, contextTokens }: ModelInfo,
  room: number,
): { tools: OutsideTool[]; tokens: number } {
  const wanted = outsideTools(ctx).filter(({ name }) => names.includes(name));
  const tools: OutsideTool[] = [];
  let tokens = 0;
  for (const tool of wanted) {
    const size = estimateTokens(JSON.stringify([tool.name, tool.description, tool.jsonSchema]));
    if (tokens + size > room || tools.length === MOST.tools) continue;
    tools.push(tool);
    tokens += size;
  }
  const left = wanted.filter((tool) => !tools.includes(tool));
  if (left.length > 0 && thread.kind === 'conversation') {
    const servers = [...new Set(left.map(({ server }) => server))].join(', ');
    const why =
      tools.length === MOST.tools
        ? `A model can be offered ${MOST.tools}`
        : `${model} has a window of ${contextTokens.toLocaleString('en')} tokens, with room for ${tools.length}`;
    const body = `${why} of your ${wanted.length} tools, so ${left.length} from ${servers} are left out. Switch off those that you do not need, in Settings under Tools, or choose a larger model.`;
    tellOnce(ctx, 'Not all of your tools are offered', body, thread.id);
  }
  return { tools, tokens };
}
