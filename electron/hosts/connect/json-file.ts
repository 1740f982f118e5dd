import { applyEdits, type JSONPath, modify, parse, type ParseError, printParseErrorCode } from 'jsonc-parser';
import { isDeepStrictEqual } from 'node:util';

function isRecord(value: unknown): value is Record<string | number, unknown> {
  return typeof value === 'object' && value !== null;
}

export function readAt(text: string, path: JSONPath): unknown {
  const errors: ParseError[] = [];
  const root: unknown = parse(text.trim() ? text : '{}', errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first)
    throw new Error(`${printParseErrorCode(first.error)} on line ${text.slice(0, first.offset).split('\n').length}`);
  if (!isRecord(root) || Array.isArray(root)) throw new Error('it is not a JSON object');
  // Through JSON, since the parser's objects have no prototype and would equal nothing.
  return path.reduce<unknown>(
    (value, key) => (isRecord(value) ? value[key] : undefined),
    JSON.parse(JSON.stringify(root)),
  );
}

/** Changes one value, or removes it, and leaves the rest of the text, comments included, as it is. */
export function writeAt(text: string, path: JSONPath, value: unknown): string {
  if (isDeepStrictEqual(readAt(text, path), value)) return text;
  const base = text.trim() ? text : '{}\n';
  const indent = /^[ \t]+(?=")/m.exec(base)?.[0] ?? '  ';
  const formattingOptions = {
    insertSpaces: !indent.startsWith('\t'),
    tabSize: indent.length,
    eol: base.includes('\r\n') ? '\r\n' : '\n',
  };
  return applyEdits(base, modify(base, path, value, { formattingOptions }));
}

/** Removes a value, and then each container that this leaves empty. */
export function removeAt(text: string, path: JSONPath): string {
  if (readAt(text, path) === undefined) return text;
  const parentPath = path.slice(0, -1);
  const parent = readAt(text, parentPath);
  return parentPath.length > 0 && isRecord(parent) && Object.keys(parent).length === 1
    ? removeAt(text, parentPath)
    : writeAt(text, path, undefined);
}
