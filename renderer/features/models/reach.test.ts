import { expect, test } from 'vitest';
import { reachOf } from './reach.ts';

const HERE = { model: { onMachine: true }, laterReadBy: [], privateMemory: 'given', searchesWeb: false };
const CLAUDE = { ...HERE, model: { onMachine: false, provider: 'Anthropic' }, searchesWeb: true };
const at = (target: string, more = {}) => ({
  name: 'docs',
  kind: 'url',
  target,
  enabled: true,
  tools: [{ permission: 'ask' }],
  ...more,
});
const REMOTE = at('https://localhost.example.com/mcp');

test.each([
  [HERE, [], 'Stays on this machine'],
  [HERE, [REMOTE], 'Answered here, but tools can reach docs'],
  [HERE, [at('http://localhost:9000/mcp')], 'Stays on this machine, unless a tool sends it on'],
  [HERE, [at('npx files', { kind: 'command' })], 'Stays on this machine, unless a tool sends it on'],
  [
    HERE,
    [
      { ...REMOTE, enabled: false },
      { ...REMOTE, tools: [{ permission: 'off' }] },
    ],
    'Stays on this machine',
  ],
  [{ ...HERE, model: null }, [REMOTE], 'Stays on this machine'],
  [CLAUDE, [REMOTE], 'Leaves this machine for Anthropic; tools can reach the web and docs'],
])('the notice under a composer counts the web and the user’s tool servers (%#)', (chat, servers, words) => {
  expect(reachOf(chat, servers).words).toBe(words);
});
