import type { ServerDefinition } from '#shared/api/tools.ts';

const SECRET_NAME = /key|token|secret|pass|auth|credential|cookie/i;
/** A path or a plain word, which would be missed wherever it was masked. */
const HARMLESS = /^(\/|~|[A-Z]:\\|[\p{L}\d.]{0,7}$|\p{L}+$)/u;
const SHORTEST_SECRET = 4;

/** Each value that a definition hands its server, with what it is called. */
function namedValues(definition: ServerDefinition): [name: string, value: string][] {
  if ('url' in definition) {
    const url = URL.parse(definition.url);
    return [...Object.entries(definition.headers), ...(url?.searchParams ?? []), ['password', url?.password ?? '']];
  }
  const flags = definition.args.flatMap((arg, index): [string, string][] => {
    const [, flag, value = definition.args[index + 1] ?? ''] = /^(-[^=]+)(?:=(.*))?$/s.exec(arg) ?? [];
    return flag && (SECRET_NAME.test(flag) || flag === '--header') ? [[flag, value]] : [];
  });
  // As in `docker run -e API_KEY=…`, and `mcp-remote --header "Authorization: …"`.
  const pairs = definition.args.flatMap((arg): [string, string][] => {
    const [, name = '', value = ''] = /^(\w[\w-]*)[=:] *(.+)$/s.exec(arg) ?? [];
    return SECRET_NAME.test(name) ? [[name, value]] : [];
  });
  return [...Object.entries(definition.env), ...flags, ...pairs];
}

/** For all that a server says: some repeat their environment, or quote a key that they refuse. */
export function maskerFor(definition: ServerDefinition): (text: string) => string {
  const secrets = namedValues(definition)
    .filter(([name, value]) => (SECRET_NAME.test(name) || !HARMLESS.test(value)) && !/^(lang|no_proxy)$/i.test(name))
    .flatMap(([, value]) => [value, JSON.stringify(value).slice(1, -1), value.replace(/^(bearer|basic|token) +/i, '')])
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((masked, secret) => masked.replaceAll(secret, '[masked]'), text);
}
