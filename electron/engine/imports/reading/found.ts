import { hash } from 'node:crypto';
import type { Moment } from './time.ts';

export interface FoundMessage {
  /** The same in every export that holds this message, and in no other. */
  key: string;
  /** Survives an edit elsewhere in the file, where the key may not. */
  identity?: string;
  externalId: string | null;
  role: 'user' | 'assistant';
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
  /** The project's folder or name. */
  project: string | null;
  messages: FoundMessage[];
}

/** A ready-made memory, or a note. */
export interface FoundMemory {
  kind: 'memory';
  /** Changes with the text. */
  key: string;
  /** Survives an edit, where the format has such an id. */
  identity?: string;
  externalId?: string;
  text: string;
  type: 'fact' | 'preference' | 'convention';
  project?: string | null;
  /** A project known here only by an id, which another file of the import may explain. */
  projectId?: string;
  said?: Moment | null;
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
}

export type Found = FoundConversation | FoundMemory | FoundProject | Skip;

const KEY_LENGTH = 22;

/** A 132-bit digest: keys outlive forgetting, so they must not hold the text. */
export function keyOf(...parts: (string | number | null | undefined)[]): string {
  return hash('sha256', JSON.stringify(parts).normalize(), 'base64url').slice(0, KEY_LENGTH);
}

export function skip(place: string, reason: string): Skip {
  return { kind: 'skip', place, reason };
}
