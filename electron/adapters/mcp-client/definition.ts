import type { ServerDefinition } from '#shared/api/tools.ts';
import { ReverieError } from '#shared/errors.ts';
import type { KnownServer } from '../../engine/ports/tool-servers.ts';
import { safeToStore } from '../../engine/secrets/index.ts';
import { withHome } from '../system/home.ts';
import { maskerFor } from './mask.ts';

const VARIABLE = /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;
/** Beside the few that the SDK hands on. Without them `npx` finds nothing on a company's network. */
const HANDED_ON = /^(https?_proxy|no_proxy|node_extra_ca_certs|ssl_cert_file|lang|tmpdir)$/i;

/** Windows takes `PATH` for its `Path`, but a thread's copy of the variables does not. */
export function withCapitals(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...Object.fromEntries(Object.entries(env).map(([name, value]) => [name.toUpperCase(), value])), ...env };
}

function mapValues(record: Record<string, string>, change: (value: string) => string): Record<string, string> {
  return Object.fromEntries(Object.entries(record).map(([name, value]) => [name, change(value)]));
}

/** Fills in `${NAME}` and `${NAME:-default}`, as other MCP clients do, and `~`, as a shell would have. */
export function expanded(definition: ServerDefinition, env: NodeJS.ProcessEnv): ServerDefinition {
  const fill = (text: string): string =>
    text.replace(VARIABLE, (_, name: string, fallback: string | undefined) => {
      const value = env[name] ?? fallback;
      if (value === undefined) throw new ReverieError('bad-config', `It needs the variable ${name}, which is not set.`);
      return value;
    });
  const path = (text: string): string => withHome(fill(text));
  if ('url' in definition)
    return { ...definition, url: fill(definition.url), headers: mapValues(definition.headers, fill) };
  const handedOn = Object.entries(env).flatMap(([name, value]): [string, string][] =>
    value !== undefined && HANDED_ON.test(name) ? [[name, value]] : [],
  );
  return {
    ...definition,
    command: path(definition.command),
    args: definition.args.map(path),
    cwd: path(definition.cwd ?? '~'),
    env: { ...Object.fromEntries(handedOn), ...mapValues(definition.env, fill) },
  };
}

export function described(definition: ServerDefinition): Pick<KnownServer, 'kind' | 'target' | 'secrets'> {
  const shown = (text: string): string => safeToStore(maskerFor(definition)(text));
  if ('url' in definition) {
    // Some services put the key in the path.
    const address = definition.url.replace(/\/\/[^/]*@/, '//').replace(/\/[\w=-]{24,}/g, '/…');
    return { kind: 'url', target: shown(address), secrets: Object.keys(definition.headers) };
  }
  const words = [definition.command, ...definition.args]
    .map(shown)
    .map((word) => (/\s/.test(word) ? `"${word}"` : word));
  return { kind: 'command', target: words.join(' '), secrets: Object.keys(definition.env) };
}
