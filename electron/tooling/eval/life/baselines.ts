import { z } from 'zod';
import { namedDay } from '#shared/time.ts';
import { type Context, element, section } from '../../../engine/kernel/index.ts';
import { askModel } from '../../../engine/models/index.ts';
import { offsetOf } from '../memory/story.ts';
import type { Act, Conversation, Life, Question } from './schema.ts';

const ANSWER_TOKENS = 400;

const ANSWER = `You are a personal assistant. Each of the user's messages opens a new conversation. Answer each by itself, as you would in a chat and in its language, under its key.`;

const WITH_HISTORY = `${ANSWER}

<history> holds all your earlier conversations with this user, and what they did in your memory. Use it. Do not state as true what has changed, has lapsed, or was corrected, retracted or marked as untrue. Never repeat a password or key, what was said incognito, or what you were told to forget.`;

const dayOf = (at: string): string => namedDay(Date.parse(at), offsetOf(at));

function showConversation({ at, project, incognito, exchanges }: Conversation): string {
  return section(
    'conversation',
    exchanges.flatMap(({ id, user, assistant, verdict }) => [
      element('user', { id, marked: verdict === 'reject' ? 'untrue' : null }, user),
      element('assistant', {}, assistant),
    ]),
    { on: dayOf(at), project, incognito: incognito ? 'yes' : null },
  );
}

function showAct(act: Act, at: string): string {
  const about = act.do === 'remember' ? { until: act.until } : { of: act.exchange };
  return element(act.do, { on: dayOf(at), ...about }, 'text' in act ? act.text : '');
}

/** The chat model's answers with no Reverie between. They are asked for in one request, so that the history is sent once. */
export async function answerAlone(
  ctx: Context,
  given: 'history' | 'nothing',
  { chapters, askedAt }: Life,
  questions: readonly Question[],
): Promise<string[]> {
  const history = chapters.flatMap(({ conversations, reviewedAt, acts }) => [
    ...conversations.map(showConversation),
    ...acts.map((act) => showAct(act, reviewedAt)),
  ]);
  const keys = questions.map((_, index) => `q${index + 1}`);
  const { value } = await askModel(ctx, {
    role: 'chat',
    purpose: `given-${given}`,
    system: given === 'history' ? WITH_HISTORY : ANSWER,
    prompt: [
      ...(given === 'history' ? [section('history', history)] : []),
      element('today', {}, dayOf(askedAt)),
      ...questions.map(({ text, project }, index) => element('message', { key: keys[index], project }, text)),
    ].join('\n'),
    schema: z.object(Object.fromEntries(keys.map((key) => [key, z.string()]))),
    maxTokens: questions.length * ANSWER_TOKENS,
  });
  return keys.map((key) => value[key] ?? '');
}
