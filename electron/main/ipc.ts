import { BrowserWindow, dialog, ipcMain, type MessagePortMain, shell } from 'electron';
import { z } from 'zod';
import { type Failure, ReverieError, toFailure } from '#shared/errors.ts';
import type { PathKind } from '#shared/platform.ts';
import { CHANNELS, type Endpoint, type ShellRequest } from '#shared/protocol.ts';
import { openSession } from '#shared/session.ts';
import type { NoteTrouble } from '../hosts/machine/troubles.ts';
import type { Stores } from '../hosts/worker/stores.ts';
import { isOwnPage } from './security.ts';
import type { MainWindow } from './window.ts';

const Request: z.ZodType<ShellRequest> = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('choosePath'),
    kind: z.enum(['folder', 'file', 'new-file']),
    suggestedName: z.string().optional(),
  }),
  z.object({ type: z.literal('reveal'), path: z.string().min(1) }),
  z.object({ type: z.literal('inSample') }),
  z.object({ type: z.literal('setSample'), on: z.boolean() }),
]);

export function answerWindow(stores: Stores, window: MainWindow, note: NoteTrouble): void {
  // Each page brings a port of its own, so a reply can never reach the page that came after it.
  ipcMain.on(CHANNELS.engine, ({ senderFrame, ports: [port] }) => {
    const own = isOwnPage(senderFrame);
    note('port', !own);
    if (port && own) answerCalls(stores.shown(), port);
    else port?.close();
  });

  ipcMain.handle(CHANNELS.shell, ({ senderFrame, sender }, message: unknown) => {
    if (!isOwnPage(senderFrame)) throw new ReverieError('forbidden', 'Reverie answers only its own page.');
    const request = Request.parse(message);
    switch (request.type) {
      case 'choosePath':
        return choosePath(BrowserWindow.fromWebContents(sender), request.kind, request.suggestedName);
      case 'reveal':
        shell.showItemInFolder(request.path);
        return undefined;
      case 'inSample':
        return stores.inSample();
      case 'setSample':
        return setSample(stores, window, request.on);
    }
  });
}

/** Calls outlive their page, so that closing the window does not end an import. */
function answerCalls(engine: Endpoint, port: MessagePortMain): void {
  const session = openSession(engine, (line) => port.postMessage(line));
  port.on('message', ({ data }) => session.receive(data));
  port.on('close', () => session.close());
  port.start();
}

async function choosePath(
  parent: Electron.BrowserWindow | null,
  kind: PathKind,
  defaultPath?: string,
): Promise<string | null> {
  if (parent === null) return null;
  if (kind === 'new-file') {
    const { canceled, filePath } = await dialog.showSaveDialog(parent, { defaultPath });
    return canceled ? null : filePath;
  }
  const { filePaths } = await dialog.showOpenDialog(parent, {
    properties: [kind === 'folder' ? 'openDirectory' : 'openFile'],
  });
  return filePaths[0] ?? null;
}

async function setSample(stores: Stores, window: MainWindow, on: boolean): Promise<Failure | null> {
  try {
    await stores.setSample(on);
    window.reload();
    return null;
  } catch (error) {
    return toFailure(error);
  }
}
