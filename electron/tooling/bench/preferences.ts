import { existsSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { draftOf } from '#shared/proposal.ts';
import { escapeTags, seededRandom } from '../../engine/kernel/index.ts';
import type { Embedder } from '../../engine/ports/embedder.ts';
import type { ModelRequest } from '../../engine/ports/language-model.ts';
import { table } from '../../hosts/cli/terminal.ts';
import { openRig } from '../../testing/rig.ts';
import { promptOf, scriptedModel } from '../../testing/scripted-model.ts';
import type { History } from './histories.ts';
import { against, mean } from './report.ts';

const TARGET = { share: 0.92, chars: 40_000 } as const;

const Stated = z.object({ id: z.string(), content: z.string() });
const Other = z.object({ text: z.string() });

interface Outcome {
  reached: number;
  standing: number;
  chars: number;
}

const othersFile = ({ file }: Pick<History, 'file'>): string => join(dirname(file), 'others.jsonl');

/** Its history is of stated preferences, which are to be found among the memories of `others.jsonl`. */
export function isOfPreferences(history: Pick<History, 'file'>): boolean {
  return existsSync(othersFile(history));
}

function linesOf<Line>(file: string, schema: z.ZodType<Line>): Line[] {
  const lines = readFileSync(file, 'utf8').split('\n');
  return lines.filter((line) => line.trim() !== '').map((line) => schema.parse(JSON.parse(line)));
}

function sizeOf(request: ModelRequest): number {
  const tools = request.tools?.map(({ input, ...tool }) => ({
    ...tool,
    input: z.toJSONSchema(input, { io: 'input' }),
  }));
  return request.system.length + promptOf(request).length + JSON.stringify(tools).length;
}

/** Every memory is a `fact`, and they are shuffled, so that neither type nor age gives a preference away. */
async function ask(history: History, embedder: Embedder | null): Promise<Outcome[]> {
  const stated = new Map(linesOf(history.file, Stated).map(({ id, content }) => [id, content]));
  const random = seededRandom(1);
  const shuffled = [...stated.values(), ...linesOf(othersFile(history), Other).map(({ text }) => text)]
    .map((text) => ({ text, place: random() }))
    .sort((a, b) => a.place - b.place);
  const model = scriptedModel(() => 'Noted.');
  const rig = openRig({ embedder, model, lifetime: 'short', settings: { capture: 'manual' } });
  try {
    for (const { text } of shuffled) await rig.call('memory.remember', draftOf({ text }));
    if (embedder) await rig.call('recall.embedBacklog', {});
    const outcomes: Outcome[] = [];
    for (const { cue, evidence } of history.questions) {
      await rig.call('chat.ask', { text: cue, threadId: 'new' });
      const request = model.requests.splice(0).find(({ purpose }) => purpose === 'chat');
      if (!request) throw new Error(`The model was not asked: ${cue}`);
      const shareIn = (prompt: string): number =>
        mean(evidence.map((id) => Number(prompt.includes(escapeTags(stated.get(id)?.trim() ?? id)))));
      outcomes.push({
        reached: shareIn(request.system + promptOf(request)),
        standing: shareIn(request.system),
        chars: sizeOf(request),
      });
    }
    return outcomes;
  } finally {
    await rig.close();
    rmSync(rig.home, { recursive: true });
  }
}

/** The share of questions whose preference is in the request that the chat model gets. */
export async function reportPreferences(histories: readonly History[], embedder: Embedder): Promise<string> {
  const rows = [['Preferences that reach the model', 'in the request', 'in standing memory', 'largest request', '']];
  for (const history of histories)
    for (const model of [embedder, null]) {
      const outcomes = await ask(history, model);
      const reached = mean(outcomes.map((outcome) => outcome.reached));
      const chars = Math.max(...outcomes.map((outcome) => outcome.chars));
      rows.push([
        `${history.name}, with ${model?.name ?? 'no model'}`,
        reached.toFixed(3),
        mean(outcomes.map(({ standing }) => standing)).toFixed(3),
        `${chars} characters`,
        model ? against(`${TARGET.share} in ${TARGET.chars}`, reached >= TARGET.share && chars <= TARGET.chars) : '',
      ]);
    }
  return table(rows);
}
