import type { Check } from '#shared/api/upkeep.ts';
import { shellWords } from '../desktop/command.ts';
import type { Machine } from './facts.ts';
import { DESKTOP_ENTRY, GLIBCXX, OLDEST_GLIBC, oldestMacos } from './needs.ts';

/** A check of the engine's, or one of the many that depend on the machine. */
export interface Finding extends Omit<Check, 'name'> {
  name: string;
}

type Verdict = Omit<Check, 'name'>;

export const ok = (detail: string): Verdict => ({ state: 'ok', detail });
export const warning = (detail: string): Verdict => ({ state: 'warning', detail });
const failed = (detail: string): Verdict => ({ state: 'failed', detail });

function isOlder(version: string, than: string): boolean {
  return version.localeCompare(than, 'en', { numeric: true }) < 0;
}

export function sandboxCure(helper: string): string {
  const file = shellWords([helper]);
  return `This system denies Electron's sandbox the namespaces that it needs. Run: sudo chown root ${file} && sudo chmod 4755 ${file}`;
}

/** Each gives null where it does not apply. What stops only a part of Reverie is a warning. */
const RULES: Record<string, (machine: Machine) => Verdict | null> = {
  system({ platform, arch, release, linux, mac, windows }) {
    if (linux?.glibc === null)
      return failed('This Linux has musl, for which sqlite-vec has no build. Use one with glibc, such as Debian 12.');
    if (linux && isOlder(linux.glibc, OLDEST_GLIBC))
      return failed(
        `This Linux has glibc ${linux.glibc}, and SQLite and llama.cpp need ${OLDEST_GLIBC}. Move to Ubuntu 22.04, Debian 12 or later.`,
      );
    if (mac && isOlder(release, oldestMacos(arch)))
      return failed(
        `This is macOS ${release}, and on this processor the store needs ${oldestMacos(arch)}. Update macOS.`,
      );
    if (windows && arch === 'arm64')
      return failed('sqlite-vec has no build for Windows on Arm. Use the x64 installer, or an x64 Node.');
    return ok(`${platform} ${release} on ${arch}${linux ? `, with glibc ${linux.glibc}` : ''}.`);
  },

  libraries({ linux, windows }) {
    if (windows?.missingLibraries.length)
      return warning(
        `Local models need ${windows.missingLibraries.join(', ')}. Install Microsoft's Visual C++ x64 Redistributable: https://aka.ms/vs/17/release/vc_redist.x64.exe`,
      );
    if (linux && linux.hasGlibcxx !== true)
      return warning(
        `Local models need a libstdc++ with ${GLIBCXX}, from GCC 12 or later, and none was found. Install one, or use Ubuntu 22.04, Debian 12 or RHEL 10. Recall by words works without it.`,
      );
    return linux || windows ? ok('The C++ libraries that local models need are here.') : null;
  },

  disk: ({ folderWarning }) =>
    folderWarning === null
      ? ok('The store is not on a network drive, or in a folder known to be synced.')
      : warning(folderWarning),

  proxy({ network: { proxy, proxyProblem } }) {
    if (proxyProblem !== null) return warning(proxyProblem);
    return ok(
      proxy === null
        ? 'None is named. If this network needs one, set HTTPS_PROXY.'
        : `Requests to other machines go through ${proxy}.`,
    );
  },

  certificates: ({ network: { systemCertificates, certificateProblem } }) =>
    certificateProblem === null
      ? ok(`The system's ${systemCertificates} authorities are trusted, beside Node's own.`)
      : warning(certificateProblem),

  sandbox({ app, linux }) {
    if (!linux || app === null) return null;
    if (linux.powerlessSandbox !== null) return warning(sandboxCure(linux.powerlessSandbox));
    if (app === 'appimage' && linux.namespacesDenied)
      return warning(
        'This system denies an AppImage its sandbox, so the window runs without one. Install the deb instead.',
      );
    return ok("Nothing is known to stop the window's sandbox.");
  },

  window({ app, linux, troubles }) {
    if (troubles.includes('port'))
      return warning(
        'The app refused the last page that asked for the engine, so its window may get no answers. Run "reverie app --self-test", and use "reverie serve" if that fails.',
      );
    if (app === null || !linux?.wayland) return null;
    return ok('This is Wayland. If no window appears, run "reverie app --self-test".');
  },

  shortcut({ app, linux, troubles }) {
    if (app !== null && linux?.wayland && !linux.hasDesktopEntry)
      return warning(
        `Wayland gives a global shortcut and an icon only to an app with a menu entry, and there is no ${DESKTOP_ENTRY}. Install the deb, or bind a key to "reverie" in the system's settings.`,
      );
    return troubles.includes('shortcut')
      ? warning('The system refused the global shortcut. Choose another in Settings.')
      : null;
  },

  keychain({ troubles, hasEncryptedKeys }) {
    if (troubles.includes('keychain'))
      return warning(
        'The keychain refused the app when it was last asked. Restart Reverie and allow it, or enter the key again in Settings and keep it in a file.',
      );
    return hasEncryptedKeys
      ? ok('Keys that were entered in the app are in the keychain, so a command has them only while the app runs.')
      : null;
  },

  notifications: ({ troubles }) =>
    troubles.includes('notifications')
      ? warning(
          "The system refused the last notification, as macOS does for an unsigned app. Allow Reverie's in the system's settings if it is listed. The tray still counts what waits for review.",
        )
      : null,

  gatekeeper: ({ mac }) =>
    mac?.blockedByGatekeeper
      ? warning(
          'macOS has not been told to trust the app. Open it once, then choose System Settings, Privacy & Security, Open Anyway.',
        )
      : null,

  command: ({ windows }) =>
    windows && /\P{ASCII}/u.test(windows.commandScript) && !windows.commandScript.includes('chcp')
      ? warning(
          'reverie.cmd holds a path that cmd.exe misreads. In the app, choose "Install the reverie Command…" again.',
        )
      : null,

  hooks: ({ windows }) =>
    windows && /ELECTRON_RUN_AS_NODE=1 '.*reverie-hook/.test(windows.hookSettings)
      ? warning(
          'Claude Code\'s hooks are written for Git Bash, and fail without it. Run "reverie connect claude-code" again.',
        )
      : null,
};

export function checkMachine(machine: Machine): Finding[] {
  return Object.entries(RULES).flatMap(([name, rule]) => {
    const verdict = rule(machine);
    return verdict ? [{ name, ...verdict }] : [];
  });
}
