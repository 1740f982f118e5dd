import type { Input } from '#shared/api/index.ts';
import type { ChatModel } from '#shared/api/providers.ts';
import { useQuery } from '../../ui/index.ts';

/** A conversation, by its `threadId`; or the options of one that is yet to be started. */
export type ChatAbout = Input<'chatModel.get'>;

/** The model that would answer there, and what it can be sent. Undefined until the engine has said. */
export function useChatModel(about: ChatAbout): (ChatModel & { images: boolean; pdfs: boolean }) | undefined {
  const { data } = useQuery('chatModel.get', about, { keepPrevious: true });
  return data && { ...data, images: data.model?.images ?? false, pdfs: data.model?.pdfs ?? false };
}
