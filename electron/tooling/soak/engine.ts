import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import type { Client } from '#shared/api/index.ts';
import { createEngine, type Engine } from '../../engine/index.ts';
import type { Embedder } from '../../engine/ports/embedder.ts';
import type { Ports } from '../../engine/ports/index.ts';
import type { ModelRequest } from '../../engine/ports/language-model.ts';
import { locate } from '../../hosts/wiring/paths.ts';
import { localPorts } from '../../hosts/wiring/ports.ts';
import { consolidationReply } from '../../testing/consolidator.ts';
import { dreamReply } from '../../testing/dreamer.ts';
import { lastTurnOf, type Scripted, scriptedModel, toolCall } from '../../testing/scripted-model.ts';

export interface Soaked extends Engine {
  home: string;
  call: Client['call'];
}

export const FACTS = ['I keep bees', 'My kayak is green', 'Rehearsal is on Fridays', 'My niece plays drums'];

export const LATE_COFFEES = ['Had a coffee at nine and barely slept.', 'Late coffee again, awake until three.'];
export const LESSON = 'Often sleeps badly after late coffee.';

const DIMENSIONS = 32;

function vectorOf(text: string): Float32Array {
  const digest = createHash('sha256').update(text).digest();
  return Float32Array.from(digest, (byte) => (byte < 128 ? -1 : 1) / Math.sqrt(DIMENSIONS));
}

export const embedder: Embedder = {
  name: 'digest',
  fingerprint: 'digest',
  dimensions: DIMENSIONS,
  embedQuery: (text) => Promise.resolve(vectorOf(text)),
  embedDocuments: (texts) => Promise.resolve(texts.map((text) => [vectorOf(text)])),
};

/** A chat turn calls a tool before it answers, so that a kill can land inside a tool loop. */
async function reply(request: ModelRequest): Promise<Scripted> {
  await setImmediate();
  if (request.role === 'dream') return request.schema ? dreamReply(request, /coffee/, LESSON) : 'No verdict.';
  if (request.schema)
    return consolidationReply(request, { memories: FACTS.map((fact) => ({ quote: fact, text: fact })) });
  const question = /Question \d+$/.exec(lastTurnOf(request))?.[0];
  return question ? [toolCall('note', { text: `They asked ${question}` })] : 'An answer.';
}

/** The real clock, process table and files, with models that cost nothing. */
export function portsAt(home: string): Ports {
  const model = scriptedModel(reply);
  return {
    ...localPorts(locate({ REVERIE_HOME: home }), 'long'),
    models: { embedder: () => embedder, languageModel: () => model },
  };
}

export function openAt(home: string): Soaked {
  const engine = createEngine(portsAt(home));
  const user = engine.client('user');
  return { ...engine, home, call: (name, input) => user.call(name, input) };
}

/** Takes up what a dead process left, as the app does when it starts. */
export async function settle(engine: Soaked): Promise<void> {
  engine.tick();
  await engine.idle();
}
