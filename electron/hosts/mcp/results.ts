import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type McpServer,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { z } from 'zod';
import { UNNAMED_CLIENT, type Visitor } from '#shared/api/clients.ts';
import { pathIn } from '../../adapters/system/home.ts';
import { toJson } from '../cli/terminal.ts';

const Json = z.record(z.string(), z.unknown());

/** Some clients show their model only the text and others only the structure, so each is complete. */
export function result(value: object): CallToolResult {
  const text = toJson(value);
  return { content: [{ type: 'text', text }], structuredContent: Json.parse(JSON.parse(text)) };
}

const Info = z.object({ name: z.string().trim().min(1) });
const Capabilities = z.object({ elicitation: z.object({ form: z.unknown().optional(), url: z.unknown().optional() }) });

/** The newer revision says who is calling in each request; the older one said so once, at the start. */
export function callerOf({ server }: McpServer, { mcpReq }: ServerContext): { name: string; canAsk: boolean } {
  const envelope = Json.parse(mcpReq.envelope ?? {});
  const info = Info.safeParse(envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion()).data;
  const dialogs = Capabilities.safeParse(envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities()).data
    ?.elicitation;
  return {
    name: info?.name.slice(0, 60) ?? UNNAMED_CLIENT,
    canAsk: dialogs !== undefined && (dialogs.form !== undefined || dialogs.url === undefined),
  };
}

/** What the clients that `connect` knows call themselves, where that is not their name here. */
const OWN_NAMES = new Map([
  ['claude-ai', 'claude-desktop'],
  ['cursor-vscode', 'cursor'],
  ['codex-mcp-client', 'codex'],
]);

/** A client starts its servers in the folder that it works in. */
export function visitorOf(server: McpServer, context: ServerContext, env: NodeJS.ProcessEnv): Visitor {
  const { name } = callerOf(server, context);
  const named = env.REVERIE_CLIENT?.trim().slice(0, 60) ?? '';
  const client = named || (OWN_NAMES.get(name) ?? name);
  const projectFolder = client === 'claude-code' ? pathIn(env, 'CLAUDE_PROJECT_DIR') : undefined;
  return { client, connected: named !== '', folder: projectFolder ?? process.cwd() };
}
