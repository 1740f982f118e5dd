import { z } from 'zod';
import { preview } from '../../kernel/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { conversationOf, messageOf, type Entry } from '../reading/chat.ts';
import { anything, isObject, maybe, maybeText, type Format, type Source } from '../reading/format.ts';
import { keyOf, skip, WHY } from '../reading/found.ts';
import { textOfHtml } from '../reading/html.ts';
import { readServerMoment } from '../reading/time.ts';

const Activity = z.object({
  header: maybeText,
  products: maybe(z.array(maybeText)),
  title: maybeText.transform((title) => title?.normalize().trim() ?? ''),
  titleUrl: maybeText,
  time: anything.transform(readServerMoment),
  details: maybe(z.array(maybe(z.object({ url: maybeText })))),
  safeHtmlItem: maybe(z.array(maybe(z.object({ html: maybeText })))),
});
type Activity = z.infer<typeof Activity>;

const LABEL =
  /^(?:Prompted|Asked|Said|Live\sPrompt|Prompt\s?:|Eingegebener\sPrompt:|Has\sdicho:|送信したメッセージ:)(?:\s+|$)/;
const NO_PROMPT = /^(Created\s|Used\s|Gave\sfeedback|Selected\spreferred\sdraft)/;
const CHAT_LINK = /gemini\.google\.com\/(?:u\/\d+\/)?app\/([\w-]+)/;
const LONGEST_PAUSE_MS = 30 * 60_000;
const TITLE_CHARACTERS = 60;

/** Google Takeout's My Activity: a flat list of prompts with their replies, newest first. */
export const geminiTakeout: Format = {
  name: 'gemini-takeout',
  recognises: (record) => isObject(record) && 'title' in record && isGeminis(Activity.safeParse(record).data),
  async *read(source) {
    const chatOf = await planChats(source);
    let index = 0;
    for await (const { place, value } of source.records()) {
      const activity = Activity.safeParse(value).data;
      const chat = chatOf.get(index++);
      if (!activity || !chat) {
        yield skip(
          place,
          !activity
            ? WHY.unknown
            : isGeminis(activity)
              ? 'activity that is not a prompt'
              : 'activity in another Google product',
        );
        continue;
      }
      chat.exchanges.unshift({ at: activity.time?.at ?? Infinity, entries: await exchangeOf(activity, place) });
      // Only chats that are not yet complete are held.
      if (chat.exchanges.length < chat.size) continue;
      const entries = chat.exchanges
        .splice(0)
        .sort((a, b) => a.at - b.at || 0)
        .flatMap((exchange) => exchange.entries);
      const [title] = entries.flatMap((entry) =>
        'kind' in entry ? [] : [preview(safeToStore(entry.text), TITLE_CHARACTERS)],
      );
      yield* conversationOf({ key: chat.key, keyedByOpening: true, title }, entries);
    }
  },
};

interface Chat {
  key: string;
  size: number;
  exchanges: { at: number; entries: Entry[] }[];
}

/** The chat of each prompt, by its position in the file: the one that it links to, or else those close in time. */
async function planChats(source: Source): Promise<Map<number, Chat>> {
  const prompts: { index: number; at: number; link: string | undefined; key: string }[] = [];
  let index = 0;
  for await (const { value } of source.ahead.records()) {
    const activity = Activity.safeParse(value).data;
    if (activity && isPrompt(activity)) {
      const link = CHAT_LINK.exec(
        [activity.titleUrl, ...(activity.details ?? []).map((each) => each?.url)].join(' '),
      )?.[1];
      prompts.push({
        index,
        at: activity.time?.at ?? Infinity,
        link: link && keyOf('gemini', link),
        key: keyFor(activity, 'chat'),
      });
    }
    index++;
  }
  const [chats, chatOf] = [new Map<string, Chat>(), new Map<number, Chat>()];
  let sitting = { key: '', lastAt: -Infinity };
  for (const prompt of prompts.sort((a, b) => a.at - b.at || 0)) {
    // One with no time stays with the last sitting.
    const carriesOn = sitting.key && (prompt.at === Infinity || prompt.at - sitting.lastAt <= LONGEST_PAUSE_MS);
    if (!prompt.link) sitting = { key: carriesOn ? sitting.key : prompt.key, lastAt: prompt.at };
    const key = prompt.link ?? sitting.key;
    const chat = chats.get(key) ?? { key, size: 0, exchanges: [] };
    chat.size++;
    chats.set(key, chat);
    chatOf.set(prompt.index, chat);
  }
  return chatOf;
}

function isGeminis(activity: Activity | undefined): boolean {
  return /Gemini|Bard/i.test([activity?.header, activity?.products].join());
}

/** Labels are translated, so under an unknown one it is the reply that shows a prompt. */
function isPrompt(activity: Activity): boolean {
  return (
    isGeminis(activity) && (LABEL.test(activity.title) || (!NO_PROMPT.test(activity.title) && htmlOf(activity) !== ''))
  );
}

function htmlOf({ safeHtmlItem }: Activity): string {
  return (safeHtmlItem ?? []).flatMap((item) => (item?.html ? [`<div>${item.html}</div>`] : [])).join('');
}

function keyFor({ time, title }: Activity, part: string): string {
  return keyOf('gemini', time?.at, title, part);
}

async function exchangeOf(activity: Activity, place: string): Promise<Entry[]> {
  const turn = (role: 'user' | 'assistant', text: string): Entry =>
    messageOf(place, { key: keyFor(activity, role), role, text, said: activity.time });
  const [prompt, html] = [turn('user', activity.title.replace(LABEL, '')), htmlOf(activity)];
  return html ? [prompt, turn('assistant', await textOfHtml(html))] : [prompt];
}
