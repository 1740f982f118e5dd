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

/** One server as Claude's apps, Cursor, VS Code or Windsurf write it. */
export function serverFrom(name: string, given: unknown): NewServer {
  try {
    const fields = parseInput(Fields, given);
    const url = fields.url ?? fields.serverUrl ?? fields.httpUrl;
    if ((url === undefined) === (fields.command === undefined))
      throw new ReverieError('invalid-input', 'It needs either a "command" or a "url".');
    const definition =
      url === undefined ? parseInput(CommandServer, fields) : parseInput(UrlServer, { ...fields, url });
    return { name: parseInput(ServerName, name), definition, enabled: fields.disabled !== true };
  } catch (error) {
    throw new ReverieError('invalid-input', `In "${name.slice(0, 80)}": ${toFailure(error).message}`);
  }
}

/** With comments and trailing commas, and without the outer braces, as a piece of a larger file is copied. */
function parseLoosely(pasted: string): unknown {
  const text = pasted.replace(/^\uFEFF/, '').replace(/^\s*```\w*|```\s*$/g, '');
  const whole = /^\s*"/.test(text) ? `{${text}\n}` : text;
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
