import type { ModelCard } from '#shared/api/providers.ts';
import { fromFailure, ReverieError } from '#shared/errors.ts';
import { chosenModelOf, dropChosenModel, getThread, setChosenModel } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import type { LanguageModel, ModelInfo, ModelRole } from '../ports/language-model.ts';

/** A conversation's own model takes the chat role, for it and for its forks. */
export function languageModelFor(ctx: Context, role: ModelRole, threadId: string | undefined): LanguageModel | null {
  const chosen = role === 'chat' && threadId !== undefined ? chosenModelOf(ctx, threadId) : null;
  return ctx.models.languageModel(chosen ?? undefined);
}

/** The model that answers in this conversation or fork; undefined if none does. */
export function modelOf(ctx: Context, { id }: { id: string }): ModelInfo | undefined {
  return languageModelFor(ctx, 'chat', id)?.describe('chat');
}

export function cardOf(info: ModelInfo): ModelCard {
  const { model, source = { ref: model, title: model, name: model }, contextTokens } = info;
  return {
    ref: source.ref,
    name: source.name,
    provider: source.title,
    onMachine: info.onMachine ?? false,
    usdPerMillion: info.priceUnknown ? null : info.usdPerMillion,
    contextTokens,
    images: info.images ?? false,
    pdfs: info.pdfs ?? false,
    problem: info.problem ?? null,
  };
}

/** Null goes back to the chat role's. */
export function chooseModel(ctx: Context, threadId: string, ref: string | null): void {
  if (getThread(ctx, threadId).kind !== 'conversation')
    throw new ReverieError('invalid-input', 'Only a conversation has a model of its own. Its forks share it.');
  const info = ref === null ? undefined : ctx.models.languageModel(ref)?.describe('chat');
  if (info?.problem) throw fromFailure(info.problem);
  if (ref === null) dropChosenModel(ctx, threadId);
  else setChosenModel(ctx, threadId, info?.source?.ref ?? ref);
}
