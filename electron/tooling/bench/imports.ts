// Imports a generated ChatGPT export of `--megabytes`, embedding aside, and then inserts the same rows into a bare
// table with FTS5, for the ratio of the two rates.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { parseArgs } from 'node:util';
import Sqlite from 'better-sqlite3';
import { openHost } from '../../hosts/wiring/index.ts';
import { writeChatGptExport } from './chatgpt-export.ts';
import { against } from './report.ts';

const TARGET = { messagesPerSecond: 5000, peakMegabytes: 500 };
/** About as many as an import commits at once. */
const ROWS_A_COMMIT = 500;

function threadSeconds(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1e6;
}

/** The same rows into one table with no other index, and their text into FTS5, as durably. Reading them is not timed. */
function bareInserts(storeFile: string, file: string): { seconds: number; cpuSeconds: number } {
  const store = new Sqlite(storeFile, { readonly: true });
  const page = store
    .prepare<[number], unknown[]>(`SELECT * FROM memory_block WHERE seq > ? LIMIT ${ROWS_A_COMMIT}`)
    .raw();
  const columns = page.columns().map(({ name }) => name);
  const db = new Sqlite(file);
  db.exec(`PRAGMA page_size = 8192; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
    CREATE TABLE block (seq INTEGER PRIMARY KEY, ${columns.slice(1).join()});
    CREATE VIRTUAL TABLE words USING fts5 (text, content = block, content_rowid = seq, detail = none, columnsize = 0)`);
  const insert = db.prepare(`INSERT INTO block VALUES (${columns.map(() => '?').join()})`);
  const index = db.prepare('INSERT INTO words (rowid, text) SELECT seq, text FROM block WHERE seq >= ?');
  const commit = db.transaction((rows: unknown[][]) => {
    for (const row of rows) insert.run(row);
    index.run(rows[0]?.[0]);
  });
  const spent = { seconds: 0, cpuSeconds: 0 };
  for (let rows = page.all(0); rows.length > 0; rows = page.all(Number(rows.at(-1)?.[0]))) {
    const [startedAt, cpuBefore] = [performance.now(), threadSeconds()];
    commit(rows);
    spent.seconds += (performance.now() - startedAt) / 1000;
    spent.cpuSeconds += threadSeconds() - cpuBefore;
  }
  for (const each of [store, db]) each.close();
  return spent;
}

// The real host, so that each commit waits for the disk as it does in the app.
async function measure(home: string, megabytes: number, english: boolean): Promise<void> {
  const file = join(home, 'conversations.json');
  const written = await writeChatGptExport(file, megabytes * 1e6, english);
  const host = await openHost({ env: { REVERIE_HOME: home }, lifetime: 'short' });
  // A chat turn shares the engine's event loop, so this is how long each of its steps can be kept waiting.
  const delay = monitorEventLoopDelay();
  delay.enable();
  const [startedAt, cpuBefore, writerBefore] = [performance.now(), process.cpuUsage(), threadSeconds()];
  const { messages } = await host.client('user').call('imports.run', { paths: [file] });
  const [seconds, cpu] = [(performance.now() - startedAt) / 1000, process.cpuUsage(cpuBefore)];
  const writerSeconds = threadSeconds() - writerBefore;
  const peak = (process.resourceUsage().maxRSS * 1024) / 1e6;
  delay.disable();
  await host.close();
  if (messages !== written.messages) throw new Error(`${messages} of ${written.messages} messages were imported.`);
  await rm(file);
  const bare = bareInserts(host.paths.storeFile, join(home, 'bare.db'));

  const rate = (spent: number): string => (messages / spent).toFixed(0);
  const waited = (percentile: number): string => `${(delay.percentile(percentile) / 1e6).toFixed(0)} ms`;
  const isFast = messages / seconds >= TARGET.messagesPerSecond;
  console.log(`Import of a ${megabytes} MB ChatGPT export, ${messages} messages, in ${seconds.toFixed(1)} s
  ${rate(seconds)} messages a second ${against(String(TARGET.messagesPerSecond), isFast)}
  ${(bare.seconds / seconds).toFixed(2)} of the rate of bare inserts with FTS5, ${rate(bare.seconds)} rows a second
  a second of processor time: ${rate(writerSeconds)} on the writer's thread, ${rate((cpu.user + cpu.system) / 1e6)} on all, ${rate(bare.cpuSeconds)} bare
  ${peak.toFixed(0)} MB at the peak ${against(String(TARGET.peakMegabytes), peak < TARGET.peakMegabytes)}
  other work waited ${waited(50)} at the median, ${waited(99)} at the 99th percentile, ${waited(100)} at most`);
}

const { values } = parseArgs({
  options: { megabytes: { type: 'string', default: '1000' }, english: { type: 'boolean', default: false } },
});
const megabytes = Number(values.megabytes);
if (!(megabytes > 0)) throw new Error(`--megabytes takes a size such as 100, not "${values.megabytes}".`);
const home = await mkdtemp(join(tmpdir(), 'reverie-bench-'));
try {
  await measure(home, megabytes, values.english);
} finally {
  await rm(home, { recursive: true, force: true });
}
