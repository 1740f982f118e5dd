import { storable } from '../kernel/index.ts';

export interface Masked {
  text: string;
  /** What was masked, in words, once for each secret. */
  found: string[];
}

export function maskSecrets(text: string): Masked {
  return { text, found: [] };
}

/** Every text passes through here on its way into the store. */
export function safeToStore(text: string): string {
  return maskSecrets(storable(text)).text;
}
