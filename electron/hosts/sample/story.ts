import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { EdgeType, KnowledgeType, NoteType } from '#shared/memory.ts';
import { PageKind } from '#shared/proposal.ts';
import { packageRoot } from '../transport/renderer-files.ts';

/** Text, in which `{{some words}}` cites the memory that holds them; or tool calls. */
const Reply = z.union([z.string(), z.array(z.object({ name: z.string(), input: z.unknown() }))]);
export type Reply = z.infer<typeof Reply>;

const Subject = z.object({
  name: z.string(),
  kind: PageKind,
  otherNames: z.array(z.string()).default([]),
  which: z.string().nullable().default(null),
});

/** Approved, unless it says to `edit` it first, to `reject` it, or to leave it `pending`. */
const Memory = z.object({
  quote: z.string(),
  text: z.string(),
  type: KnowledgeType,
  reason: z.string(),
  relation: z.string().default('new'),
  known: z.string().optional(),
  scope: z.string().default('everywhere'),
  confidence: z.number().default(0.9),
  about: z.array(Subject).default([]),
  edit: z.string().optional(),
  reject: z.string().optional(),
  pending: z.boolean().default(false),
});

const Conversation = z.object({
  daysAgo: z.number(),
  title: z.string(),
  scope: z.string().optional(),
  turns: z.array(z.object({ user: z.string(), replies: z.array(Reply), gist: z.string() })),
  memories: z.array(Memory),
});
export type Conversation = z.infer<typeof Conversation>;

const Dream = z.object({
  daysAgo: z.number(),
  pending: z.boolean().default(false),
  lessons: z.array(
    z.object({ text: z.string(), type: KnowledgeType, reason: z.string(), quotes: z.array(z.string()) }),
  ),
  edges: z.array(z.tuple([z.string(), z.string(), EdgeType, z.string()])),
});
export type Dream = z.infer<typeof Dream>;

/** Replies name what they refer to by its words, since ids and keys are only given as the story is played. */
const Story = z.object({
  conversations: z.array(Conversation),
  /** By the opening words of their task. */
  forks: z.record(z.string(), z.array(Reply)),
  core: z.array(z.object({ text: z.string(), from: z.array(z.string()) })),
  dreams: z.array(Dream),
  notes: z.array(z.object({ text: z.string(), type: NoteType, scope: z.string().optional() })),
  advice: z.array(z.object({ on: z.string(), verdict: z.string(), reason: z.string(), text: z.string().optional() })),
});
export type Story = z.infer<typeof Story>;

export function readStory(): Story {
  return Story.parse(JSON.parse(readFileSync(join(packageRoot(), 'resources', 'sample', 'story.json'), 'utf8')));
}
