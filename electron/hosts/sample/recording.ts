import { citationMark } from '#shared/citations.ts';
import type { ModelRequest } from '../../engine/ports/language-model.ts';
import type { Conversation, Dream, Reply, Story } from './story.ts';
import { type LoopConversation, recordedBrief } from './today.ts';

/** Where the story has got to. */
export interface Scene {
  story: Story;
  turn?: Conversation['turns'][number];
  conversation?: Conversation & Partial<LoopConversation>;
  dream?: Dream;
}

function textOf({ system, messages }: ModelRequest): string {
  return [system, ...messages.flatMap(({ content }) => content.map((part) => ('text' in part ? part.text : '')))].join(
    '\n',
  );
}

/** The elements of a prompt, each with its first attribute, which is the key that a reply names it by. */
function elementsOf(prompt: string, tag: string): { key: string; text: string }[] {
  return Array.from(
    prompt.matchAll(new RegExp(`<(${tag}) \\w+="(\\w+)"[^>]*>(.*?)</\\1>`, 'gs')),
    ([, , key = '', text = '']) => ({ key, text }),
  );
}

function keyOf(prompt: string, tag: string, words: string): string | undefined {
  return elementsOf(prompt, tag).find(({ text }) => text.includes(words))?.key;
}

function chat(replies: readonly Reply[] | undefined, request: ModelRequest): Reply {
  const step = request.messages.filter(({ content }) => content.some((part) => part.type === 'tool-call')).length;
  const reply = replies?.[step] ?? '';
  if (typeof reply !== 'string') return reply;
  const given = elementsOf(textOf(request), 'memory');
  return reply.replace(/ \{\{(.+?)\}\}/g, (_, words: string) => {
    const holders = given.filter(({ text }) => text.includes(words));
    const cited = holders.find(({ key }) => key.startsWith('ltm')) ?? holders[0];
    return cited ? ` ${citationMark(cited.key)}` : '';
  });
}

/** Parts nest, and each gets the gists of the turns inside it. */
function merge({ conversation }: Scene, prompt: string): object {
  const open: RegExpExecArray[] = [];
  const summaries: Record<string, string> = {};
  for (const tag of prompt.matchAll(/<part key="(\w+)"|<\/part>/g)) {
    const start = tag[1] === undefined ? open.pop() : void open.push(tag);
    if (!start?.[1]) continue;
    const inside = prompt.slice(start.index, tag.index);
    const turns = conversation?.turns.filter(({ user, gist }) => inside.includes(user) || inside.includes(gist)) ?? [];
    summaries[start[1]] = (turns.length > 0 ? turns : (conversation?.turns ?? [])).map(({ gist }) => gist).join(' ');
  }
  return summaries;
}

function extract({ conversation }: Scene, prompt: string): object {
  const memories = conversation?.memories.map((memory) => ({
    ...memory,
    message: keyOf(prompt, 'message', memory.quote) ?? '',
    known: (memory.known && keyOf(prompt, 'memory', memory.known)) ?? null,
    about: memory.about.map((subject) => ({ ...subject, page: keyOf(prompt, 'page', subject.name) ?? null })),
    mayConflict: false,
    validFrom: null,
    validUntil: null,
  }));
  return { memories, takenBack: [], ...conversation?.loopsFound?.((tag, words) => keyOf(prompt, tag, words)) };
}

function distil({ story }: Scene, prompt: string): object {
  const knowledge = prompt.slice(prompt.lastIndexOf('<knowledge'));
  const statements = story.core
    .filter(({ text }) => !prompt.includes(text))
    .map(({ text, from }) => ({
      text,
      type: 'fact',
      from: from.map((words) => keyOf(knowledge, 'memory', words)),
      replaces: [],
    }));
  return { statements: statements.filter(({ from }) => from.every(Boolean)) };
}

/** One reply serves all three of a dream's calls: each reads its own field. */
function dream(
  { dream: { lessons, edges } = { lessons: [], edges: [], daysAgo: 0, pending: false } }: Scene,
  prompt: string,
): object {
  const entry = (words: string): number => Number(keyOf(prompt, 'entry', words) ?? 0);
  const chains = lessons.flatMap(({ quotes }) =>
    quotes.slice(1).map((quote, index) => ({
      a: entry(quotes[index] ?? ''),
      b: entry(quote),
      why: 'The same thing happened again.',
    })),
  );
  return {
    related: [...chains, ...edges.map(([a, b, , why]) => ({ a: entry(a), b: entry(b), why }))],
    findings: lessons.map(({ quotes, ...lesson }) => ({
      ...lesson,
      kind: 'lesson',
      confidence: 0.8,
      evidence: quotes.map((quote) => ({ entry: entry(quote), quote })),
    })),
    edges: edges.map(([from, to, type, why]) => ({ from: entry(from), to: entry(to), type, why })),
  };
}

function review({ story }: Scene, prompt: string): Reply {
  const calls = story.advice.flatMap(({ on, ...verdict }) => {
    const [id, edgeId] = [keyOf(prompt, 'proposal', on), keyOf(prompt, 'edge', on)];
    return (id ?? edgeId)
      ? [
          {
            name: id ? 'dream_bucket_verdict' : 'wake_edge_triage',
            input: { ...verdict, mayConflict: false, id: id ?? edgeId },
          },
        ]
      : [];
  });
  return /Kept as advice|Left for/.test(prompt) || calls.length === 0 ? 'The rest is for you to judge.' : calls;
}

/** The story's recorded reply to a request of the real pipeline. */
export function recordedReply(scene: Scene, request: ModelRequest): Reply {
  const prompt = textOf(request);
  if (request.purpose === 'chat') return chat(scene.turn?.replies, request);
  if (request.purpose === 'fork')
    return chat(Object.entries(scene.story.forks).find(([task]) => prompt.includes(`Task: ${task}`))?.[1], request);
  if (request.purpose === 'wake-review') return review(scene, prompt);
  if (request.purpose === 'brief') return JSON.stringify(recordedBrief((tag, words) => keyOf(prompt, tag, words)));
  const structured = { merge, extract, distil }[request.purpose] ?? dream;
  return JSON.stringify(structured(scene, prompt));
}
