import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { z } from 'zod';
import { reply, startFakeAnthropic } from '../../testing/fake-anthropic/index.ts';
import { pdfOf } from '../../testing/pdf.ts';
import { SERVER_SCRIPTS } from '../../testing/tool-servers.ts';
import { ROOT } from '../launcher/places.js';

/** A Reverie that lives outside the checkout. */
export interface Installed {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** A scratch folder to work in. */
  cwd: string;
}

const HISTORY = ['I moved to Toronto in May.', 'My sister plays the cello.', 'The boiler was serviced last week.'];

const Recalled = z.object({
  lexicalOnly: z.boolean(),
  hits: z.array(z.object({ id: z.string(), preview: z.string() })),
});

export async function runJson({ command, args, env, cwd }: Installed, ...more: string[]): Promise<unknown> {
  const { stdout } = await promisify(execFile)(command, [...args, ...more, '--json'], { env, cwd });
  return JSON.parse(stdout);
}

/** Throws unless it imports, recalls, asks, serves, reads attachments and uses tools. Returns what it recalled. */
export async function exercise(reverie: Installed): Promise<z.infer<typeof Recalled>> {
  const file = join(reverie.cwd, 'history.jsonl');
  writeFileSync(file, HISTORY.map((content) => JSON.stringify({ role: 'user', content })).join('\n'));
  assert.partialDeepStrictEqual(await runJson(reverie, 'import', file), { messages: HISTORY.length });

  const recalled = Recalled.parse(await runJson(reverie, 'memory', 'recall', 'moved to Toronto', '--level', 'message'));
  assert.equal(recalled.hits[0]?.preview, HISTORY[0]);

  const asked = await runJson(reverie, 'ask', 'When did I move to Toronto?');
  assert.partialDeepStrictEqual(asked, { citations: [recalled.hits[0]?.id] });

  await fetchPage(reverie);
  await useWorkers(reverie);
  return recalled;
}

/** Each of these has a thread of its own, and ImageMagick and QuickJS read their WebAssembly from beside their files. */
async function useWorkers(reverie: Installed): Promise<void> {
  await runJson(reverie, 'tools', 'add', 'odd', process.execPath, SERVER_SCRIPTS.unruly);
  await runJson(reverie, 'tools', 'permit', 'odd', 'change', 'always');
  const pdf = join(reverie.cwd, 'lease.pdf');
  writeFileSync(pdf, pdfOf(['The rent is due on the third.']));
  const attached = [join(ROOT, 'resources', 'icons', 'tray.png'), pdf].flatMap((file) => ['--attach', file]);

  const fake = await startFakeAnthropic({
    handler: ({ toolNames, toolResults }) =>
      toolNames.includes('run_code') && toolResults.length === 0
        ? reply.toolCalls(['run_code', { code: '6 * 7' }], ['mcp__odd__change', {}])
        : reply.text(toolResults.map(({ text }) => text).join(' ') || 'Noted.'),
  });
  try {
    const env = { ...reverie.env, ANTHROPIC_BASE_URL: fake.baseUrl, ANTHROPIC_API_KEY: fake.apiKey };
    const asked = await runJson({ ...reverie, env }, 'ask', 'What are these?', '--new', ...attached);
    assert.match(z.object({ answer: z.string() }).parse(asked).answer, /\b42\b[^]*Changed\./);
    const sent = JSON.stringify(fake.requests.map(({ body }) => body));
    for (const type of ['image/png', 'application/pdf']) assert.ok(sent.includes(type), `No ${type} was sent.`);
  } finally {
    await fake.close();
  }
}

async function fetchPage({ command, args, env, cwd }: Installed): Promise<void> {
  const server = spawn(command, [...args, 'serve', '--json', '--no-open', '--port', '0'], {
    env,
    cwd,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(server, 'exit');
  try {
    const first = await createInterface({ input: server.stdout })[Symbol.asyncIterator]().next();
    assert.ok(!first.done, '`reverie serve` printed no address.');
    const address = new URL(z.object({ url: z.url() }).parse(JSON.parse(first.value)).url);
    const script = /<script[^>]+src="([^"]+)"/.exec(await (await fetch(address)).text())?.[1];
    assert.ok(script, 'The page has no script.');
    assert.equal((await fetch(new URL(`${script}${address.search}`, address))).status, 200);
  } finally {
    server.kill();
    await exited;
  }
}
