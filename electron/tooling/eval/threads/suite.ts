// A trip must be split among forks that share the day of the flight, no simple question may fork, and messages must be
// routed to the conversations that they continue. A router's late reply counts as whatever the app then does.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ReverieError } from '#shared/errors.ts';
import { HOUR } from '#shared/time.ts';
import type { LanguageModel } from '../../../engine/ports/language-model.ts';
import { pastConversation } from '../../../testing/builders.ts';
import type { Rig } from '../../../testing/rig.ts';
import { inFreshStore } from '../fresh-store.ts';
import { RELAY_MODEL } from '../relay-model.ts';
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

/** The router's deadline holds, as in the product, for any brain but the relay, which no file could be written in time for. */
export async function misroutedBy(model: LanguageModel, messages: typeof MESSAGES): Promise<string[]> {
  const router: LanguageModel = {
    describe: (role) => model.describe(role),
    generate: (request, options) =>
      request.purpose === 'route'
        ? model.generate(request, isRelay(model) ? {} : options)
        : Promise.reject(new ReverieError('cancelled', 'Only the routing is measured.')),
  };
  const route = async ([text, expected]: (typeof MESSAGES)[number]): Promise<string[]> => {
    const routed = await inFreshStore({ model: router }, (rig) => routedTo(rig, text));
    return routed === expected ? [] : [`misrouted to ${routed ?? 'new'}: ${text}`];
  };
  if (isRelay(model)) return (await Promise.all(messages.map(route))).flat();
  // One at a time, so that none is late for having queued behind the others.
  const misrouted = [];
  for (const message of messages) misrouted.push(...(await route(message)));
  return misrouted;
}

const isRelay = (model: LanguageModel): boolean => model.describe('consolidation').model === RELAY_MODEL;

export function givesTripDate(broadcast: string): boolean {
  return TRIP_DATE.test(broadcast) && /fl(y|ight)|land|arriv|depart/i.test(broadcast);
}

export const threadsSuite: Suite = async (model) => {
  const misrouted = await misroutedBy(model, MESSAGES);
  const [trip, simple] = await Promise.all([
    inFreshStore({ model }, (rig) => ask(rig, TRIP, TRIP_FILES)),
    Promise.all(SIMPLE_QUESTIONS.map((text) => inFreshStore({ model }, (rig) => ask(rig, text)))),
  ]);
  const routing = 1 - misrouted.length / MESSAGES.length;
  const needless = simple.filter(({ forks }) => forks.length > 0).length;
  const dateBroadcast = trip.broadcasts.some(givesTripDate);
  return {
    passed: trip.forks.length >= 2 && dateBroadcast && needless === 0 && routing >= ROUTING_TARGET,
    ...(isRelay(model) && { unmeasured: 'whether routing meets its deadline' }),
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
