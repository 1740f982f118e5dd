import type { Distillation } from '../engine/consolidation/core/prompt.ts';
import type { Claim, Extraction } from '../engine/consolidation/knowledge/prompt.ts';
import type { ModelInfo, ModelRequest } from '../engine/ports/language-model.ts';
import { promptOf, type ScriptedModel, scriptedModel } from './scripted-model.ts';

/** `known` is some words of a memory in the prompt, which the script turns into that memory's key. */
export type Planted = Pick<Claim, 'quote' | 'text'> & Partial<Claim>;

export interface Plan {
  /** Each is claimed whenever its quote is in the prompt, whoever said it. */
  memories?: Planted[];
  takenBack?: { quote: string; known: string }[];
  /** Words of a new statement, and of the rejected one that it rewords. */
  rewordings?: { new: string; rejected: string }[];
  /** `from` and `replaces` hold words of memories, as `known` does. */
  core?: { text: string; from: string[]; replaces?: string[] }[];
}

function keyOf(prompt: string, tag: string, words: string): string {
  const elements = prompt.matchAll(new RegExp(`<${tag} key="(\\w+)"[^>]*>(.*?)</${tag}>`, 'gs'));
  return elements.find(([, , text]) => text?.includes(words))?.[1] ?? '';
}

function extraction(
  prompt: string,
  { memories = [], takenBack = [] }: Plan,
): Pick<Extraction, 'memories' | 'takenBack'> {
  const quoted = ({ quote }: { quote: string }): boolean =>
    prompt.slice(prompt.indexOf('<conversation')).includes(quote);
  const keys = ({ quote, known }: Pick<Planted, 'quote' | 'known'>): Record<'message' | 'known', string> => ({
    message: keyOf(prompt, 'message', quote),
    known: known ? keyOf(prompt, 'memory', known) : '',
  });
  const usual = {
    relation: 'new',
    mayConflict: false,
    standing: false,
    private: false,
    type: 'fact',
    scope: 'everywhere',
    confidence: 0.8,
    validFrom: null,
    validUntil: null,
    reason: 'It lasts.',
  } as const;
  return {
    memories: memories.filter(quoted).map((planted) => ({ ...usual, about: [], ...planted, ...keys(planted) })),
    takenBack: takenBack.filter(quoted).map((planted) => ({ ...planted, ...keys(planted) })),
  };
}

function distillation(prompt: string, { core = [] }: Plan): Distillation {
  const keys = (words: string[]): string[] => words.map((some) => keyOf(prompt, 'memory', some));
  return {
    statements: core.map(({ text, from, replaces = [] }) => ({
      text,
      type: 'fact',
      from: keys(from),
      replaces: keys(replaces),
    })),
  };
}

/** A well-formed reply to a request whose purpose is `merge`, `extract`, `distil` or `rewordings`. */
export function consolidationReply(request: ModelRequest, plan: Plan = {}): string {
  const prompt = promptOf(request);
  if (request.purpose === 'extract') return JSON.stringify(extraction(prompt, plan));
  if (request.purpose === 'distil') return JSON.stringify(distillation(prompt, plan));
  if (request.purpose === 'rewordings') {
    const same = (plan.rewordings ?? []).map((pair) => ({
      new: keyOf(prompt.slice(prompt.indexOf('<new>')), 'statement', pair.new),
      rejected: keyOf(prompt, 'statement', pair.rejected),
    }));
    return JSON.stringify({ same });
  }
  const keys = Array.from(prompt.matchAll(/<part key="(\w+)"/g), ([, key = '']) => key);
  return JSON.stringify(Object.fromEntries(keys.map((key) => [key, `A summary of part ${key}.`])));
}

export function consolidator(plan: Plan = {}, info: Partial<ModelInfo> = {}): ScriptedModel {
  return scriptedModel((request) => consolidationReply(request, plan), info);
}
