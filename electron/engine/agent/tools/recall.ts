import { z } from 'zod';
import { ReverieError } from '#shared/errors.ts';
import { LIMITS } from '#shared/limits.ts';
import { type Block, Id, Level } from '#shared/memory.ts';
import { getBlock, messagesAfter, messagesBefore, sourceBlocksOf, type Stretch } from '../../data/index.ts';
import { clipToTokens, fitting } from '../../kernel/index.ts';
import { conversationLines, entryFor, listBlocks, recallContext, textOf } from '../../recall/index.ts';
import { fold } from '../../text/index.ts';
import { Day, dayEdge } from './days.ts';
import { defineTool, type ToolCall } from './tool.ts';

const MOST_SOURCES = 12;
/** How many turns are read on each side of a message. */
const TURNS = { inspected: 2, around: 6 } as const;
const LIST = { items: 60, chars: 240 } as const;
const TAG_TOKENS = 25;

const Words = z.string().trim().max(LIMITS.nameChars);

const Search = z.object({
  cue: z
    .string()
    .trim()
    .max(LIMITS.cueChars)
    .optional()
    .describe('A question, or the words that the answer would hold'),
  from: Day.optional().describe('First day, as 2026-05-15'),
  to: Day.optional().describe('Last day'),
  speaker: Words.optional().describe('"user", "assistant" or a name'),
  level: Level.optional().describe('episode: summaries. knowledge, core: memories'),
  project: Words.optional(),
  around: z.string().trim().max(200).optional().describe("A hit's id: reads the conversation around it instead"),
});
type Search = z.infer<typeof Search>;

function stretchOf({ from, to, project }: Search): Stretch {
  const stretch = {
    from: dayEdge(from, 'start') ?? -Infinity,
    until: (dayEdge(to, 'end') ?? Infinity) + 1,
    project: project === '' ? null : (project ?? null),
  };
  if (stretch.until <= stretch.from) throw new ReverieError('invalid-input', '"to" is before "from".');
  return stretch;
}

function isWanted(block: Block, { from, until, project }: Stretch, speaker: string | undefined): boolean {
  const isSpeaker = !speaker || block.role === fold(speaker) || fold(block.speaker ?? '').includes(fold(speaker));
  const inProject = project === null || fold(block.scope ?? '') === fold(project);
  return isSpeaker && inProject && from <= block.createdAt && block.createdAt < until;
}

async function search({ ctx, audience, turn, tokens, signal }: ToolCall, input: Search, cue: string): Promise<string> {
  const stretch = stretchOf(input);
  const isNarrowed = [input.from, input.to, input.speaker, input.project, input.level].some(Boolean);
  const found = await recallContext(ctx, {
    cue,
    audience,
    budget: Math.min(tokens, ctx.settings.get().contextTokens),
    levels: input.level ? [input.level] : Level.options,
    only: isNarrowed ? (block) => isWanted(block, stretch, input.speaker) : undefined,
    exclude: ({ id }) => turn.askedIds.includes(id),
    signal,
  });
  turn.givenIds.push(...found.hits.map((hit) => hit.id));
  return found.text || 'Nothing relevant was found.';
}

/** Conversations, unless a level or a speaker is asked for. */
function list({ ctx, audience, thread, turn, tokens }: ToolCall, input: Search): string {
  const { speaker = '', level = speaker ? 'message' : undefined } = input;
  const query = { ...stretchOf(input), limit: LIST.items + 1, chars: LIST.chars };
  const items = level
    ? listBlocks(ctx, audience, { ...query, level, speaker: speaker || null })
    : conversationLines(ctx, audience, { ...query, besides: thread.id, ownOnly: false, importedSince: -Infinity });
  const shown = fitting(items.slice(0, LIST.items), tokens - TAG_TOKENS, ({ line }) => line);
  turn.givenIds.push(...shown.flatMap(({ ids }) => ids));
  const more = shown.length < items.length ? ['There is more, from earlier. Narrow the days, or give a cue.'] : [];
  return [...shown.map(({ line }) => line), ...more].join('\n') || 'Nothing was found.';
}

function turnsAround({ ctx, audience }: ToolCall, { threadId, position }: Block, turns: number): Block[] {
  if (threadId === null || position === null) return [];
  return [
    ...messagesBefore(ctx, audience, threadId, turns, position),
    ...messagesAfter(ctx, audience, threadId, turns + 1, position - 1),
  ];
}

/** The one that was asked for has half of the room. */
function read({ ctx, audience, turn, tokens }: ToolCall, blocks: readonly Block[], id: string): string {
  turn.givenIds.push(...blocks.map((block) => block.id));
  const room = (block: Block): number => tokens / 2 / (block.id === id ? 1 : blocks.length);
  return blocks
    .map((block) => entryFor(ctx, audience, block, clipToTokens(textOf(block), room(block))).line)
    .join('\n');
}

/** For a memory, it is the conversation in which that was said. */
function readAround(call: ToolCall, id: string): string {
  const { ctx, audience } = call;
  const hit = getBlock(ctx, audience, id);
  const said = [hit, ...sourceBlocksOf(ctx, audience, id)].find(({ position }) => position !== null);
  if (!said) return `${id} did not come from a conversation that can be read here.`;
  return read(call, turnsAround(call, said, TURNS.around), said.id);
}

export const recallTool = defineTool({
  name: 'recall',
  description:
    'Search past conversations and memories. With no cue it lists conversations, or else the level or speaker that you name, newest first.',
  input: Search,
  detail: ({ cue, around, from, to, speaker, level, project }) =>
    [
      cue,
      around && `around ${around}`,
      from && `from ${from}`,
      to && `to ${to}`,
      speaker && `by ${speaker}`,
      level,
      project && `in ${project}`,
    ]
      .filter(Boolean)
      .join(', ') || 'recent conversations',
  run(call, input) {
    if (input.around) return readAround(call, input.around);
    return input.cue ? search(call, input, input.cue) : list(call, input);
  },
});

export const inspectTool = defineTool({
  name: 'inspect',
  description: 'Read one memory, message or summary in full, with what it came from.',
  input: z.object({ id: Id }),
  detail: ({ id }) => id,
  run(call, { id }) {
    const block = getBlock(call.ctx, call.audience, id);
    const blocks =
      block.level === 'message'
        ? turnsAround(call, block, TURNS.inspected)
        : [block, ...sourceBlocksOf(call.ctx, call.audience, id).slice(0, MOST_SOURCES)];
    return read(call, blocks, id);
  },
});
