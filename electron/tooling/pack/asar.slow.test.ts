import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { extractFile, listPackage, statFile } from '@electron/asar';
import { Arch, build, Platform } from 'electron-builder';
import { beforeAll, describe, expect, test } from 'vitest';
import { DESKTOP_ENTRY } from '../../hosts/machine/needs.ts';
import { lightModelFile, testModelsFolder } from '../../testing/models.ts';
import { cleanEnv } from '../checks/clean-env.ts';
import { runStep } from '../checks/steps.ts';
import { prepareCheckout } from '../launcher/checkout.js';
import { ROOT } from '../launcher/places.js';
import { exercise, runJson } from './exercise.ts';

/** How Electron's binary marks its fuses: this, the format's version, their number, and a digit for each. */
const FUSE_MARK = 'dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x08';

const PACK_WITHIN_MS = 600_000;

const scratch = homedir();
const packed = join(scratch, 'release', process.arch === 'x64' ? 'linux-unpacked' : `linux-${process.arch}-unpacked`);
const asar = join(packed, 'resources', 'app.asar');
const extracted = join(scratch, 'app');

function filesInAsar() {
  return listPackage(asar, { isPack: false })
    .map((path) => ({ path: path.slice(1), entry: statFile(asar, path.slice(1)) }))
    .flatMap(({ path, entry }) => ('files' in entry ? [] : [{ path, unpacked: entry.unpacked === true }]));
}

describe.runIf(process.platform === 'linux')('the packed app', () => {
  beforeAll(async () => {
    await prepareCheckout();
    // Packing needs a file in the place of Electron's binary, but never runs it.
    const electronDist = join(scratch, 'electron');
    mkdirSync(join(electronDist, 'resources'), { recursive: true });
    writeFileSync(join(electronDist, 'electron'), `${FUSE_MARK}10110001`, { mode: 0o755 });

    const settings = [`-c.electronDist=${electronDist}`, `-c.directories.output=${join(scratch, 'release')}`];
    const command = ['electron-builder', 'electron-builder', '--linux', 'dir', ...settings] as const;
    expect(await runStep({ name: 'pack', command: [...command] }, 'held')).toBe(true);

    for (const { path, unpacked } of filesInAsar()) {
      const file = join(extracted, path);
      mkdirSync(dirname(file), { recursive: true });
      if (unpacked) symlinkSync(join(`${asar}.unpacked`, path), file);
      else writeFileSync(file, extractFile(asar, path));
    }
  }, PACK_WITHIN_MS);

  test('holds the shell, the window and the icons, and no source or tool', () => {
    const paths = filesInAsar().map(({ path }) => path);
    const needed = ['node/main.js', 'node/preload.cjs', 'renderer/index.html'].map((path) => `dist/${path}`);
    expect(paths).toEqual(expect.arrayContaining([...needed, 'resources/icons/tray.png']));
    expect(paths.filter((path) => /^(electron|renderer|e2e|node_modules\/(vite|electron))\//.test(path))).toEqual([]);
  });

  test('has every native binary unpacked, and none for another system', () => {
    const natives = filesInAsar().filter(({ path }) => /\.(node|so)(\.\d+)*$/.test(path));
    expect(natives.filter(({ unpacked }) => !unpacked)).toEqual([]);
    expect(natives.map(({ path }) => path).filter((path) => !path.includes(`linux-${process.arch}`))).toEqual([]);
    for (const name of ['better-sqlite3', 'sqlite-vec', '@node-llama-cpp']) {
      expect(natives.some(({ path }) => path.includes(name))).toBe(true);
    }
  });

  test('has an entry for every file that the code starts by its path', () => {
    const bundle = join(extracted, 'dist', 'node');
    const code = readdirSync(bundle)
      .map((name) => readFileSync(join(bundle, name), 'utf8'))
      .join('\n');
    const started = [...code.matchAll(/`\.\/([\w-]+)\$\{extname\S*\(import\.meta\.url\)/g)].map((match) => match[1]);
    expect(started).toContain('engine-worker');
    expect(started.filter((name) => !existsSync(join(bundle, `${name ?? ''}.js`)))).toEqual([]);
  });

  test('has its fuses set: it runs as Node, takes no options or inspector, and loads only its own asar', () => {
    expect(readFileSync(join(packed, 'reverie-desktop'), 'latin1')).toBe(`${FUSE_MARK}11001100`);
  });

  test('has the menu entry that the app says it has, and neither installer’s turns the sandbox off', async () => {
    const entries: string[] = [];
    await build({
      projectDir: ROOT,
      prepackaged: packed,
      targets: Platform.LINUX.createTarget(['AppImage', 'deb'], Arch.x64),
      config: {
        directories: { output: join(scratch, 'release') },
        extraMetadata: { homepage: 'https://example.test' },
      },
      // It is shown what each installer would be made of, and stops before the tools that would have to be downloaded.
      effectiveOptionComputed(made) {
        const [deb, file] = Array.isArray(made) ? made : [];
        entries.push(
          deb ? `${deb.join(' ')}\n${readFileSync(file, 'utf8')}` : `/${made.desktopFileName}\n${made.desktop}`,
        );
        return Promise.resolve(true);
      },
    });
    expect(JSON.parse(readFileSync(join(extracted, 'package.json'), 'utf8')).desktopName).toBe(DESKTOP_ENTRY);
    expect(entries).toHaveLength(2);
    for (const entry of entries) {
      expect(entry).toContain(`/${DESKTOP_ENTRY}`);
      expect(entry).toContain('StartupWMClass=app.reverie.desktop\n');
      expect(entry).not.toContain('--no-sandbox');
    }
  });

  test('imports, embeds, recalls, asks, serves, reads attachments and uses tools, with every native and WebAssembly module', async () => {
    await lightModelFile();
    const env = { ...cleanEnv(scratch), REVERIE_MODELS: testModelsFolder() };
    const reverie = { command: process.execPath, args: [join(extracted, 'dist/node/cli.js')], env, cwd: scratch };
    await runJson(reverie, 'config', 'set', 'embeddingModel', 'light');
    expect(await exercise(reverie)).toMatchObject({ lexicalOnly: false });
  });
});
