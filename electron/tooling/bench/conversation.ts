import { loadavg } from 'node:os';
import { dirname } from 'node:path';
import { _electron, chromium, type Page } from '@playwright/test';
import { citationMark } from '#shared/citations.ts';
import { launchApp } from '../../../e2e/support/app.ts';
import { openDriver } from '../../../e2e/support/driver.ts';
import { nothingGathered } from '../../engine/agent/index.ts';
import { advance, insertAnswer } from '../../engine/data/index.ts';
import { appendMessage } from '../../engine/memory/index.ts';
import { openRig, type Rig } from '../../testing/rig.ts';
import { runInPage } from './in-page.ts';
import { against, median, percentile, timeOf } from './report.ts';

const SIZES = [20, 2000] as const;
const STANDING_MEMORIES = 50;
const ROUNDS = 5;
/** A brisk flick of the wheel, kept up for five seconds. */
const SCROLL = { frames: 300, pxPerFrame: 60 };
/** How much worse the long conversation may be than the short one. */
const TARGET_RATIO = 1.25;
const SETTLE_MS = 1500;

function answerText(turn: number, citedId: string): string {
  const code =
    turn % 3 === 0
      ? `\n\n\`\`\`ts\nconst rows = await load(${turn});\nfor (const row of rows) total += row.cents;\n\`\`\``
      : '';
  return `For step ${turn}, the short answer is to **keep the queue in one table** and claim rows as they come ${citationMark(citedId)}. That holds while the load is light, and it leaves one thing fewer to run.

1. Add an index on \`state\`, so that a worker reads only what is waiting.
2. Claim a row in the transaction that marks it.
3. Put a row back if its worker has been silent for a minute.${code}

If that ever becomes slow, measure before you add anything: the cause is more often a missing index than the design.`;
}

/** As a real one is stored: each answer was given the standing memory, and cites some. */
async function fill({ ctx, call }: Rig, size: number, givenIds: string[]): Promise<string> {
  const { id: threadId } = await call('conversations.create', { title: `${size} messages` });
  ctx.store.transaction(() => {
    for (let turn = 0; turn < size / 2; turn++) {
      const question = `What should step ${turn} be, if the orders stay in Postgres and we add no broker?`;
      const asked = appendMessage(ctx, { threadId, role: 'user', origin: 'chat', text: question });
      const text = answerText(turn, givenIds[turn % givenIds.length] ?? '');
      const { id: messageId } = appendMessage(ctx, { threadId, role: 'assistant', origin: 'chat', text });
      const { text: _, ...facts } = { ...nothingGathered([asked.id]), givenIds, standingCount: givenIds.length };
      insertAnswer(ctx, { ...facts, messageId, ending: 'complete', projects: 0 });
    }
    advance(ctx, threadId, { treeEnd: size, extractedEnd: size });
  });
  return threadId;
}

async function prepare(home: string): Promise<string[]> {
  const rig = openRig({ home, lifetime: 'short', now: Date.now() });
  const [givenIds, threadIds]: [string[], string[]] = [[], []];
  for (let index = 0; index < STANDING_MEMORIES; index++)
    givenIds.push((await rig.call('memory.remember', { text: `Shop ${index} takes its orders by noon.` })).id);
  for (const size of SIZES) threadIds.push(await fill(rig, size, givenIds));
  await rig.close();
  return threadIds;
}

// These run in the page, whose globals this project's types do not know.

/** From the click in the list to the frame after the one in which the last message is drawn. */
const opening = (threadId: string): string => `(async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const startedAt = performance.now();
  document.querySelector('a[href="/chat/${threadId}"]').click();
  while (!document.querySelector('[role=log] article')) await frame();
  await frame();
  return performance.now() - startedAt;
})()`;

/** Scrolls up, and turns round at either end of the conversation. A frame is stuck if it waited at an edge for more. */
const SCROLLING = `(async () => {
  const log = document.querySelector('[role=log]');
  const gaps = [];
  let [direction, stuck, last] = [-1, 0, await new Promise(requestAnimationFrame)];
  for (let frame = 0; frame < ${SCROLL.frames}; frame++) {
    const before = log.scrollTop;
    log.scrollTop += direction * ${SCROLL.pxPerFrame};
    if (Math.abs(log.scrollTop - before) <= 1) {
      if (direction > 0 || log.querySelector('article').textContent.includes('step 0 ')) direction = -direction;
      else stuck++;
    }
    const now = await new Promise(requestAnimationFrame);
    gaps.push(now - last);
    last = now;
  }
  return { gaps, stuck, drawn: log.querySelectorAll('article').length };
})()`;

interface Scrolled {
  gaps: number[];
  stuck: number;
  drawn: number;
}

interface Round extends Scrolled {
  openMs: number;
  busyMs: number;
}

/** On a page that is loaded afresh, so that nothing of the conversation is cached. */
async function measure(page: Page, threadId: string): Promise<Round> {
  await page.goto(new URL('/chat', page.url()).href);
  await page.locator(`a[href="/chat/${threadId}"]`).waitFor();
  await page.waitForTimeout(SETTLE_MS);
  const [openMs] = await runInPage<number>(page, opening(threadId));
  await page.waitForTimeout(SETTLE_MS);
  const [scrolled, busyMs] = await runInPage<Scrolled>(page, SCROLLING);
  return { ...scrolled, openMs, busyMs };
}

function report(size: number, rounds: readonly Round[]): { openMs: number; frameMs: number } {
  const typical = (read: (round: Round) => number): number => median(rounds.map(read));
  const openMs = typical((round) => round.openMs);
  const frameMs = typical(({ gaps }) => gaps.reduce((sum, gap) => sum + gap) / gaps.length);
  console.log(
    `  ${size} messages: opens in ${openMs.toFixed(0)} ms; scrolls at ${(1000 / frameMs).toFixed(0)} frames a second,`,
    `p99 frame ${typical(({ gaps }) => percentile(gaps, 0.99)).toFixed(0)} ms,`,
    `${typical(({ stuck }) => stuck)} of ${SCROLL.frames} frames waiting for messages,`,
    `main thread ${(typical(({ busyMs }) => busyMs) / SCROLL.frames).toFixed(1)} ms a frame;`,
    `${typical(({ drawn }) => drawn)} messages in the page`,
  );
  return { openMs, frameMs };
}

function compare(what: string, ratio: number): void {
  console.log(`  ${what}, long to short: ${ratio.toFixed(2)} ${against(`${TARGET_RATIO}`, ratio <= TARGET_RATIO)}`);
}

const driver = await openDriver({ chromium, _electron });
try {
  let [shortId, longId] = ['', ''];
  const app = await launchApp(driver, {
    settings: { capture: 'manual' },
    seed: async ({ storeFile }) => ([shortId = '', longId = ''] = await prepare(dirname(storeFile))),
  });
  try {
    console.log(
      `A long conversation (${driver.kind}, median of ${ROUNDS}, load average ${loadavg()[0]?.toFixed(1) ?? '?'})`,
    );
    const rounds: Record<'short' | 'long', Round[]> = { short: [], long: [] };
    // In turns, so that other work on the machine weighs on both alike.
    for (let round = 0; round < ROUNDS; round++) {
      rounds.short.push(await measure(app.page, shortId));
      rounds.long.push(await measure(app.page, longId));
    }
    const [short, long] = [report(SIZES[0], rounds.short), report(SIZES[1], rounds.long)];
    compare('opening', long.openMs / short.openMs);
    compare('time for a frame', long.frameMs / short.frameMs);
    const waits = median(rounds.long.map(({ stuck }) => stuck));
    console.log(`  frames spent waiting for messages: ${waits} ${against('0', waits === 0)}`);
    const findMs = await timeOf(() => app.client.call('conversations.find', { id: longId, text: 'index' }));
    const exportMs = await timeOf(() => app.client.call('conversations.markdown', { id: longId }));
    console.log(`  in the long one, finding a word: ${findMs.toFixed(0)} ms; Markdown: ${exportMs.toFixed(0)} ms`);
  } finally {
    await app.close();
  }
} finally {
  await driver.close();
}
