import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, totalmem } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Client } from '#shared/api/index.ts';
import { toFailure } from '#shared/errors.ts';
import { SettingKey, Settings } from '#shared/settings.ts';
import manifest from '../../../package.json' with { type: 'json' };
import { hasKnownPrice } from '../../adapters/anthropic/index.ts';
import { CHAT_MODELS, EMBEDDING_MODELS } from '../../adapters/hub/index.ts';
import { openSettingsFile } from '../../adapters/settings-file/index.ts';
import { locate } from '../wiring/paths.ts';
import { checkMachine, type Finding } from './checks.ts';
import { type Machine, readMachine } from './facts.ts';
import { checkModels } from './model-checks.ts';

const RUNTIMES = ['node', 'electron'];
const LOG_LINES = 30;
const LOGGED = /^\{"at":"([\d:.TZ-]+)","pid":\d+,"event":"([a-z.-]+)"(?:.*"code":"([a-zA-Z_-]+)")?/;
const CHOICES: SettingKey[] = ['brain', 'capture', 'review', 'theme'];
const OWN_MODELS = [...EMBEDDING_MODELS, ...CHAT_MODELS].map(({ name }) => name);

/** A string is shown only if Reverie could have written it: any other may be a path, a host or a name. */
function shown(key: SettingKey, value: Settings[SettingKey]): string {
  if (typeof value === 'object' && value !== null) return `(${Object.keys(value).length} set)`;
  const isOwn =
    typeof value !== 'string' || CHOICES.includes(key) || OWN_MODELS.includes(value) || hasKnownPrice(value);
  return isOwn ? String(value) : '(set)';
}

function changedSettings(configFile: string): string[] {
  try {
    const [settings, defaults] = [openSettingsFile(configFile).get(), Settings.parse({})];
    return SettingKey.options
      .filter((key) => !isDeepStrictEqual(settings[key], defaults[key]))
      .map((key) => `${key}: ${shown(key, settings[key])}`);
  } catch (error) {
    return [`unreadable: ${toFailure(error).code}`];
  }
}

function latestEvents(logFile: string): string[] {
  const lines = existsSync(logFile) ? readFileSync(logFile, 'utf8').trimEnd().split('\n') : [];
  return lines.slice(-LOG_LINES).flatMap((line) => LOGGED.exec(line)?.slice(1).join(' ').trim() ?? []);
}

/**
 * A report that is safe to post. It is put together from versions, numbers and Reverie's own names, and so holds no
 * message, memory, path, host or key. A finding's detail may hold a path, and is left out.
 */
export function diagnostics(env: NodeJS.ProcessEnv, machine: Machine, findings: Finding[]): string {
  const { configFile, logsFolder } = locate(env);
  const { platform, arch, release, app, linux, network } = machine;
  const sections = {
    [`Reverie ${manifest.version}`]: [
      `app: ${app ?? 'none'}`,
      ...Object.entries(process.versions).flatMap(([name, version]) =>
        RUNTIMES.includes(name) ? `${name}: ${version ?? ''}` : [],
      ),
      // Whoever builds a kernel may put any name after its number.
      `system: ${platform} ${/^[\d.]*/.exec(release)?.[0] ?? ''} ${arch}`,
      `hardware: ${availableParallelism()} threads, ${Math.round(totalmem() / 2 ** 30)} GiB`,
      ...(linux ? [`glibc: ${linux.glibc ?? 'none'}`, `wayland: ${String(linux.wayland)}`] : []),
      `proxy: ${network.proxy === null ? 'none' : '(set)'}`,
    ],
    Checks: findings.map(({ name, state }) => `${name}: ${state}`),
    'Changed settings': changedSettings(configFile),
    'Latest events': latestEvents(join(logsFolder, 'reverie.log')),
  };
  return Object.entries(sections)
    .map(([title, lines]) => [title, ...lines].join('\n  '))
    .join('\n');
}

/** For the Help menu. It leaves out the store's own checks, which read all of it. */
export async function diagnoseApp(env: NodeJS.ProcessEnv, { call }: Client): Promise<string> {
  const machine = readMachine(env);
  return diagnostics(env, machine, [...(await checkModels(call, env, machine)), ...checkMachine(machine)]);
}
