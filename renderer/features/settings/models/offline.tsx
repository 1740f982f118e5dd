import { WifiOff } from 'lucide-react';
import { type ReactNode, useSyncExternalStore } from 'react';
import { Callout } from '../../../ui/index.ts';

export const WORKS_OFFLINE = 'Importing, recall by words, the graph and review all work without it.';

function watchNetwork(onChange: () => void): () => void {
  const stop = new AbortController();
  for (const type of ['online', 'offline']) addEventListener(type, onChange, { signal: stop.signal });
  return () => stop.abort();
}

export function OfflineNotice(): ReactNode {
  if (useSyncExternalStore(watchNetwork, () => navigator.onLine)) return null;
  return (
    <Callout tone="warning" icon={WifiOff}>
      You are offline. Claude and downloads need the network. {WORKS_OFFLINE}
    </Callout>
  );
}
