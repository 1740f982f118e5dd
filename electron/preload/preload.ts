import { contextBridge, ipcRenderer, webUtils } from 'electron';
import type { ShellCommand } from '#shared/platform.ts';
import { type Bridge, CHANNELS, type ShellRequest } from '#shared/protocol.ts';

const { port1: engine, port2: otherEnd } = new MessageChannel();
let connected = false;

/** Until the preload has ended, main may be told of the wrong frame as the sender, and would close the port for good. */
function send(request: string): void {
  if (!connected) ipcRenderer.postMessage(CHANNELS.engine, null, [otherEnd]);
  connected = true;
  engine.postMessage(request);
}

function ask<Answer>(request: ShellRequest): Promise<Answer> {
  return ipcRenderer.invoke(CHANNELS.shell, request) as Promise<Answer>;
}

/** The page can name no channel, and is never handed an IPC event, which would lead it to `ipcRenderer`. */
const bridge: Bridge = {
  send,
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
