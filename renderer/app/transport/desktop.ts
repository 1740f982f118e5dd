import type { Client } from '#shared/api/index.ts';
import { fromFailure, ReverieError } from '#shared/errors.ts';
import { createListeners } from '#shared/listeners.ts';
import type { Platform, ShellCommand } from '#shared/platform.ts';
import { asClient, type Bridge } from '#shared/protocol.ts';
import { createRemote } from '#shared/remote.ts';

export function connectDesktop(bridge: Bridge): { client: Client; platform: Platform } {
  const remote = createRemote(bridge.send);
  bridge.onReply(remote.receive);

  // A command that opened the window arrives before the page listens.
  const commands = createListeners<ShellCommand>();
  let early: ShellCommand[] | null = [];
  bridge.onCommand((command) => (early ? early.push(command) : commands.emit(command)));

  const platform: Platform = {
    kind: 'desktop',
    pathOf(file) {
      const path = bridge.pathOf(file);
      if (path !== '') return Promise.resolve(path);
      return Promise.reject(new ReverieError('unreadable-file', `${file.name} is not on this disk. Save it first.`));
    },
    choosePath: bridge.choosePath,
    reveal: bridge.reveal,
    inSample: bridge.inSample,
    async setSample(on) {
      const failure = await bridge.setSample(on);
      if (failure) throw fromFailure(failure);
    },
    onCommand(listener) {
      const remove = commands.add(listener);
      early?.forEach(listener);
      early = null;
      return remove;
    },
    // The shell restarts the engine, and holds calls until it is back.
    onConnection: () => () => undefined,
  };
  return { client: asClient(remote), platform };
}
