import { ReverieError } from '#shared/errors.ts';
import type { LanguageModel, ModelRequest } from '../../../engine/ports/language-model.ts';
import { consolidationReply } from '../../../testing/consolidator.ts';
import { dreamReply } from '../../../testing/dreamer.ts';
import { lastTurnOf, promptOf, type Scripted, scriptedModel } from '../../../testing/scripted-model.ts';
import { textOf, type Words, wordsIn } from './words.ts';

export interface Brain {
  model: LanguageModel;
  /** While it is down, every reply fails. */
  down: boolean;
  /** The word of each reply that has been shown since this was last emptied. */
  shown: string[];
  /** If set, the next reply calls it after its first words, and then fails if it says so, or hangs. */
  halfway: (() => 'fail' | 'hang') | null;
}

/** A model that copies what it is shown into all that it writes, so that forgetting has copies to find. */
export function brainOf(words: Words): Brain {
  const extracted = new Map<string, string>();
  const isSaid = (word: string): boolean => words.originOf(word).facts.length === 0;

  function claimFrom(said: string): string {
    const text = extracted.get(said) ?? `${textOf(said)} ${textOf(words.stated(false, [said]))}`;
    extracted.set(said, text);
    return text;
  }

  function structured(request: ModelRequest): string {
    const prompt = promptOf(request);
    if (request.purpose === 'route') return JSON.stringify({ conversation: 1 });
    if (request.purpose === 'rewrite' || request.purpose === 'remember') {
      const draft = wordsIn(prompt.slice(prompt.indexOf('<draft')));
      const text = [...draft.filter(isSaid), words.stated(false, draft)].map(textOf).join(' ');
      return JSON.stringify({ memories: [{ text, type: 'fact' }] });
    }
    if (request.role === 'dream') return dreamReply(request, /zqx/, 'There is a pattern.');
    const said = wordsIn(prompt.slice(prompt.indexOf('<conversation'))).filter(isSaid);
    return consolidationReply(request, {
      memories: said.slice(0, 1).map((word) => ({ quote: textOf(word), text: claimFrom(word) })),
    });
  }

  function reply(request: ModelRequest, onText: (delta: string) => void): Scripted | Promise<Scripted> {
    if (request.schema) return structured(request);
    // The agent's verdicts would change memory between the user's steps.
    if (request.purpose === 'wake-review') return 'No verdict.';
    const outage = new ReverieError('no-credit', 'The model is down.');
    if (brain.down) throw outage;
    const asked = wordsIn(lastTurnOf(request)).filter(isSaid).slice(-1);
    const word = words.said(false, asked);
    const text = [...asked, word].map(textOf).join(' ');
    onText(text);
    brain.shown.push(word);
    const then = brain.halfway?.();
    brain.halfway = null;
    if (then === 'fail') throw outage;
    return then === 'hang' ? new Promise(() => undefined) : text;
  }

  const brain: Brain = { model: scriptedModel(reply), down: false, shown: [], halfway: null };
  return brain;
}
