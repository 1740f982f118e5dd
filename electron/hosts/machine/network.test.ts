import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { asClient } from '#shared/protocol.ts';
import { proxyVariables } from '../../adapters/system/network.ts';
import { startCompanyNetwork } from '../../testing/company-network.ts';
import { startFakeAnthropic } from '../../testing/fake-anthropic/index.ts';
import { CHAT_MODEL, startFakeCompletions } from '../../testing/fake-completions/index.ts';
import { scratchUser } from '../../testing/scratch-user.ts';
import { openHost } from '../wiring/index.ts';
import { superviseEngine } from '../worker/supervisor.ts';

// Only on Linux can a variable stand for the system's store of certificates.
describe.runIf(process.platform === 'linux')('behind a company’s proxy and authority', async () => {
  const fake = await startFakeAnthropic();
  const company = await startCompanyNetwork(fake.baseUrl);
  afterAll(company.close);
  afterAll(fake.close);

  const account = { ANTHROPIC_API_KEY: fake.apiKey, ANTHROPIC_BASE_URL: company.url };
  const HTTPS_PROXY = `ana:s3cret@${company.proxy}`;

  async function doctor(env: object) {
    const user = scratchUser();
    Object.assign(user.env, account, env);
    const { stdout } = await user.reverie(['doctor', '--json']);
    expect(stdout).not.toContain('s3cret');
    return Object.fromEntries(
      JSON.parse(stdout).checks.map(({ name, state, detail }) => [name, `${state}: ${detail}`]),
    );
  }

  test('the app’s engine reaches the API through them, and a server on this machine directly', async () => {
    vi.stubEnv('SSL_CERT_FILE', company.authorityFile);
    const env = { ...scratchUser().env, ...account, HTTPS_PROXY, HTTP_PROXY: HTTPS_PROXY };
    const engine = await superviseEngine({ env, sample: false });
    onTestFinished(() => engine.close());
    const { call } = asClient(engine);

    expect(await call('models.list', {})).not.toEqual([]);
    await call('settings.set', { baseUrl: fake.baseUrl });
    expect(await call('models.list', {})).not.toEqual([]);
    expect(company.tunnels).toEqual(['api.company.test:443']);
  });

  test('a command goes through the proxy too, and an authority that the system lacks is refused and explained', async () => {
    expect(await doctor({ HTTPS_PROXY })).toMatchObject({
      proxy: `ok: Requests to other machines go through ${company.proxy}.`,
      key: expect.stringMatching(/^failed: .*add it to the system's certificates/),
    });
  });

  test('so does a Chat Completions service, once its authority is trusted', async () => {
    const service = await startFakeCompletions('vllm');
    const network = await startCompanyNetwork(service.baseUrl);
    onTestFinished(() => (network.close(), service.close()));
    const user = scratchUser();
    user.env.HTTPS_PROXY = `ana:s3cret@${network.proxy}`;
    const added = await user.reverie(['providers', 'add', 'work', '--base-url', network.url]);
    expect(added.stderr).toContain("add it to the system's certificates");
    user.env.SSL_CERT_FILE = network.authorityFile;
    expect((await user.reverie(['ask', 'Hello', '--model', `work/${CHAT_MODEL}`])).stdout).toContain('Noted.');
  });

  test('so does a tool server, though the proxy is the system’s and so not in the process’s variables', async () => {
    const server = createServer((_, response) => response.writeHead(401, { connection: 'close' }).end());
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const network = await startCompanyNetwork(`http://127.0.0.1:${server.address().port}`);
    onTestFinished(() => (network.close(), void server.close()));
    const env = { ...scratchUser().env, https_proxy: `ana:s3cret@${network.proxy}` };
    const host = await openHost({ env, lifetime: 'short' });
    onTestFinished(() => host.close());
    const { call } = host.client('user');

    const [added] = await call('tools.add', { name: 'wiki', server: { url: `${network.url}/mcp` } });
    expect(added.problem).toContain("add it to the system's certificates");
    const user = scratchUser(env.REVERIE_HOME);
    Object.assign(user.env, env, { SSL_CERT_FILE: network.authorityFile });
    expect(JSON.stringify(await user.reverie(['tools', 'check', 'wiki']))).toContain('refused the credentials');
  });

  test('a proxy that wants a password is explained', async () => {
    expect((await doctor({ https_proxy: `http://${company.proxy}` })).key).toContain('wants a password');
  });

  test('a proxy that cannot be read is told of, and stops nothing else', async () => {
    expect(await doctor({ HTTPS_PROXY: 'http://ana:s3cret@:port', ANTHROPIC_BASE_URL: fake.baseUrl })).toMatchObject({
      proxy: expect.stringMatching(/^warning: The proxy is not used/),
      key: expect.stringMatching(/^ok/),
    });
  });
});

test('the user’s exemptions from the proxy are kept, and a blank proxy is none', () => {
  const HTTPS_PROXY = 'proxy.test:3128';
  expect(proxyVariables({ HTTPS_PROXY, NO_PROXY: '.company.test' })?.no_proxy).toMatch(
    /^localhost,.*,\.company\.test$/,
  );
  expect(proxyVariables({ HTTPS_PROXY, no_proxy: '*' })?.no_proxy).toBe('*');
  expect(proxyVariables({ HTTPS_PROXY: ' ' })).toBeNull();
});
