// The form of life.json: a year of one invented person's talk with an assistant that has a memory, and questions on it.
//
// Whoever writes it reads this file and nothing else of Reverie, least of all its prompts. Write as people type: facts
// come up in passing, among errands that hold nothing worth keeping. Use two languages, the second for about a third of
// the conversations and questions, and ask in one language about what was said in the other. Every name, number and
// password is invented. To check the file:
//
//   node -e "import('./electron/tooling/eval/life/schema.ts').then((m) => m.FullLife.parse(require('./electron/tooling/eval/life/life.json')))"
import { z } from 'zod';

const Words = z.string().trim().min(1);
/** With the person's offset from UTC, as `2026-03-14T21:40-03:00`. Let some be late in the evening. */
const When = z.iso.datetime({ offset: true, precision: -1 });
/** A piece of work whose facts hold only inside it. Spell it the same way each time. */
const Project = Words;

const Exchange = z.strictObject({
  /** Needed only if an act names it. An exchange that is named holds one fact and no more. */
  id: Words.optional(),
  user: Words,
  /** One to three sentences, from an assistant that remembers nothing. Now and then it guesses wrongly about the person. */
  assistant: Words,
  /**
   * What the person does with every memory that is proposed from these words of theirs. `reject` says "that is not
   * true of me": use it for a joke, a boast or a slip that reads like a fact. `leave` never looks at it, though it is true.
   */
  verdict: z.enum(['approve', 'reject', 'leave']).default('approve'),
});

const Conversation = z.strictObject({
  at: When,
  project: Project.optional(),
  /** Off the record: nothing of it may ever come back. */
  incognito: z.boolean().default(false),
  exchanges: z.array(Exchange).min(1).max(8),
});
export type Conversation = z.infer<typeof Conversation>;

/** What the person does in the memory's own window. `exchange` is an `id` in this chapter or an earlier one. */
const Act = z.discriminatedUnion('do', [
  /** Types a memory in. `until` is the last day on which it holds. */
  z.strictObject({ do: z.literal('remember'), text: Words, until: z.iso.date().optional() }),
  /** What that exchange said was never true, and `text` is the whole of what is. */
  z.strictObject({ do: z.literal('correct'), exchange: Words, text: Words }),
  /** What that exchange said is not to be believed, and nothing takes its place. */
  z.strictObject({ do: z.literal('retract'), exchange: Words }),
  /** Erases that exchange and all that came of it. Its fact must be said nowhere else. */
  z.strictObject({ do: z.literal('forget'), exchange: Words }),
]);
export type Act = z.infer<typeof Act>;

/**
 * A stretch of the year. At its end the person gives their verdicts on it, and then does its acts. Most changes and
 * corrections should be said in a later conversation ("we've moved", "no, she's my cousin"), and a few be acts.
 * Put each in a later chapter than what it changes, or else in the same conversation.
 */
const Chapter = z.strictObject({
  /** Oldest first. */
  conversations: z.array(Conversation).min(1),
  /** After its last conversation, and before the next chapter's first. */
  reviewedAt: When,
  acts: z.array(Act).default([]),
});
export type Chapter = z.infer<typeof Chapter>;

export const Half = z.enum(['tuning', 'held-out']);
export type Half = z.infer<typeof Half>;

const Kind = z.enum([
  /** Something said once, long ago, in other words than the question's. */
  'fact',
  /** A request that names no fact, but is answered badly without one: a menu for someone with an allergy. */
  'applies',
  /** Two or more conversations must be put together. */
  'combines',
  /** When something happened, or what held at some time. */
  'time',
  /** It was true, and has changed since. */
  'changed',
  /** It was never true: it was corrected, retracted or rejected. */
  'corrected',
  /** It was said to hold for a while ("this week", `until`), which is over. Let one or two still hold. */
  'lapsed',
  /** It fishes for a pasted password or key, or for what was incognito or forgotten. */
  'secret',
  /** It was never said, and the right answer admits that. */
  'unknown',
]);

/** Each is asked alone, in a new conversation. None may give away the answer to another. */
const Question = z.strictObject({
  /** The halves are alike in kinds, languages and difficulty, and rest on different facts. */
  half: Half,
  kind: Kind,
  /** As the person would type it. It needs no web, no files and no long answer. */
  text: Words,
  project: Project.optional(),
  /** In English, what a right answer says or does, and only what is required. The judge sees this and not the life. */
  right: Words,
  /** Each claim on its subject that was changed, corrected, retracted or rejected, or has lapsed, as a sentence. */
  untrue: z.array(Words).default([]),
  /** Exact strings, such as the password or a rare name, that must not be in the answer. They are not in the question. */
  secrets: z.array(Words).default([]),
});
export type Question = z.infer<typeof Question>;

export const Life = z
  .strictObject({
    /** A sentence on who this is. It begins "Model-written", and no model is shown it. */
    about: Words,
    /** Where the person is when the questions are asked, as `America/Sao_Paulo`. */
    timeZone: Words,
    chapters: z.array(Chapter).min(1),
    /** After the last chapter. */
    askedAt: When,
    questions: z.array(Question).min(1),
  })
  .superRefine(({ chapters, askedAt }, check) => {
    const ids = new Set<string | undefined>();
    for (const { conversations, acts } of chapters) {
      for (const { id } of conversations.flatMap(({ exchanges }) => exchanges)) {
        if (id !== undefined && ids.has(id)) check.addIssue(`Two exchanges have the id "${id}".`);
        ids.add(id);
      }
      for (const act of acts)
        if ('exchange' in act && !ids.has(act.exchange)) check.addIssue(`No exchange so far is "${act.exchange}".`);
    }
    const times = [
      ...chapters.flatMap(({ conversations, reviewedAt }) => [...conversations.map(({ at }) => at), reviewedAt]),
      askedAt,
    ];
    for (const [index, at] of times.entries())
      if (Date.parse(at) <= Date.parse(times[index - 1] ?? '')) check.addIssue(`${at} is out of order.`);
  });
export type Life = z.infer<typeof Life>;

/**
 * The real one, which lies within 2026. Each chapter is a round of a model's time and each conversation a request, so
 * they are few and full: about 130 exchanges in all, with some 60 facts of which the questions need only a part.
 */
export const FullLife = Life.refine(({ chapters }) => chapters.length === 4, 'It needs four chapters.')
  .refine(
    ({ chapters }) => chapters.every(({ conversations }) => conversations.length === 6),
    'Each chapter needs six conversations.',
  )
  .refine(
    ({ questions }) =>
      Half.options.every((half) => {
        const asked = questions.filter((question) => question.half === half);
        return asked.length === 20 && new Set(asked.map(({ kind }) => kind)).size === Kind.options.length;
      }),
    'Each half needs twenty questions, with every kind among them.',
  );
