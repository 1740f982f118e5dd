import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { folderOf } from '../../testing/import-files.ts';
import { SERVER_SCRIPTS } from '../../testing/tool-servers.ts';
import { withLoginShell } from '../system/login-shell.ts';
import { withCapitals } from './definition.ts';
import { openToolServers } from './index.ts';

const DOCK = { PATH: '/usr/bin:/bin', SHELL: '/bin/bash' };

test.skipIf(process.platform === 'win32')(
  'an app from the Dock finds a program and a variable as a terminal would, and hands on no more',
  async () => {
    const HOME = folderOf({
      '.bash_profile': 'echo Welcome\nexport PATH="$HOME/tools:$PATH" CITY=Lyon OTHER=mine\n',
      'tools/runner': `#!/bin/sh\nexec '${process.execPath}' "$@"\n`,
    });
    chmodSync(join(HOME, 'tools', 'runner'), 0o755);
    const env = { ...DOCK, HOME, ELECTRON_RUN_AS_NODE: '1' };
    const servers = openToolServers(join(HOME, 'servers.json'), { env, askShell: true });
    onTestFinished(() => servers.close());
    servers.put('all', { command: 'runner', args: [SERVER_SCRIPTS.everything], env: { PLACE: '${CITY}' } }, true);

    const { text } = await (await servers.connect('all')).call('get-env', {});
    expect(JSON.parse(text)).toMatchObject({ PLACE: 'Lyon', PATH: expect.stringContaining(`${HOME}/tools:`) });
    expect(text).not.toMatch(/ELECTRON_RUN_AS_NODE|OTHER/);
  },
);

test('a shell that is not there changes nothing', async () => {
  const env = { ...DOCK, SHELL: join(folderOf({}), 'gone') };
  expect(await withLoginShell(env)).toEqual(env);
});

test('Windows’s variables are found by their own names, and in the capitals that the SDK asks for', () => {
  expect(withCapitals({ Path: 'C:\\bin' })).toEqual({ Path: 'C:\\bin', PATH: 'C:\\bin' });
});
