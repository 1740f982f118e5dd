import type { Block } from '#shared/memory.ts';
import {
  BOOKKEEPING,
  findBlocks,
  IDENTITY,
  type Keyed,
  notesLike,
  notesOfFile,
  notesUnder,
  proposalsGoingBy,
  type StoredNote,
  untrackedDocument,
  untrackedParts,
} from '../data/index.ts';
import type { Context } from '../kernel/index.ts';
import { findProposals } from '../review/index.ts';
import { termOverlap, termsOf } from '../text/index.ts';
import { knownOf, wouldComeBack } from './ledger.ts';
import { fileKey, type Notes, type Versions } from './reading/batches.ts';
import { type FoundMemory, keyOf } from './reading/found.ts';
import { lastSegment } from './scan.ts';

/** How much of its terms a text shares with the one that it was edited from, where nothing else tells. */
const ALIKE = { note: 0.7, line: 0.5 };
/** Each new note is compared with each of these. */
const VANISHED_COMPARED = 200;

/** What can be told of the files around those that are being read. */
export interface Surroundings {
  isListed(note: StoredNote): boolean;
  isPresent(note: StoredNote): boolean;
  /** The notes that were in these folders, and are no longer. */
  vanished(): Set<{ file: string; terms: string[] }>;
}

export type Step = { memory: FoundMemory } & (
  | { is: 'forgotten' }
  /** `known.id` is null if it has been forgotten or rejected. */
  | { is: 'known'; known: Pick<Keyed, 'id' | 'seq'> }
  /** With an `identity`, it takes the place of what was proposed under that. */
  | { is: 'new'; identity: string | undefined }
);

/** What a file of notes changes. It only reads, so a preview can count by it. */
export interface NotePlan {
  steps: Step[];
  /** The documents of its earlier versions, wherever the file then was. */
  earlier: StoredNote[];
  /** Those of them that it no longer says. */
  outdated: StoredNote[];
  /** How many of those nothing takes the place of. */
  dropped: number;
}

export function surroundingsOf(ctx: Context, paths: string[], listed: Versions): Surroundings {
  const folders = paths.map((path) => path.replaceAll('\\', '/'));
  const isListed = ({ file }: { file: string }): boolean => listed.has(file);
  let vanished: ReturnType<Surroundings['vanished']> | undefined;
  return {
    isListed,
    isPresent({ file, path }) {
      if (path === null || folders.some((folder) => path.startsWith(`${folder}/`))) return listed.has(file);
      return ctx.importFiles.kindAt(path) !== null;
    },
    vanished: () =>
      (vanished ??= new Set(
        folders
          .flatMap((folder) => notesUnder(ctx, BOOKKEEPING, { folder }))
          .filter((note) => !isListed(note))
          .slice(0, VANISHED_COMPARED)
          .flatMap(({ id, file }) =>
            findBlocks(ctx, BOOKKEEPING, [id]).map(({ text }) => ({ file, terms: termsOf(text) })),
          ),
      )),
  };
}

/** What a forgotten note is known by when it comes again, edited or under another name. */
export function marksOf({ identity, pathIdentity, body, partOf }: FoundMemory): string[] {
  return partOf === undefined ? [identity, pathIdentity, body].filter((mark) => mark !== undefined) : [];
}

export function planNotes(ctx: Context, notes: Notes, around: Surroundings): NotePlan {
  const { memories, isWhole } = notes;
  const known = knownOf(ctx, memories);
  const [main] = memories;
  const isForgotten = (memory: FoundMemory): boolean =>
    marksOf(memory).some((mark) => wouldComeBack(ctx, memory.key, mark));
  const hasLostMain = main?.body !== undefined && isForgotten(main);
  const { tracked, isOldCopy, isNamesake } = findEarlier(ctx, notes, known.get(main?.key ?? ''), around);
  const earlier = tracked.length > 0 || isOldCopy || isNamesake ? tracked : untracked(ctx, notes);
  const stillSaid = new Set([...known.values()].map(({ id }) => id));
  const left = new Set(earlier.filter(({ id, status }) => status === 'active' && !stillSaid.has(id)));
  const outdated = new Set(hasLostMain ? [] : left);

  const steps = memories.map((memory): Step => {
    const stored = known.get(memory.key);
    // A text that comes back in its own file was reverted to. In an export, only its time can say so.
    const isReverted = stored?.status === 'unlisted' && (isWhole ? !isOldCopy : isNewerThan(ctx, memory, left));
    if (stored && !isReverted) {
      if (!isWhole) outdated.clear();
      return { memory, is: 'known', known: stored };
    }
    if (hasLostMain || isForgotten(memory)) return { memory, is: 'forgotten' };
    const former = formerOf(memory, [...left]);
    if (former) left.delete(former);
    if (former && former.body === memory.body && wasDeclined(ctx, former)) {
      outdated.delete(former);
      return { memory, is: 'known', known: former };
    }
    const isMain = memory.body !== undefined && memory.partOf === undefined;
    const inherited = former ?? (isMain ? earlier.find(({ isPart }) => !isPart) : undefined);
    return { memory, is: 'new', identity: inherited?.identity ?? (isNamesake ? memory.pathIdentity : memory.identity) };
  });
  return { steps, earlier, outdated: [...outdated], dropped: left.intersection(outdated).size };
}

interface Earlier {
  tracked: StoredNote[];
  /** It is an outdated copy of a note that lives on elsewhere. */
  isOldCopy?: boolean;
  /** Another note has its permalink. */
  isNamesake?: boolean;
}

function findEarlier(ctx: Context, notes: Notes, stored: Keyed | undefined, around: Surroundings): Earlier {
  const [main] = notes.memories;
  const own = notes.isWhole ? notesOfFile(ctx, BOOKKEEPING, fileKey(notes.path)) : [];
  if (own.length > 0 || !main || !notes.isWhole) return { tracked: own };

  const { identity, pathIdentity, body } = main;
  const alike = notesLike(ctx, BOOKKEEPING, { id: stored?.id, identity, body });
  const same = alike.find(({ id }) => id === stored?.id);
  if (same && around.isPresent(same)) {
    if (same.status === 'unlisted') return { tracked: [], isOldCopy: true };
    // Two files of one import are two notes, and two clones of a project may go their own ways.
    if (around.isListed(same) || body === undefined) return { tracked: [] };
  }
  const isOtherNote = (note: StoredNote): boolean =>
    pathIdentity !== undefined && around.isPresent(note) && lastSegment(note.path ?? '') !== lastSegment(notes.path);
  const named = alike.filter((note) => note.identity === identity);
  const moved =
    same ??
    named.find((note) => !isOtherNote(note)) ??
    alike.find((note) => note.status === 'active' && !around.isPresent(note)) ??
    (body === undefined || stored ? undefined : closest(main.text, [...around.vanished()], ALIKE.note));
  if (!moved) return { tracked: [], isNamesake: named.length > 0 };
  for (const note of around.vanished()) if (note.file === moved.file) around.vanished().delete(note);
  return { tracked: notesOfFile(ctx, BOOKKEEPING, moved.file) };
}

/** The earlier versions of rows from an export, and of notes that version 0.1 imported. */
function untracked(ctx: Context, { memories, path }: Notes): StoredNote[] {
  const noteOf = (block: Block, identity: string, isPart: boolean): StoredNote => {
    const { id, seq, status, speaker, text } = block;
    return { id, seq, status, speaker, text, file: fileKey(path), path, identity, body: null, isPart };
  };
  return memories.flatMap(({ identity, body }) => {
    const document = identity && untrackedDocument(ctx, BOOKKEEPING, IDENTITY + identity);
    if (!document) return [];
    const { threadId, position, speaker, createdAt } = document;
    const parts =
      body === undefined ? [] : untrackedParts(ctx, BOOKKEEPING, { threadId, position, speaker, createdAt });
    return [noteOf(document, identity, false), ...parts.map((part) => noteOf(part, part.id, true))];
  });
}

function formerOf(memory: FoundMemory, left: StoredNote[]): StoredNote | undefined {
  if (memory.body === undefined) return left.find(({ identity }) => identity === memory.identity);
  if (memory.partOf === undefined) return left.find(({ isPart }) => !isPart);
  const lines = left.filter(({ isPart }) => isPart);
  const same = lines.find(({ body }) => body === memory.body);
  if (same) return same;
  const compared = lines.map((line) => ({ line, terms: termsOf(line.text) }));
  return closest(memory.text, compared, ALIKE.line)?.line;
}

function closest<Each extends { terms: string[] }>(text: string, among: Each[], least: number): Each | undefined {
  const terms = among.length > 0 ? termsOf(text) : [];
  const scored = among.map((each) => ({ each, score: termOverlap(terms, each.terms) }));
  return scored.filter(({ score }) => score >= least).sort((a, b) => b.score - a.score)[0]?.each;
}

function isNewerThan(ctx: Context, { said }: FoundMemory, notes: Set<StoredNote>): boolean {
  const ids = [...notes].map(({ id }) => id);
  return findBlocks(ctx, BOOKKEEPING, ids).some(({ createdAt }) => createdAt < (said?.at ?? 0));
}

/** Its memory was rejected or forgotten, and a new title is no reason to ask again. */
function wasDeclined(ctx: Context, { identity, status }: StoredNote): boolean {
  const [newest] = findProposals(ctx, BOOKKEEPING, proposalsGoingBy(ctx, keyOf(identity, 0)).slice(0, 1));
  return status === 'active' && (newest === undefined || newest.state === 'rejected');
}
