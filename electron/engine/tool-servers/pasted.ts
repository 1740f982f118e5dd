import { parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { z } from 'zod';
import { CommandServer, type ServerDefinition, ServerName, UrlServer } from '#shared/api/tools.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import { parseInput } from '../kernel/index.ts';

export interface NewServer {
  name: string;
  definition: ServerDefinition;
  enabled: boolean;
}

const Fields = z.record(z.string(), z.unknown());
const EXAMPLE = '{"mcpServers": {"NAME": {"command": "…", "args": […]}}}';

const PROMPTED = /\$\{input:[\w.-]{1,80}\}/;

/** Cursor names no transport, and goes by the address. */
function speaksSse({ type, transport, transportType }: Record<string, unknown>, url: unknown): boolean {
  const named = type ?? transport ?? transportType;
  return named === undefined ? typeof url === 'string' && /\/sse\/?(\?|$)/.test(url) : named === 'sse';
}

/** One server as Claude's apps, Cursor, VS Code or Windsurf write it. */
export function serverFrom(name: string, given: unknown): NewServer {
  try {
    const fields = parseInput(Fields, given);
    const url = fields.url ?? fields.serverUrl ?? fields.httpUrl;
    if ((url === undefined) === (fields.command === undefined))
      throw new ReverieError('invalid-input', 'It needs either a "command" or a "url".');
    if (fields.envFile !== undefined)
      throw new ReverieError('invalid-input', '"envFile" is not read. Put its variables under "env".');
    const [prompted] = PROMPTED.exec(JSON.stringify(fields)) ?? [];
    if (prompted) throw new ReverieError('invalid-input', `Only VS Code asks for ${prompted}. Put the value there.`);
    const definition =
      url === undefined
        ? parseInput(CommandServer, fields)
        : parseInput(UrlServer, { ...fields, url, sse: speaksSse(fields, url) });
    const enabled = fields.disabled !== true && fields.enabled !== false;
    return { name: parseInput(ServerName, name), definition, enabled };
  } catch (error) {
    throw new ReverieError('invalid-input', `In "${name.slice(0, 80)}": ${toFailure(error).message}`);
  }
}

/** With comments and trailing commas, and without the outer braces, as a piece of a larger file is copied. */
function parseLoosely(pasted: string): unknown {
  const text = pasted.replace(/^\uFEFF/, '').replace(/^\s*```\w*|```\s*$/g, '');
  const whole = /^\s*(\/\/.*\r?\n\s*)*"/.test(text) ? `{${text}\n}` : text;
  const errors: ParseError[] = [];
  const value: unknown = parse(whole, errors, { allowTrailingComma: true });
  const [fault] = errors;
  if (!fault) return value;
  // The line is named and not quoted, since it may hold a key.
  const line = whole.slice(0, fault.offset).split('\n').length;
  const cause = printParseErrorCode(fault.error)
    .replace(/\B(?=[A-Z][a-z])/g, ' ')
    .toLowerCase();
  throw new ReverieError(
    'invalid-input',
    `That is not JSON: ${cause} on line ${line}. It should look like ${EXAMPLE}.`,
  );
}

/** All of them, or an error that names the first which is wrong. */
export function serversIn(text: string): NewServer[] {
  const top = Fields.safeParse(parseLoosely(text)).data ?? {};
  if (typeof (top.command ?? top.url) === 'string')
    throw new ReverieError('invalid-input', `That server has no name. It should look like ${EXAMPLE}.`);
  const listed = top.mcpServers ?? top.servers ?? Fields.safeParse(top.mcp).data?.servers ?? top;
  const servers = Object.entries(Fields.safeParse(listed).data ?? {});
  if (servers.length === 0)
    throw new ReverieError('invalid-input', `There is no server in that. It should look like ${EXAMPLE}.`);
  return servers.map(([name, given]) => serverFrom(name, given));
}
