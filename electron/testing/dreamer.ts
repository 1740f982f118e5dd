import type { ModelRequest } from '../engine/ports/language-model.ts';
import { promptOf } from './scripted-model.ts';

interface Shown {
  n: number;
  text: string;
}

function entriesIn(prompt: string): Shown[] {
  return Array.from(prompt.matchAll(/<entry n="(\d+)"[^>]*>([^]*?)<\/entry>/g), ([, n, text = '']) => ({
    n: Number(n),
    text,
  }));
}

/** What a model would answer at a stage of a dream if it saw one lesson in the entries that match. */
export function dreamReply(request: ModelRequest, pattern: RegExp, lesson: string): string {
  const prompt = promptOf(request);
  const matching = entriesIn(prompt).filter(({ text }) => pattern.test(text));
  if (request.purpose === 'coactivate') {
    return JSON.stringify({
      related: matching.slice(1).map(({ n }, index) => ({ a: matching[index]?.n, b: n, why: 'The same thing again.' })),
    });
  }
  if (request.purpose === 'reflect') {
    const evidence = matching.map(({ n, text }) => ({ entry: n, quote: text }));
    return JSON.stringify({
      findings: [
        { kind: 'lesson', evidence, text: lesson, type: 'fact', reason: 'It keeps happening.', confidence: 0.8 },
      ],
    });
  }
  const edges = prompt
    .split('<pair>')
    .map(entriesIn)
    .flatMap(([from, to]) =>
      from && to ? [{ from: from.n, to: to.n, type: 'related', why: 'They go together.' }] : [],
    );
  return JSON.stringify({ edges });
}
