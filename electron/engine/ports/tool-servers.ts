import type { Permission, ServerDefinition } from '#shared/api/tools.ts';

/** As its server describes it, so none of it is to be trusted. */
export interface OfferedTool {
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

/** A server without its definition, which stays with the adapter. */
export interface KnownServer {
  name: string;
  kind: 'command' | 'url';
  target: string;
  secrets: string[];
  enabled: boolean;
  tools: (OfferedTool & { permission: Permission })[];
  problem: string | null;
}

/** The secrets of the server's own definition are masked in it. */
export interface ToolOutput {
  text: string;
  isError: boolean;
  media: { mediaType: string; base64: string }[];
}

export interface ToolConnection {
  /** If it rejects, the server may or may not have acted. */
  call(tool: string, input: Record<string, unknown>, signal: AbortSignal): Promise<ToolOutput>;
}

/** The user's MCP servers. They are kept apart from the store and the settings, so that no copy of those holds a secret or brings a command. */
export interface ToolServers {
  list(): KnownServer[];
  /** In place of any of that name. */
  put(name: string, definition: ServerDefinition, enabled: boolean): void;
  enable(name: string, enabled: boolean): void;
  permit(name: string, tool: string, permission: Permission): void;
  remove(name: string): void;
  /** Starts the server unless it is running, and notes its tools or its problem. */
  connect(name: string): Promise<ToolConnection>;
  disconnect(name: string): Promise<void>;
  close(): Promise<void>;
}
