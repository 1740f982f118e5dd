import type { z } from 'zod';
import type { ChatModel, chatModelMethods } from '#shared/api/providers.ts';
import { Role } from '#shared/providers.ts';
import { chosenModelOf, getThread } from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { cardOf } from './choice.ts';
import { holdsPrivate, isBarred } from './private.ts';

type Asked = z.output<(typeof chatModelMethods)['chatModel.get']['input']>;

/** Which model a conversation has, and how far its words go. */
export function describeChatModel(ctx: Context, { threadId, ...options }: Asked): ChatModel {
  const thread = threadId === undefined ? undefined : getThread(ctx, threadId);
  const chosen = thread ? chosenModelOf(ctx, thread.id) : (options.model ?? null);
  const isPrivate = thread ? holdsPrivate(ctx, thread.id) : options.private === true;
  const info = ctx.models.languageModel(chosen ?? undefined)?.describe('chat');
  // The chat role is among them, since the wake review has it.
  const background = (thread ?? options).incognito ? null : ctx.models.languageModel();
  const readers = Role.options
    .flatMap((role) => background?.describe(role) ?? [])
    .filter((reader) => !reader.onMachine && !(isPrivate && isBarred(ctx, reader)));
  return {
    model: info ? cardOf(info) : null,
    chosen: chosen !== null,
    laterReadBy: [...new Set(readers.map((reader) => cardOf(reader).provider))],
    searchesWeb: info?.web === true && ctx.settings.get().web,
    privateMemory: isBarred(ctx, info) ? (isPrivate ? 'blocked' : 'withheld') : 'given',
  };
}
