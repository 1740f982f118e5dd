import { type AddedProvider, isSelfHosted } from '#shared/providers.ts';

/** A `server` is one that the user runs, and a `service` is somebody else's. */
export type ProviderKind = 'server' | 'service';

export function kindOf({ preset, baseUrl, remote }: AddedProvider): ProviderKind {
  return !remote && (isSelfHosted(preset) || (preset === null && baseUrl.startsWith('http:'))) ? 'server' : 'service';
}
