// Stands in for the `electron` module. Each member is checked against Electron's own type for it, and one that
// Electron lacks does not compile. It keeps the orderings that Electron insists on, such as what must precede `ready`.
import { EventEmitter } from 'node:events';
import { existsSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { MessagePort } from 'node:worker_threads';
import type * as Real from 'electron';

type Part<Whole> = Partial<Omit<Whole, keyof EventEmitter>>;
type Frame = Pick<Real.WebFrameMain, 'url' | 'parent'>;
type Handler<Method extends (...args: never[]) => unknown, At extends number = 0> = NonNullable<Parameters<Method>[At]>;

/** What a test sets beforehand, and what it finds afterwards. */
interface World {
  ready: boolean;
  firstInstance: boolean;
  keychain: ReturnType<Real.SafeStorage['getSelectedStorageBackend']>;
  /** What the keychain answers its next requests with, before it works. */
  keychainRefusals: string[];
  keychainRequests: number;
  /** The button of a message box that the user presses. */
  button: number;
  /** As on Wayland, where a hidden window is never painted. */
  paintsHidden: boolean;
  systemProxy: string;
  /** Addresses that the system reaches without it. */
  proxyExceptions: string[];
  bounces: number;
  clipboard: string;
  chosenPaths: string[];
  takenShortcuts: string[];
  /** The frame in which the preload runs. */
  frame: Frame;
  exitCode: number | null;
  schemes: Real.CustomScheme[];
  serve?: Handler<Real.Protocol['handle'], 1>;
  checkPermission?: Handler<Real.Session['setPermissionCheckHandler']>;
  requestPermission?: Handler<Real.Session['setPermissionRequestHandler']>;
  invoked: Map<string, (event: never, message: unknown) => unknown>;
  exposed: Record<string, unknown>;
  windows: BrowserWindow[];
  trays: Tray[];
  notifications: Notification[];
  shortcuts: Map<string, () => void>;
  menu: Real.MenuItemConstructorOptions[];
  dialogs: string[];
  opened: string[];
}

function newWorld(): World {
  return {
    ready: false,
    firstInstance: true,
    keychain: 'gnome_libsecret',
    keychainRefusals: [],
    keychainRequests: 0,
    button: 0,
    paintsHidden: true,
    systemProxy: 'DIRECT',
    proxyExceptions: [],
    bounces: 0,
    clipboard: '',
    chosenPaths: [],
    takenShortcuts: [],
    frame: { url: 'app://reverie/', parent: null },
    exitCode: null,
    schemes: [],
    invoked: new Map(),
    exposed: {},
    windows: [],
    trays: [],
    notifications: [],
    shortcuts: new Map(),
    menu: [],
    dialogs: [],
    opened: [],
  };
}

export let world = newWorld();

export function resetElectron(): void {
  world = newWorld();
  for (const emitter of [app, ipcMain, ipcRenderer]) emitter.removeAllListeners();
}

function onlyWhen(ready: boolean, what: string): void {
  if (world.ready !== ready) throw new Error(`${what} must come ${ready ? 'after' : 'before'} the app is ready.`);
}

/** Emits an event that can be prevented, and tells whether it was. */
export function isPrevented(emitter: EventEmitter, name: string, details: object = {}): boolean {
  let prevented = false;
  emitter.emit(name, { ...details, preventDefault: () => (prevented = true) });
  return prevented;
}

export const app = Object.assign(
  new EventEmitter(),
  {
    name: 'Reverie',
    isPackaged: false,
    setPath(_name, path) {
      onlyWhen(false, 'setPath');
      if (!existsSync(path)) throw new Error(`${path} does not exist.`);
    },
    requestSingleInstanceLock: () => world.firstInstance,
    setAppUserModelId: () => undefined,
    setBadgeCount: () => true,
    whenReady: () => Promise.resolve().then(() => void (world.ready = true)),
    quit(): void {
      if (!isPrevented(app, 'will-quit')) world.exitCode = 0;
    },
    exit: (code = 0) => void (world.exitCode = code),
  } satisfies Part<Real.App>,
  { dock: { bounce: () => ++world.bounces } satisfies Part<Real.Dock> },
);

class WebContents extends EventEmitter implements Part<Real.WebContents> {
  openHandler?: Handler<Real.WebContents['setWindowOpenHandler']>;
  setWindowOpenHandler: Real.WebContents['setWindowOpenHandler'] = (handler) => (this.openHandler = handler);
  executeJavaScript: Real.WebContents['executeJavaScript'] = (code) => {
    const document = { getElementById: () => ({ childElementCount: 1 }) };
    return Promise.resolve<unknown>(runInNewContext(code, { window: world.exposed, document }));
  };
  send: Real.WebContents['send'] = (channel, message: unknown) => ipcRenderer.emit(channel, {}, message);
}

export class BrowserWindow extends EventEmitter implements Part<Omit<Real.BrowserWindow, 'webContents'>> {
  static getFocusedWindow = (): BrowserWindow | null => world.windows.find(({ inFront }) => inFront) ?? null;
  static getAllWindows = (): BrowserWindow[] => world.windows;
  static fromWebContents = (): BrowserWindow | null => world.windows[0] ?? null;
  readonly options: Real.BrowserWindowConstructorOptions;
  readonly webContents = new WebContents();
  readonly loads: string[] = [];
  inFront = false;
  minimised = false;

  constructor(options: Real.BrowserWindowConstructorOptions) {
    super();
    onlyWhen(true, 'A window');
    this.options = options;
    world.windows.push(this);
    app.emit('web-contents-created', {}, this.webContents);
  }

  loadURL(url: string): Promise<void> {
    this.loads.push(url);
    return Promise.resolve().then(() => {
      if (world.paintsHidden) this.emit('ready-to-show');
      this.webContents.emit('did-finish-load');
    });
  }
  show = (): void => void (this.inFront = true);
  isVisible = (): boolean => this.inFront;
  isMinimized = (): boolean => this.minimised;
  restore = (): void => void (this.minimised = false);
  close(): void {
    world.windows = world.windows.filter((window) => window !== this);
    this.emit('closed');
    if (world.windows.length === 0) app.emit('window-all-closed');
  }
}

interface BuiltMenu extends Part<Real.Menu> {
  template: Real.MenuItemConstructorOptions[];
}

export const Menu = {
  buildFromTemplate: (template: BuiltMenu['template']): BuiltMenu => ({ template, popup: () => undefined }),
  setApplicationMenu: (menu: BuiltMenu): void => void (world.menu = menu.template),
} satisfies Partial<Record<keyof typeof Real.Menu, unknown>>;

export class Tray extends EventEmitter implements Part<Omit<Real.Tray, 'setContextMenu'>> {
  readonly image: ConstructorParameters<typeof Real.Tray>[0];
  toolTip = '';
  menu: BuiltMenu['template'] = [];
  constructor(image: Tray['image']) {
    super();
    onlyWhen(true, 'A tray');
    this.image = image;
    world.trays.push(this);
  }
  setToolTip = (toolTip: string): void => void (this.toolTip = toolTip);
  setTitle = (): void => undefined;
  setContextMenu = (menu: BuiltMenu): void => void (this.menu = menu.template);
}

export class Notification extends EventEmitter implements Part<Real.Notification> {
  static isSupported: typeof Real.Notification.isSupported = () => true;
  readonly options: Real.NotificationConstructorOptions;
  constructor(options: Real.NotificationConstructorOptions) {
    super();
    this.options = options;
  }
  show = (): void => void world.notifications.push(this);
  close = (): void => void (world.notifications = world.notifications.filter((other) => other !== this));
}

export const protocol = {
  registerSchemesAsPrivileged(schemes) {
    onlyWhen(false, 'registerSchemesAsPrivileged');
    world.schemes = schemes;
  },
  handle(_scheme, handler) {
    onlyWhen(true, 'protocol.handle');
    world.serve = handler;
  },
} satisfies Part<Real.Protocol>;

export const session = {
  get defaultSession(): Part<Real.Session> {
    onlyWhen(true, 'The session');
    return {
      setPermissionCheckHandler: (handler) => (world.checkPermission = handler ?? undefined),
      setPermissionRequestHandler: (handler) => (world.requestPermission = handler ?? undefined),
      resolveProxy: (url) => Promise.resolve(world.proxyExceptions.includes(url) ? 'DIRECT' : world.systemProxy),
      setSpellCheckerLanguages: () => undefined,
      setSpellCheckerEnabled: () => undefined,
    };
  },
};

function askKeychain(): Promise<void> {
  world.keychainRequests++;
  const refusal = world.keychainRefusals.shift();
  return refusal === undefined ? Promise.resolve() : Promise.reject(new Error(refusal));
}

export const safeStorage = {
  getSelectedStorageBackend: () => (world.ready ? world.keychain : 'unknown'),
  encryptStringAsync: (text) =>
    askKeychain().then(() => Buffer.from(`${world.keychain}:${Buffer.from(text).toString('hex')}`)),
  async decryptStringAsync(encrypted) {
    await askKeychain();
    const [keychain, hex = ''] = encrypted.toString().split(':');
    if (keychain !== world.keychain) throw new Error('Error while decrypting the ciphertext.');
    return { result: Buffer.from(hex, 'hex').toString(), shouldReEncrypt: false };
  },
} satisfies Part<Real.SafeStorage>;

export const globalShortcut = {
  register(keys, onPress) {
    onlyWhen(true, 'A shortcut');
    if (!/^(\w+\+)*\w+$/.test(keys)) throw new TypeError(`conversion failure from ${keys}`);
    if (!world.takenShortcuts.includes(keys)) world.shortcuts.set(keys, onPress);
    return world.shortcuts.has(keys);
  },
  unregisterAll: () => world.shortcuts.clear(),
} satisfies Part<Real.GlobalShortcut>;

export const dialog = {
  showErrorBox: (title, content) => world.dialogs.push(`${title}: ${content}`),
  showMessageBox: () => Promise.resolve({ response: world.button, checkboxChecked: false }),
  showOpenDialog: () => Promise.resolve({ canceled: world.chosenPaths.length === 0, filePaths: world.chosenPaths }),
  showSaveDialog: () =>
    Promise.resolve({ canceled: world.chosenPaths.length === 0, filePath: world.chosenPaths[0] ?? '' }),
} satisfies Part<Real.Dialog>;

export const clipboard = {
  writeText: (text) => Promise.resolve(void (world.clipboard = text)),
} satisfies Part<Real.Clipboard>;

export const shell = {
  openExternal: (url) => Promise.resolve(void world.opened.push(url)),
  showItemInFolder: (path) => world.opened.push(path),
} satisfies Part<Real.Shell>;

export const nativeTheme: Pick<Real.NativeTheme, 'themeSource'> = { themeSource: 'system' };

export const ipcMain = Object.assign(new EventEmitter(), {
  handle: (channel, listener) => world.invoked.set(channel, listener),
} satisfies Part<Real.IpcMain>);

export const ipcRenderer = Object.assign(new EventEmitter(), {
  postMessage(channel, message: unknown, transfer: unknown[] = []) {
    const ports = transfer.filter((port) => port instanceof MessagePort).map(toMainPort);
    ipcMain.emit(channel, { senderFrame: world.frame, ports }, message);
  },
  async invoke(channel, message: unknown): Promise<unknown> {
    const event = { senderFrame: world.frame, sender: world.windows[0]?.webContents };
    return structuredClone(await world.invoked.get(channel)?.(event as never, structuredClone(message)));
  },
} satisfies Part<Real.IpcRenderer>);

function toMainPort(port: MessagePort): Part<Real.MessagePortMain> {
  const main = new EventEmitter();
  port.on('close', () => main.emit('close'));
  return Object.assign(main, {
    start: () => port.on('message', (data: unknown) => main.emit('message', { data })).unref(),
    postMessage: (message: unknown) => port.postMessage(message),
    close: () => port.close(),
  } satisfies Part<Real.MessagePortMain>);
}

export const contextBridge = {
  exposeInMainWorld: (name, api: unknown) => (world.exposed[name] = api),
} satisfies Part<Real.ContextBridge>;

export const webUtils = {
  getPathForFile: (file) => (file.size === 0 ? '' : `/dropped/${file.name}`),
} satisfies Part<Real.WebUtils>;
