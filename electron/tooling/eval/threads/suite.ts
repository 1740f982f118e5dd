import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR } from '#shared/time.ts';
import type { LanguageModel } from '../../../engine/ports/language-model.ts';
import { pastConversation } from '../../../testing/builders.ts';
import type { Rig } from '../../../testing/rig.ts';
import { inFreshStore } from '../fresh-store.ts';
import type { Suite } from '../suite.ts';
import { CONVERSATIONS, MESSAGES, SIMPLE_QUESTIONS, TRIP, TRIP_DATE, TRIP_FILES } from './cases.ts';

const ROUTING_TARGET = 0.9;

interface Outcome {
  forks: string[];
  broadcasts: string[];
  answer: string;
}

async function ask(rig: Rig, text: string, files: Record<string, string> = {}): Promise<Outcome> {
  const folder = join(rig.home, 'attached');
  mkdirSync(folder);
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  const { id } = await rig.call('conversations.create', { folder: Object.keys(files).length > 0 ? folder : null });
  const { answer } = await rig.call('chat.ask', { text, threadId: id });
  const { threads, broadcasts } = await rig.call('threads.overview', {});
  return {
    answer,
    forks: threads.filter(({ kind }) => kind === 'fork').map(({ title }) => title),
    broadcasts: broadcasts.map((sent) => sent.text),
  };
}

async function routedTo(rig: Rig, text: string): Promise<string | null> {
  const names = new Map<string, string>();
  for (const [name, turns] of Object.entries(CONVERSATIONS)) {
    names.set(pastConversation(rig.ctx, turns, { title: turns[0] }).thread.id, name);
    rig.skip(names.size < Object.keys(CONVERSATIONS).length ? HOUR : 0);
  }
  const { threadId } = await rig.call('chat.send', { text });
  await rig.call('chat.stop', { threadId });
  return names.get(threadId) ?? null;
}

export const threadsSuite: Suite = async (model) => {
  // Routing gives up after seconds, which a model that answers through files cannot meet.
  const patient: LanguageModel = {
    describe: (role) => model.describe(role),
    generate: (request) => model.generate(request),
  };
  const [trip, simple, routed] = await Promise.all([
    inFreshStore({ model }, (rig) => ask(rig, TRIP, TRIP_FILES)),
    Promise.all(SIMPLE_QUESTIONS.map((text) => inFreshStore({ model }, (rig) => ask(rig, text)))),
    Promise.all(MESSAGES.map(([text]) => inFreshStore({ model: patient }, (rig) => routedTo(rig, text)))),
  ]);
  const misrouted = MESSAGES.flatMap(([text, expected], index) =>
    routed[index] === expected ? [] : [`misrouted to ${routed[index] ?? 'new'}: ${text}`],
  );
  const routing = 1 - misrouted.length / MESSAGES.length;
  const needless = simple.filter(({ forks }) => forks.length > 0).length;
  const dateBroadcast = trip.broadcasts.some(
    (text) => TRIP_DATE.test(text) && /fl(y|ight)|land|arriv|depart/i.test(text),
  );
  return {
    passed: trip.forks.length >= 2 && dateBroadcast && needless === 0 && routing >= ROUTING_TARGET,
    figures: {
      'forks for the trip': trip.forks.length,
      'date broadcast': dateBroadcast ? 'yes' : 'no',
      'simple questions that forked': `${needless} of ${simple.length}`,
      'routed right': `${MESSAGES.length - misrouted.length} of ${MESSAGES.length}`,
    },
    details: [
      `forks: ${trip.forks.join(', ')}`,
      ...trip.broadcasts.map((text) => `broadcast: ${text}`),
      trip.answer,
      ...misrouted,
    ],
  };
};
