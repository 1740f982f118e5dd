import { hash } from 'node:crypto';
import type { Moment } from './time.ts';

export interface FoundMessage {
  /** The same in every export that holds this message, and in no other. */
  key: string;
  /** The key that an earlier version gave it, where that differs. `scan` uses it if the store knows it. */
  formerKey?: string;
  /** Survives an edit elsewhere in the file, where the key may not. */
  identity?: string;
  externalId: string | null;
  /** Only the user's own words are `user`. What they pasted, and what other people said, is `document`. */
  role: 'user' | 'assistant' | 'document';
  speaker: string | null;
  text: string;
  said: Moment | null;
}

/** A conversation, or the next stretch of one: a long one comes in several, under one key. */
export interface FoundConversation {
  kind: 'conversation';
  key: string;
  /** The key is made from its first message, so a file that starts later is known only by the messages it shares. */
  keyedByOpening?: boolean;
  title: string | null;
  /** The working folder in full, or else the project's name. */
  project: string | null;
  /** The working folder as `slugOf` spells it, where no more is known of it. */
  projectId?: string;
  /** Its speakers are people, of whom the user may be one. */
  betweenPeople?: boolean;
  messages: FoundMessage[];
}

/** A ready-made memory, or a note. */
export interface FoundMemory {
  kind: 'memory';
  /** Changes with the text. */
  key: string;
  formerKey?: string;
  /** Survives an edit, where the format has such an id. */
  identity?: string;
  /** Its identity by its path alone, where `identity` is a permalink, which another note may turn out to have too. */
  pathIdentity?: string;
  /** A digest of its words without the title, which survives a renaming. */
  body?: string;
  /** The identity of the note that it is a line of. One that the note no longer yields has been edited away. */
  partOf?: string;
  externalId?: string;
  text: string;
  type: 'fact' | 'preference' | 'convention';
  project?: string | null;
  /** A project known here only by an id, which another file of the import may explain. */
  projectId?: string;
  said?: Moment | null;
  /** The first moment at which it no longer holds. */
  expiresAt?: number;
  /** What links may call it. */
  names?: string[];
  links?: string[];
}

export interface FoundProject {
  kind: 'project';
  id: string;
  name: string;
}

export interface Skip {
  kind: 'skip';
  place: string;
  /** Skips are counted by reason, so this never quotes the file. */
  reason: string;
  /** The key of a message that was rewound, edited or replaced. An earlier import may have stored it. */
  takenBack?: string;
  /** The key of the conversation in which it was. */
  takenFrom?: string;
}

/** A date that could be read in two orders. */
export interface AmbiguousDate {
  kind: 'ambiguous-date';
  place: string;
  example: string;
}

export type Found = FoundConversation | FoundMemory | FoundProject | Skip | AmbiguousDate;

/** The reasons that several readers give. */
export const WHY = {
  unknown: 'a record of an unknown kind',
  unknownMessage: 'a message of an unknown kind',
  noText: 'a message with no text',
  emptyChat: 'a chat with no text',
  machinery: 'a tool call, its result or the model’s thinking',
  injected: 'text that the app or a tool added',
  bookkeeping: 'the app’s own bookkeeping',
  otherAgent: 'a message from another agent',
  agentsFile: 'a transcript of a subagent or a plugin',
  copy: 'a second copy of something in the same file',
  notice: 'a notice from the app, such as that someone joined',
  takenBack: 'a message that was rewound, edited or regenerated',
  describes: 'a file that only describes others',
  emptyNote: 'an empty note',
} as const;

const KEY_LENGTH = 22;

/** A 132-bit digest: keys outlive forgetting, so they must not hold the text. */
export function keyOf(...parts: (string | number | null | undefined)[]): string {
  return hash('sha256', JSON.stringify(parts).normalize(), 'base64url').slice(0, KEY_LENGTH);
}

export function skip(place: string, reason: string): Skip {
  return { kind: 'skip', place, reason };
}

export function takenBack(place: string, key: string, reason: string = WHY.takenBack): Skip {
  return { ...skip(place, reason), takenBack: key };
}

/** How Claude Code and Cursor name a working folder among their own. It cannot be turned back. */
export function slugOf(folder: string): string {
  return folder.replace(/[^a-z\d]/gi, '-');
}
