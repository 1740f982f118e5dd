import { setTimeout as sleep } from 'node:timers/promises';
import { BrowserWindow } from 'electron';
import { z } from 'zod';
import type { Client } from '#shared/api/index.ts';
import { ReverieError, toFailure } from '#shared/errors.ts';
import type { Request } from '#shared/protocol.ts';
import type { SelfTestStep } from '../hosts/desktop/self-test.ts';

const STEP_WITHIN_MS = 90_000;
const POLL_MS = 50;

const CALL: Request = { type: 'call', id: Number.MAX_SAFE_INTEGER, name: 'settings.get', input: {} };
/** Run in the page, with only what the preload gives any page. */
const CALL_THROUGH_PRELOAD = `new Promise((resolve) => {
  window.reverie.onReply((line) => JSON.parse(line).id === ${CALL.id} && resolve(JSON.parse(line)));
  window.reverie.send(${JSON.stringify(JSON.stringify(CALL))});
})`;
const IS_DRAWN = `document.getElementById('root')?.childElementCount > 0`;

const Answered = z.object({ type: z.literal('result') });

type Outcome = Omit<SelfTestStep, 'name'>;

function theWindow(): Electron.BrowserWindow {
  const [window] = BrowserWindow.getAllWindows();
  if (!window) throw new ReverieError('unavailable', 'There is no window.');
  return window;
}

async function checkWindow(signal: AbortSignal): Promise<Outcome> {
  while (!theWindow().isVisible() || (await theWindow().webContents.executeJavaScript(IS_DRAWN)) !== true)
    await sleep(POLL_MS, undefined, { signal });
  return { state: 'ok', detail: 'It is on the screen, with its page drawn.' };
}

async function checkPreload(): Promise<Outcome> {
  const reply: unknown = await theWindow().webContents.executeJavaScript(CALL_THROUGH_PRELOAD);
  if (!Answered.safeParse(reply).success) return { state: 'failed', detail: `The reply was ${JSON.stringify(reply)}` };
  return { state: 'ok', detail: 'The engine answered a call from the page.' };
}

async function checkEmbedding({ call }: Client): Promise<Outcome> {
  const { embeddingModel } = await call('settings.get', {});
  if (embeddingModel === null) return { state: 'skipped', detail: 'There is no model. Run "reverie memory init".' };
  const { lexicalOnly } = await call('recall.search', { cue: 'a check of the model', k: 1 });
  const { problem, dimensions } = (await call('models.status', {})).embedding;
  if (lexicalOnly) return { state: 'failed', detail: problem?.message ?? 'The model gave no vector.' };
  return { state: 'ok', detail: `${embeddingModel} gave ${dimensions ?? 'unknown'} dimensions.` };
}

async function step(name: string, check: (signal: AbortSignal) => Promise<Outcome>): Promise<SelfTestStep> {
  const over = new AbortController();
  const late: Outcome = { state: 'failed', detail: `Nothing came of it in ${STEP_WITHIN_MS / 1000} seconds.` };
  try {
    return { name, ...(await Promise.race([check(over.signal), sleep(STEP_WITHIN_MS, late, over)])) };
  } catch (error) {
    return { name, state: 'failed', detail: toFailure(error).message };
  } finally {
    over.abort();
  }
}

/** Tries, in the app as it has really started, the three things that only Electron can show. */
export async function testSelf(client: Client): Promise<SelfTestStep[]> {
  return [
    await step('window', checkWindow),
    await step('preload', checkPreload),
    await step('embedding', () => checkEmbedding(client)),
  ];
}
