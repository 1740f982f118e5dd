import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import type { OfferedTool, ToolOutput } from '../../engine/ports/tool-servers.ts';

/** What crosses to the engine's thread, whatever a server sends. */
const MOST = { tools: 500, descriptionChars: 2000, schemaChars: 30_000, textChars: 200_000, media: 4 } as const;
const TOOL_NAME = /^\P{C}{1,128}$/u;
/** Models' services refuse these at the top of a schema, and with them the whole request. The server still checks. */
const NOT_AT_TOP = new Set(['$schema', 'anyOf', 'oneOf', 'allOf']);

export function offeredTools(tools: readonly Tool[]): OfferedTool[] {
  const byName = new Map(tools.map((tool) => [tool.name, tool]));
  return [...byName.values()]
    .filter(({ name, inputSchema }) => TOOL_NAME.test(name) && JSON.stringify(inputSchema).length <= MOST.schemaChars)
    .slice(0, MOST.tools)
    .map(({ name, description = '', inputSchema }) => ({
      name,
      description: description.slice(0, MOST.descriptionChars).toWellFormed(),
      inputSchema: Object.fromEntries(
        Object.entries({ properties: {}, ...inputSchema }).filter(([key]) => !NOT_AT_TOP.has(key)),
      ),
    }));
}

export function outputOf(
  { content, structuredContent, isError = false }: CallToolResult,
  mask: (text: string) => string,
): ToolOutput {
  const texts: string[] = [];
  const media: ToolOutput['media'] = [];
  for (const part of content) {
    if (part.type === 'text') texts.push(part.text);
    else if (part.type === 'resource_link') texts.push(`${part.name}: ${part.uri}`);
    else if (part.type !== 'resource') media.push({ mediaType: part.mimeType, base64: part.data });
    else if ('text' in part.resource) texts.push(part.resource.text);
    else media.push({ mediaType: part.resource.mimeType ?? '', base64: part.resource.blob });
  }
  if (content.length === 0 && structuredContent !== undefined) texts.push(JSON.stringify(structuredContent));
  if (media.length > MOST.media) texts.push(`[${media.length - MOST.media} more files left out]`);
  // Masked before it is cut, so that no secret slips through in part.
  const text = mask(texts.join('\n'));
  return {
    text: text.length > MOST.textChars ? `${text.slice(0, MOST.textChars)}\n[the rest is left out]` : text,
    isError,
    media: media.slice(0, MOST.media),
  };
}
