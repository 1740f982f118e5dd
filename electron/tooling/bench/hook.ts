// The prompt hook as a whole process, beside `node -e ""`. No model runs, and a Node that starts more quickly makes the
// ratio worse. A prompt in another language than English costs more, since it loads the calendars.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { listenSocket } from '../../hosts/socket/listen.ts';
import { BUILT, runProgram } from '../../testing/program.ts';
import { openRig } from '../../testing/rig.ts';
import { against, median } from './report.ts';
import { cuesFor, largeStore, madeUpEmbedder } from './stores/index.ts';
import { contentWords } from './stores/language.ts';

const BLOCKS = 100_000;
const ROUNDS = 31;
const TARGET_RATIO = 3;
/** Two name a date, and one has no stop word, so that it may be in any language. */
const FOREIGN_OPENINGS = [
  'Was habe ich gesagt über die',
  'Was war letzten Dienstag mit der',
  "Qu'est-ce que j'ai décidé la semaine dernière pour le",
  'Что я говорил про',
  'Bewässerung prüfen:',
];

// In a repository, since finding the project is part of every prompt.
const checkout = mkdtempSync(join(tmpdir(), 'reverie-checkout-'));
execFileSync('git', ['init', '--quiet', checkout]);

async function timed(args: string[], input: string): Promise<{ ms: number; stdout: string }> {
  const startedAt = performance.now();
  const { stdout } = await runProgram(process.execPath, args, {}, input);
  return { ms: performance.now() - startedAt, stdout };
}

/** The two take turns, so that a busy spell slows both. */
async function measure(state: string, home: string, cues: readonly string[]): Promise<void> {
  const [bare, hook]: [number[], number[]] = [[], []];
  let answered = 0;
  for (const prompt of cues) {
    bare.push((await timed(['-e', ''], '')).ms);
    const { ms, stdout } = await timed(
      [join(BUILT, 'reverie-hook.cjs'), 'UserPromptSubmit', `REVERIE_HOME=${home}`],
      JSON.stringify({ prompt, cwd: checkout }),
    );
    hook.push(ms);
    if (stdout !== '') answered++;
  }
  const ratio = median(hook) / median(bare);
  console.log(
    `  app ${state}: ${median(hook).toFixed(0)} ms against ${median(bare).toFixed(0)} ms for a bare node, ${ratio.toFixed(1)} times`,
    `${against(String(TARGET_RATIO), ratio <= TARGET_RATIO)}; ${answered} of ${cues.length} prompts were given memory`,
  );
}

const home = await largeStore(BLOCKS);
const rig = openRig({ home, embedder: madeUpEmbedder, lifetime: 'short' });
const cues = cuesFor(rig.ctx, ROUNDS);
console.log(`The prompt hook as a whole process, on ${BLOCKS.toLocaleString('en')} blocks`);
const socket = await listenSocket(rig, rig.ctx.dataFolder.storeFile);
await measure('running', home, cues);
await socket.close();
await rig.close();
await measure('closed', home, cues);
await measure(
  'closed, in other languages',
  home,
  cues.map(
    (cue, index) => `${FOREIGN_OPENINGS[index % FOREIGN_OPENINGS.length] ?? ''} ${contentWords(cue).join(' ')}?`,
  ),
);
rmSync(checkout, { recursive: true });
