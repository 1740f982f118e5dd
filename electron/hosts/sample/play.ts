import { setImmediate } from 'node:timers/promises';
import type { Client } from '#shared/api/index.ts';
import { DAY, type Instant, MINUTE, SECOND } from '#shared/time.ts';
import type { Engine } from '../../engine/index.ts';
import type { LanguageModel, Part } from '../../engine/ports/language-model.ts';
import type { Clock, Models } from '../../engine/ports/machine.ts';
import { recordedReply, type Scene } from './recording.ts';
import type { Conversation, Story } from './story.ts';
import { approveLoops, beginToday, loopConversations } from './today.ts';

const MODEL = 'the sample';
/** The last conversation ends a little before now, so that the Threads view still shows it. */
const LAST_SCENE_AGO_MS = 2 * MINUTE;

type Time = { now: Instant };

function recordedModel(scene: Scene, time: Time): LanguageModel {
  let calls = 0;
  return {
    describe: () => ({ model: MODEL, contextTokens: 200_000, usdPerMillion: { input: 0, output: 0 }, web: false }),
    async generate(request) {
      await setImmediate();
      time.now += 4 * SECOND;
      const reply = recordedReply(scene, request);
      const content: Part[] =
        typeof reply === 'string'
          ? [{ type: 'text', text: reply }]
          : reply.map((call) => ({ type: 'tool-call', id: `call_${++calls}`, ...call }));
      return {
        model: MODEL,
        content,
        stop: typeof reply === 'string' ? 'end' : 'tool-use',
        usage: { inputTokens: 0, cachedTokens: 0, outputTokens: 0, costUsd: 0 },
      };
    },
  };
}

/** As the story's user would: approving, unless the story has her edit it, reject it or leave it. */
async function decide({ call }: Client, memories: Conversation['memories'], batchId?: string): Promise<void> {
  for (const proposal of (await call('proposals.list', {})).proposals) {
    const { id, text, origin, change } = proposal;
    const memory = memories.find((planned) => planned.text === text);
    const isCore = 'draft' in change && change.draft.level === 'core';
    if (memory?.reject) await call('proposals.reject', { id, reason: memory.reject });
    else if (memory ? !memory.pending : isCore || (origin === 'dream' && proposal.batchId === batchId))
      await call('proposals.approve', { id, edit: { text: memory?.edit } });
  }
}

async function converse(user: Client, scene: Scene, conversation: Conversation): Promise<void> {
  scene.conversation = conversation;
  const { id } = await user.call('conversations.create', { title: conversation.title, scope: conversation.scope });
  for (scene.turn of conversation.turns) await user.call('chat.ask', { text: scene.turn.user, threadId: id });
  await user.call('consolidation.run', {});
  await decide(user, conversation.memories);
  await approveLoops(user);
}

/** Lives through the story on a clock of its own, with its recorded replies in place of a model. */
export async function playStory(
  story: Story,
  today: Instant,
  openEngine: (ports: { clock: Clock; models: Models }) => Engine,
): Promise<void> {
  const scene: Scene = { story };
  const time = { now: today };
  const model = recordedModel(scene, time);
  const engine = openEngine({
    clock: { now: () => time.now, sleep: () => Promise.resolve() },
    models: { embedder: () => null, languageModel: () => model },
  });
  const user = engine.client('user');
  try {
    // The wake review is kept for the end, so that its advice is on what is still waiting.
    await user.call('settings.set', { review: 'manual' });
    const happenings = [...story.conversations, ...loopConversations(today), ...story.dreams];
    for (const happening of happenings.sort((a, b) => b.daysAgo - a.daysAgo)) {
      time.now = today - happening.daysAgo * DAY - LAST_SCENE_AGO_MS;
      if ('turns' in happening) {
        await converse(user, scene, happening);
      } else {
        scene.dream = happening;
        const { id } = await user.call('dream.run', {});
        if (!happening.pending) await decide(user, [], id);
      }
    }
    for (const note of story.notes) await user.call('memory.observe', note);
    await user.call('pages.catchUp', {});
    // Just after midnight, the last scene was yesterday.
    time.now = Math.max(time.now, today);
    await beginToday(user, today);
    await user.call('settings.set', { review: 'assisted' });
    await user.call('dream.review', {});
  } finally {
    await engine.close();
  }
}
