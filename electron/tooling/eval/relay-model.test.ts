import { mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { z } from 'zod';
import type { ModelRequest } from '../../engine/ports/language-model.ts';
import { createRelayModel } from './relay-model.ts';

const tools = [{ name: 'recall', description: 'Searches memory.', input: z.object({ cue: z.string() }) }];

let folder: string;

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'reverie-relay-'));
});

afterEach(() => rm(folder, { recursive: true }));

function ask(text: string, changes: Partial<ModelRequest> = {}, signal?: AbortSignal) {
  const messages: ModelRequest['messages'] = [{ role: 'user', content: [{ type: 'text', text }] }];
  return createRelayModel(folder).generate(
    { role: 'chat', purpose: 'chat', system: 'Be brief.', maxTokens: 50, messages, ...changes },
    { signal },
  );
}

function requestFiles(count: number) {
  return vi.waitFor(async () => {
    const names = (await readdir(folder)).filter((name) => name.endsWith('.request.txt'));
    expect(names).toHaveLength(count);
    return Promise.all(names.map((name) => readFile(join(folder, name), 'utf8')));
  }, 10_000);
}

/** Answers as a reader would: by following the instruction in the request. */
async function answer(count: number, write: (request: string) => string) {
  for (const request of await requestFiles(count)) {
    await writeFile(join(folder, /\S+\.reply\.txt/.exec(request)?.[0] ?? ''), write(request));
  }
}

test('requests made together all appear before any is answered, and each gets its own reply', async () => {
  const replies = Promise.all([ask('France?'), ask('Japan?')]);
  await answer(2, (request) => (request.includes('France?') ? 'Paris\n' : 'Tokyo'));
  expect(await replies).toMatchObject([
    { content: [{ text: 'Paris' }] },
    { content: [{ text: 'Tokyo' }], stop: 'end' },
  ]);
});

test('a request shows the prompt, the tools and the schema, and JSON comes back as text', async () => {
  const replied = ask('Where?', { tools, schema: z.object({ city: z.string() }) });
  const [shown] = await requestFiles(1);
  await answer(1, () => '{"city":"Paris"}');
  expect(shown).toMatch(/Be brief\..*recall: Searches memory\..*"cue".*Where\?.*"city".*tool_calls/s);
  expect((await replied).content).toEqual([{ type: 'text', text: '{"city":"Paris"}' }]);
});

test('a rerun reuses the reply, with the same ids for its tool calls', async () => {
  const first = ask('Where?', { tools });
  await answer(1, () => '{"text":"Looking.","tool_calls":[{"name":"recall","input":{"cue":"home"}}]}');
  expect(await first).toMatchObject({
    stop: 'tool-use',
    content: [{ text: 'Looking.' }, { name: 'recall', input: { cue: 'home' } }],
  });
  expect(await ask('Where?', { tools })).toEqual(await first);
});

test('malformed tool calls name their file', async () => {
  await Promise.all([
    expect(ask('Where?', { tools })).rejects.toThrow(/chat-\w+\.reply\.txt are malformed/),
    answer(1, () => '{"tool_calls": [{'),
  ]);
});

test('the wait can be cancelled', async () => {
  const stop = new AbortController();
  const waiting = ask('Where?', {}, stop.signal);
  await requestFiles(1);
  stop.abort();
  await expect(waiting).rejects.toMatchObject({ code: 'cancelled' });
});
