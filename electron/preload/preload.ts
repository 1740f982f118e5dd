import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { ShellCommand } from '#shared/platform.ts';
import { type Bridge, CHANNELS, type ShellRequest } from '#shared/protocol.ts';

const { port1: engine, port2: otherEnd } = new MessageChannel();
ipcRenderer.postMessage(CHANNELS.engine, null, [otherEnd]);

function ask<Answer>(request: ShellRequest): Promise<Answer> {
  return ipcRenderer.invoke(CHANNELS.shell, request) as Promise<Answer>;
}

/** The page can name no channel, and is never handed an IPC event, which would lead it to `ipcRenderer`. */
const bridge: Bridge = {
  send: (request) => engine.postMessage(request),
  onReply(listener) {
    engine.onmessage = ({ data }) => listener(String(data));
  },
  onCommand(listener) {
    ipcRenderer.on(CHANNELS.command, (_event, command: ShellCommand) => listener(command));
  },
  pathOf: (file) => webUtils.getPathForFile(file),
  choosePath: (kind, suggestedName) => ask({ type: 'choosePath', kind, suggestedName }),
  reveal: (path) => ask({ type: 'reveal', path }),
  inSample: () => ask({ type: 'inSample' }),
  setSample: (on) => ask({ type: 'setSample', on }),
};

contextBridge.exposeInMainWorld('reverie', bridge);
