import { LIMITS } from '#shared/limits.ts';
import { storable } from '../../kernel/index.ts';
import { maskSecrets, safeToStore } from '../../secrets/index.ts';
import { joinedTermsOf, searchableText } from '../../text/index.ts';
import type { FoundMessage } from './found.ts';

/** A message on which all the work that needs no store has been done. */
export interface PreparedMessage extends FoundMessage {
  terms: string;
  wasMasked: boolean;
}

/** A name or an id from a file, fit to be stored. It is masked before it is cut, since half a key would not be seen. */
export function label(text: string | null | undefined): string | null {
  return text?.trim() ? safeToStore(text.trim()).slice(0, LIMITS.nameChars).toWellFormed() : null;
}

export function prepared(message: FoundMessage | PreparedMessage): PreparedMessage {
  if ('terms' in message) return message;
  const { text, found } = maskSecrets(storable(message.text));
  const speaker = label(message.speaker);
  return {
    ...message,
    text,
    speaker,
    externalId: message.externalId && storable(message.externalId.slice(0, LIMITS.nameChars)),
    terms: joinedTermsOf(searchableText(speaker, text)),
    wasMasked: found.length > 0,
  };
}
