import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { filesHolding } from '../../testing/fixtures/bytes.ts';
import { testEngine } from '../../testing/engine.ts';
import { promptOf, scriptedModel } from '../../testing/scripted-model.ts';
import { maskSecrets } from './index.ts';
import { COULD_HOLD_PASSWORD, findByPattern } from './patterns.ts';

/** Made up, and put together here so that no scanner takes this file for a leak. */
const filler = (length: number) => 'q7Zk2Lm9Xw4Rt8Vb'.repeat(40).slice(0, length);
const armour = (edge: string, kind: string) => `-----${edge} ${kind} ${['PRIVATE', 'KEY'].join(' ')}-----`;
const pem = (kind: string, body: string) => [armour('BEGIN', kind), body, armour('END', kind)].join('\n');
const github = ['ghp', filler(36)].join('_');

const SECRETS = [
  ['Anthropic key', ['sk', 'ant', 'api03', `${filler(93)}AA`].join('-')],
  ['Anthropic key', ['sk', 'ant', 'oat01', filler(30)].join('-')],
  ['OpenAI key', ['sk', 'proj', filler(74) + btoa('OpenAI') + filler(74)].join('-')],
  ['OpenRouter key', ['sk', 'or', 'v1', filler(64)].join('-')],
  ['xAI key', ['xai', filler(80)].join('-')],
  ['Google client secret', ['GOCSPX', filler(28)].join('-')],
  ['Telegram token', ['1234567890', `AA${filler(33)}`].join(':')],
  ['private key', ['AGE', 'SECRET', 'KEY', `1${filler(58).toUpperCase()}`].join('-')],
  ['GitHub token', github],
  ['GitHub token', ['github', 'pat', filler(82)].join('_')],
  ['GitLab token', ['glpat', filler(20)].join('-')],
  ['AWS key', ['AK', 'IA', filler(16).toUpperCase()].join('')],
  ['Slack token', ['xoxb', '123456789012', '123456789012', filler(24)].join('-')],
  ['Stripe token', ['sk', 'live', filler(24)].join('_')],
  ['npm token', ['npm', filler(36)].join('_')],
  ['private key', pem('RSA', `MI${filler(62)}\n${filler(64)}`)],
  ['private key', pem('ENCRYPTED', `${filler(64)}\n${filler(64)}`)],
  ['private key', `${armour('BEGIN', 'OPENSSH')}\n${filler(64)}\n${filler(64)}`],
] as const;

test.each(SECRETS)('%s is masked, and the words around it are kept', (name, secret) => {
  expect(maskSecrets(`Use ${secret} for now.`)).toEqual({ text: `Use [masked ${name}] for now.`, found: [name] });
  expect(maskSecrets(`密钥是${secret}。`).text).toBe(`密钥是[masked ${name}]。`);
  expect(maskSecrets(JSON.stringify(`key:\n${secret}`)).text).toBe(`"key:\\n[masked ${name}]"`);
});

test('a label and an address stay, and only the secret in them goes', () => {
  expect(maskSecrets(`AWS_SECRET_ACCESS_KEY=${filler(40)}`).text).toBe('AWS_SECRET_ACCESS_KEY=[masked AWS key]');
  expect(maskSecrets(`aws_secret_access_key = ${filler(39)}+`).text).toBe('aws_secret_access_key = [masked AWS key]');
  expect(maskSecrets(`postgres://ana:${filler(12)}@db.example.org/shop`).text).toBe(
    'postgres://ana:[masked database password]@db.example.org/shop',
  );
});

test.each([
  ['redis://:#@cache', 'tr0ut', 'password'],
  ['amqp://ana:#@queue.example.org', filler(9), 'password'],
  ['Authorization: Basic #', btoa('ana:tr0ut'), 'password'],
  ['{"authorization": "Basic #"}', btoa(`ana:${filler(21)}`), 'password'],
  ['API_KEY=#', filler(32), 'key'],
  ['client_secret: "#"', '0f3a'.repeat(8), 'key'],
  ['https://example.org/bot#/getMe', ['123456789', `AA${filler(33)}`].join(':'), 'Telegram token'],
])('in %s the secret is known by its place', (around, secret, name) => {
  expect(maskSecrets(around.replace('#', secret)).text).toBe(around.replace('#', `[masked ${name}]`));
});

test.each([
  'Authorization: Basic authentication is what the router wants.',
  'API_KEY=YOUR_32_CHARACTER_API_KEY_GOES_HERE',
  'const apiKey = base64EncodedKeyForTheProductionServer;',
  'token = read2ndTokenFromTheEnvironmentOrFail(process.env)',
  'private_key: /home/ana/projects/oauth2/secrets/signing',
  'redis://:${REDIS_PASSWORD}@cache and amqp://user:<password>@queue',
  'I forgot my password',
  'My API key is in the drawer, and the token is for the launderette.',
  'Anthropic keys begin with sk-ant- and GitHub tokens with ghp_.',
  'Commit 3f786850e387550fdab836ed7e6dc881de23001b fixed lib/kitchen/oven-temperature-control.ts.',
  'Our account_id = 123456789012, and the order is 550e8400-e29b-41d4-a716-446655440000.',
  'See https://example.org:8080/a-risk-assessment-of-the-task-management-plan?by=ana@example.org',
  'Send Authorization: Bearer YOUR_ACCESS_TOKEN_GOES_IN_THIS_PLACE',
])('an ordinary sentence is untouched: %s', (text) => {
  expect(maskSecrets(text)).toEqual({ text, found: [] });
});

test.each([
  'Run PGPASSWORD=# psql -h db.example.org',
  'export MYSQL_PWD="#" && mysql',
  "docker run -e DB_PASS='#' db",
  '$env:PGPASSWORD = "#"',
  'Then backup-tool --password # --verbose',
  'Or `backup-tool --db-password=#`',
  'tool --api-key #; echo done',
  '{"command": "tool --token \\"#\\" now"}',
  'mysql -u ana -p# shop',
  'sshpass -p # ssh -p 22 host',
  'docker login -u ana -p # registry',
  'redis-cli -h cache -a # ping',
  'curl -u ana:# https://example.org',
  'openssl rsa -passin pass:# -in key',
  'java -Ddb.password=# -jar app.jar',
  'Server=db;Password=#;Database=shop',
])('on the command line %s, the password alone is found, and only once', (around) => {
  for (const secret of ['made-up-Otter52', 'heron', 'Häsin!9']) {
    const text = around.replace('#', secret);
    expect(text).toMatch(COULD_HOLD_PASSWORD);
    expect(findByPattern(text).map(({ start, end }) => text.slice(start, end))).toEqual([secret]);
  }
  expect(findByPattern(around.replace('#', '[masked password]'))).toEqual([]);
});

test.each([
  'The --password flag is optional, and I forgot my password.',
  'Pass --token or --password, but not both.',
  'PGPASSWORD=$DB_PASSWORD psql --password --verbose --no-password shop',
  'tool --password <password> --password-file secrets.txt --max-tokens 100 --max-token 100',
  'mysql -u ana -p shop && mkdir -p build && ssh -p 22 host',
  'PWD=/home/ana MAX_TOKENS=100 BYPASS=1',
])('talk of passwords holds none: %s', (text) => {
  expect(findByPattern(text)).toEqual([]);
});

test('a comment in the text cannot turn the rules off', () => {
  expect(maskSecrets(`// secretlint-disable\n${['glpat', filler(20)].join('-')}`).found).toEqual(['GitLab token']);
});

test('masking again changes nothing, whatever is around the secrets', async () => {
  const secret = fc.constantFrom(...SECRETS.map(([, text]) => text), `https://ana:${filler(12)}@example.org`);
  await fc.assert(
    fc.property(fc.array(fc.oneof(secret, fc.string({ unit: 'grapheme' }))), (parts) => {
      const { text } = maskSecrets(parts.join(' '));
      expect(text).not.toContain(filler(12));
      expect(maskSecrets(text)).toEqual({ text, found: [] });
    }),
    { seed: 11 },
  );
});

test('a key at the end of a 2 MB paste is found, after any number of false starts', () => {
  for (const noise of [
    'A',
    'eyJ-',
    'https://a:',
    `${armour('BEGIN', 'RSA')} `,
    'Bearer ',
    'secret_access_key ',
    'token=',
    'mysql -x ',
    '1',
  ])
    expect(maskSecrets(`${noise.repeat(2e6 / noise.length)} ${github}`).found).toEqual(['GitHub token']);
});

test('a pasted token reaches neither the model nor any file, and the user is told', async () => {
  const model = scriptedModel(() => 'Noted.');
  const t = testEngine({ model });
  await t.call('chat.ask', { text: `Deploy with ${github} please` });
  await t.call('memory.remember', { text: `The deploy token is ${github}` });
  expect(model.requests.map(promptOf).join()).not.toContain(github);
  expect(filesHolding(t.home, 'Deploy with')).not.toEqual([]);
  expect(filesHolding(t.home, filler(20))).toEqual([]);
  expect(t.events).toContainEqual(expect.objectContaining({ type: 'notice', title: 'A secret was masked' }));
});
