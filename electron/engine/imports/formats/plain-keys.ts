import { keyOf, type FoundMessage } from '../reading/found.ts';

type Unkeyed = Omit<FoundMessage, 'key'>;

/** What is remembered of a conversation while its messages are given their keys. */
interface KeyTrail {
  conversationKey: string;
  label: string | null;
  previous: string;
  /** Messages seen at the latest time, to tell a repeat from a copy. */
  sameTime: { at: number; counts: Map<string, number> } | null;
}

export type Keyring = (
  group: string,
  label: string | null,
  message: Unkeyed,
) => Pick<FoundMessage, 'key' | 'identity'> & { opening: string };

/** Gives the messages of one file their keys, in the file's order. `opening` is the key of their conversation. */
export function createKeyring(fileStem: string): Keyring {
  const trails = new Map<string, KeyTrail>();
  const openings = new Map<string, number>();
  return (group, label, message) => {
    const trailId = `${group}\n${label ?? ''}`;
    const trail = trails.get(trailId) ?? startTrail(label, message, openings);
    trails.set(trailId, trail);
    return {
      key: nextKey(trail, message),
      identity: identityOf(fileStem, trail, message),
      opening: trail.conversationKey,
    };
  };
}

/**
 * Labels and ids such as "chat-1" and "m-1" recur in unrelated files, so a conversation is known by how it opens.
 * `openings` tells apart those of one file that open alike.
 */
function startTrail(label: string | null, first: Unkeyed, openings: Map<string, number>): KeyTrail {
  const opening = fingerprint(label, first);
  const conversationKey = keyOf('plain', opening, countUp(openings, opening));
  return { conversationKey, label, previous: conversationKey, sameTime: null };
}

/** Rests on as little context as is safe, so that trimming or editing a file changes few keys. */
function nextKey(trail: KeyTrail, message: Unkeyed): string {
  const own = fingerprint(trail.label, message);
  if (message.said === null) {
    trail.previous = keyOf(message.externalId === null ? trail.previous : trail.conversationKey, own);
  } else if (message.externalId === null) {
    if (trail.sameTime?.at !== message.said.at) trail.sameTime = { at: message.said.at, counts: new Map() };
    // With neither a label nor an id, "thanks" on the same day in another conversation would look the same.
    trail.previous = keyOf(trail.label ?? trail.conversationKey, own, countUp(trail.sameTime.counts, own));
  } else {
    trail.previous = own;
  }
  return trail.previous;
}

/** For a message whose key rests on what comes before it. The file's name keeps it apart from another file's "thanks". */
function identityOf(fileStem: string, { label }: KeyTrail, message: Unkeyed): string | undefined {
  const keyStandsAlone = message.said !== null && (message.externalId !== null || label !== null);
  return keyStandsAlone ? undefined : keyOf(fileStem, fingerprint(label, message));
}

function fingerprint(label: string | null, { externalId, role, speaker, text, said }: Unkeyed): string {
  return keyOf('plain', label, externalId, role, speaker, text, said?.at);
}

function countUp(counts: Map<string, number>, key: string): number {
  const count = counts.get(key) ?? 0;
  counts.set(key, count + 1);
  return count;
}
