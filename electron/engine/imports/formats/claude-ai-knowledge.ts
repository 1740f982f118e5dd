import { z } from 'zod';
import { anything, maybe, maybeId, maybeText, type Format } from '../reading/format.ts';
import { keyOf, skip, WHY, type Found, type FoundMemory } from '../reading/found.ts';
import { parseNote, sectionsOf } from '../reading/note.ts';
import { readServerMoment } from '../reading/time.ts';

const Project = z.object({
  uuid: z.string(),
  name: z.string(),
  description: maybeText,
  prompt_template: maybeText,
  created_at: anything,
  docs: z.array(maybe(z.object({ uuid: maybeId, filename: maybeText, content: maybeText }))).nullish(),
});

const Memories = z.object({
  conversations_memory: maybeText,
  project_memories: maybe(z.record(z.string(), maybeText)),
  memory_files: maybe(z.array(maybe(z.object({ path: maybeText, content: maybeText, updated_at: anything })))),
});

/** The projects and memories that come with a Claude.ai export. */
export const claudeAiKnowledge: Format = {
  name: 'claude-ai',
  recognises: (record) => (projectIn(record) ?? memoriesIn(record)) !== undefined,
  async *read(source) {
    for await (const { place, value } of source.records()) {
      const [project, memories] = [projectIn(value), memoriesIn(value)];
      const found = project
        ? [...readProject(project)]
        : memories
          ? [...readMemories(memories)]
          : [skip(place, WHY.unknown)];
      yield* found;
      if (found.every(({ kind }) => kind === 'project')) yield skip(place, 'a project or a memory with no text');
    }
  },
};

function projectIn(record: unknown): z.infer<typeof Project> | undefined {
  const project = Project.safeParse(record).data;
  return project && ('docs' in project || 'prompt_template' in project) ? project : undefined;
}

function memoriesIn(record: unknown): z.infer<typeof Memories> | undefined {
  const memories = Memories.safeParse(record).data;
  return memories && Object.values(memories).some((field) => field !== undefined) ? memories : undefined;
}

function* readProject({ uuid, name, docs, ...project }: z.infer<typeof Project>): Generator<Found> {
  const within = { project: name, said: readServerMoment(project.created_at) };
  yield { kind: 'project', id: uuid, name };
  yield* memory([uuid, 'description'], project.description, within);
  yield* memory([uuid, 'instructions'], project.prompt_template, { ...within, type: 'convention' });
  for (const doc of docs ?? []) {
    if (!doc?.content?.trim()) yield skip('', WHY.emptyNote);
    else yield* memory([uuid, doc.uuid ?? doc.filename ?? ''], `${doc.filename ?? ''}\n\n${doc.content}`, within);
  }
}

function* readMemories(memories: z.infer<typeof Memories>): Generator<Found> {
  for (const { id, text } of sectionsOf(memories.conversations_memory ?? '')) yield* memory(['memory', id], text);
  for (const [projectId, content] of Object.entries(memories.project_memories ?? {})) {
    for (const { id, text } of sectionsOf(content ?? '')) yield* memory([projectId, id], text, { projectId });
  }
  for (const file of memories.memory_files ?? []) {
    const { body } = parseNote(file?.content ?? '');
    if (!body) yield skip('', WHY.emptyNote);
    yield* memory(['file', file?.path ?? body], body, { said: readServerMoment(file?.updated_at) });
  }
}

function memory(id: string[], content: string | null | undefined, more: Partial<FoundMemory> = {}): FoundMemory[] {
  const text = content?.trim();
  if (!text) return [];
  const identity = keyOf('claude-ai', ...id);
  return [{ kind: 'memory', key: keyOf(identity, text), identity, text, type: 'fact', ...more }];
}
