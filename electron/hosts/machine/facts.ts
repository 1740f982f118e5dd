import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { release } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { homeFolder, pathIn } from '../../adapters/system/home.ts';
import { systemCode } from '../../adapters/system/index.ts';
import { joinNetwork, type Network } from '../../adapters/system/network.ts';
import { CLIENTS } from '../connect/clients.ts';
import { runnableElectron } from '../desktop/binary.ts';
import { commandFile, isPackaged } from '../desktop/command.ts';
import { locate } from '../wiring/paths.ts';
import { folderWarning } from './folder.ts';
import { DESKTOP_ENTRY, GLIBCXX, VISUAL_CPP_FILES } from './needs.ts';
import { notedTroubles, type Trouble } from './troubles.ts';

/** What is read from the machine, apart from the rules that judge it, so that those can be tested for any system. */
export interface Machine {
  platform: NodeJS.Platform;
  arch: string;
  /** macOS's own version, and elsewhere the kernel's. */
  release: string;
  /** How the desktop app is here, if it is. */
  app: 'installed' | 'appimage' | 'checkout' | null;
  network: Network;
  folderWarning: string | null;
  troubles: Trouble[];
  hasEncryptedKeys: boolean;
  linux?: {
    /** Null on musl. */
    glibc: string | null;
    /** Null if the C++ library was not found. */
    hasGlibcxx: boolean | null;
    wayland: boolean;
    hasDesktopEntry: boolean;
    namespacesDenied: boolean;
    /** A checkout's `chrome-sandbox`, if it must be given to root. */
    powerlessSandbox: string | null;
  };
  mac?: { blockedByGatekeeper: boolean };
  windows?: { missingLibraries: string[]; commandScript: string; hookSettings: string };
}

const MAC_APP = '/Applications/Reverie.app';
const SETUID = 0o4000;
/** In the flags of macOS's quarantine attribute. */
const OPENED_BY_USER = 0x40;

const Report = z.object({
  header: z.object({ glibcVersionRuntime: z.string().optional() }),
  sharedObjects: z.array(z.string()),
});

/** Byte for byte, since these are searched only for ASCII, or for what is not. */
function contentOf(file: string): string {
  return existsSync(file) ? readFileSync(file, 'latin1') : '';
}

/** Another check tells of a data folder that cannot be read. */
function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch (error) {
    if (systemCode(error) === undefined) throw error;
    return [];
  }
}

/** Empty if the program fails or is missing. */
function outputOf(program: string, ...args: string[]): string {
  const { status, stdout } = spawnSync(program, args, { encoding: 'utf8' });
  return status === 0 ? stdout.trim() : '';
}

function namespacesDenied(): boolean {
  return (
    contentOf('/proc/sys/kernel/apparmor_restrict_unprivileged_userns').trim() === '1' ||
    contentOf('/proc/sys/kernel/unprivileged_userns_clone').trim() === '0'
  );
}

/** Where user namespaces are denied, Chromium needs this helper to be root's, and npm cannot install it so. */
export function powerlessSandbox(electron: string | null, denied = namespacesDenied()): string | null {
  if (electron === null || !denied) return null;
  const helper = join(dirname(electron), 'chrome-sandbox');
  const stats = statSync(helper, { throwIfNoEntry: false });
  return stats && (stats.uid !== 0 || (stats.mode & SETUID) === 0) ? helper : null;
}

function readLinux(env: NodeJS.ProcessEnv): Machine['linux'] {
  // Otherwise the report looks up the name of every open socket's address.
  Object.assign(process.report, { excludeNetwork: true });
  const { header, sharedObjects } = Report.parse(process.report.getReport());
  // Node has loaded the one that llama.cpp will get. Electron needs none, and leaves it to the system's.
  const library =
    sharedObjects.find((file) => file.includes('/libstdc++.so')) ??
    [`/usr/lib/${process.arch === 'arm64' ? 'aarch64' : 'x86_64'}-linux-gnu`, '/usr/lib64', '/usr/lib']
      .map((folder) => join(folder, 'libstdc++.so.6'))
      .find((file) => existsSync(file));
  const dataFolders = [
    pathIn(env, 'XDG_DATA_HOME') ?? join(homeFolder(env), '.local', 'share'),
    ...(env.XDG_DATA_DIRS?.split(':') ?? ['/usr/local/share']),
    '/usr/share',
  ];
  return {
    glibc: header.glibcVersionRuntime ?? null,
    hasGlibcxx: library === undefined ? null : contentOf(library).includes(GLIBCXX),
    wayland: Boolean(env.WAYLAND_DISPLAY),
    hasDesktopEntry: dataFolders.some((folder) => existsSync(join(folder, 'applications', DESKTOP_ENTRY))),
    namespacesDenied: namespacesDenied(),
    powerlessSandbox: powerlessSandbox(runnableElectron(env)),
  };
}

function readMac(): Machine['mac'] {
  const quarantine = outputOf('/usr/bin/xattr', '-p', 'com.apple.quarantine', MAC_APP);
  return { blockedByGatekeeper: quarantine !== '' && (Number.parseInt(quarantine, 16) & OPENED_BY_USER) === 0 };
}

function readWindows(env: NodeJS.ProcessEnv): Machine['windows'] {
  const folders = [join(process.env.SystemRoot ?? 'C:\\Windows', 'System32'), dirname(process.execPath)];
  const hookFiles = CLIENTS['claude-code'].files(env).filter(([file]) => file.endsWith('settings.json'));
  return {
    missingLibraries: VISUAL_CPP_FILES.filter((name) => !folders.some((folder) => existsSync(join(folder, name)))),
    commandScript: contentOf(commandFile(env)),
    hookSettings: hookFiles.map(([file]) => contentOf(file)).join('\n'),
  };
}

function appHere(env: NodeJS.ProcessEnv): Machine['app'] {
  if (isPackaged()) return env.APPIMAGE ? 'appimage' : 'installed';
  return runnableElectron(env) === null ? null : 'checkout';
}

/** It only reads, and sends nothing. */
export function readMachine(env: NodeJS.ProcessEnv): Machine {
  const { platform, arch } = process;
  const { home, storeFile, encryptedKeyFile } = locate(env);
  return {
    platform,
    arch,
    release: platform === 'darwin' ? outputOf('/usr/bin/sw_vers', '-productVersion') : release(),
    app: appHere(env),
    network: joinNetwork(env),
    folderWarning: folderWarning(storeFile),
    troubles: notedTroubles(home),
    hasEncryptedKeys: namesIn(home).some((name) => name.startsWith(basename(encryptedKeyFile))),
    ...(platform === 'linux' && { linux: readLinux(env) }),
    ...(platform === 'darwin' && { mac: readMac() }),
    ...(platform === 'win32' && { windows: readWindows(env) }),
  };
}
