// What the native binaries that Reverie ships were built against, as read from them.
export const OLDEST_GLIBC = '2.34';
export const GLIBCXX = 'GLIBCXX_3.4.30';
export const VISUAL_CPP_FILES = ['MSVCP140.dll', 'VCRUNTIME140.dll', 'VCRUNTIME140_1.dll'];

/** Electron itself would start on 13. */
export function oldestMacos(arch: string): string {
  return arch === 'arm64' ? '14' : '15';
}

/** As `desktopName` in package.json. Wayland's portals take only a reverse-DNS name that matches an installed file. */
export const DESKTOP_ENTRY = 'app.reverie.desktop.desktop';
