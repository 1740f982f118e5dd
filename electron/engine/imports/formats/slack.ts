import { posix } from 'node:path';
import { z } from 'zod';
import { conversationOf, messageOf, roleOfPerson, type Entry } from '../reading/chat.ts';
import {
  anything,
  isObject,
  maybe,
  maybeFlag,
  maybeId,
  maybeText,
  type Format,
  type Source,
} from '../reading/format.ts';
import { keyOf, skip, WHY } from '../reading/found.ts';
import { oncePerFolder } from '../reading/neighbours.ts';
import { readServerMoment } from '../reading/time.ts';

const Profile = maybe(z.object({ display_name: maybeText, real_name: maybeText }));
const User = z.object({ id: z.string(), name: maybeText, real_name: maybeText, is_bot: maybeFlag, profile: Profile });
const Channel = z.object({ id: z.string(), name: maybeText, members: maybe(z.array(z.string())) });

const Message = z.object({
  ts: z.union([z.string(), z.number().transform((ts) => ts.toFixed(6))]),
  subtype: maybeText,
  user: maybeId,
  bot_id: anything,
  user_profile: Profile,
  text: maybeText,
});
type Message = z.infer<typeof Message>;

interface Workspace {
  users: Map<string, z.infer<typeof User>>;
  channels: z.infer<typeof Channel>[];
}

const USER_LISTS = ['users.json', 'org_users.json'];
const CHANNEL_LISTS = ['channels.json', 'groups.json', 'dms.json', 'mpims.json'];
export const SLACK_LISTS = [...USER_LISTS, ...CHANNEL_LISTS];

const SPOKEN = new Set(['', 'thread_broadcast', 'me_message', 'file_share']);
const UPLOAD_NOTICE = /^<@[^<>]+> (?:uploaded|shared) a file: <[^<>]*>(?: and commented: )?/;
const ENTITIES = new Map(Object.entries({ '&lt;': '<', '&gt;': '>', '&amp;': '&' }));

/** One day of one channel. The export's lists of people and channels are in the folder above. */
export const slack: Format = {
  name: 'slack',
  recognises: (message) =>
    isObject(message) && message.type === 'message' && !('role' in message) && /^\d{9,}\.\d+$/.test(String(message.ts)),
  async *read(source) {
    const folder = posix.basename(posix.dirname(source.path)).normalize();
    const workspace = await workspaceIn(source.neighbours, posix.dirname(posix.dirname(source.path)));
    const channel = workspace.channels.find(({ id, name }) => id === folder || name?.normalize() === folder);
    const members = channel?.members?.map((id) => namesOf(id, workspace)[0]).join(', ');
    const title = channel?.name && !channel.name.startsWith('mpdm-') ? `#${channel.name}` : (members ?? folder);
    const key = keyOf('slack', channel?.id ?? folder);
    yield* conversationOf({ key, title, betweenPeople: true }, entriesOf(source, key, workspace));
  },
};

const workspaceIn = oncePerFolder(async (neighbours, folder): Promise<Workspace> => {
  const rowsOf = async (lists: string[]): Promise<unknown[]> =>
    (await Promise.all(lists.map((list) => neighbours.recordsAt(`${folder}/${list}`)))).flat();
  const users = (await rowsOf(USER_LISTS)).flatMap((row) => User.safeParse(row).data ?? []);
  const channels = (await rowsOf(CHANNEL_LISTS)).flatMap((row) => Channel.safeParse(row).data ?? []);
  return { users: new Map(users.map((user) => [user.id, user])), channels };
});

async function* entriesOf(source: Source, channelKey: string, workspace: Workspace): AsyncGenerator<Entry> {
  for await (const { place, value } of source.records()) {
    const message = Message.safeParse(value).data;
    const { user, ts, bot_id: bot, subtype } = message ?? {};
    if (bot || user === 'USLACKBOT' || subtype === 'bot_message' || workspace.users.get(user ?? '')?.is_bot)
      yield skip(place, 'a message from a bot');
    else if (!SPOKEN.has(subtype ?? '')) yield skip(place, WHY.notice);
    else if (!message || !user) yield skip(place, WHY.unknown);
    else {
      const names = namesOf(user, workspace, message.user_profile);
      const text = wordsIn((message.text ?? '').replace(UPLOAD_NOTICE, ''), workspace);
      const role = roleOfPerson(source.options, ...names);
      yield messageOf(place, {
        key: keyOf(channelKey, ts),
        externalId: ts,
        role,
        speaker: names[0],
        text,
        said: readServerMoment(ts),
      });
    }
  }
}

/** All that a person is called, the best first. */
function namesOf(id: string, { users }: Workspace, posted?: Message['user_profile']): string[] {
  const { profile, real_name: realName, name } = users.get(id) ?? {};
  const names = [
    profile?.display_name,
    profile?.real_name,
    realName,
    name,
    posted?.display_name,
    posted?.real_name,
    id,
  ];
  return names.flatMap((each) => (each?.trim() ? [each.trim()] : []));
}

function wordsIn(text: string, workspace: Workspace): string {
  const resolved = text.replace(
    /<([@#!]?)([^<>|]+)(?:\|([^<>]*))?>/g,
    (_whole, mark: string, target: string, label?: string) => {
      if (mark === '@')
        return `@${label && !workspace.users.has(target) ? label : (namesOf(target, workspace)[0] ?? target)}`;
      if (mark === '#')
        return `#${label?.trim() ? label : (workspace.channels.find(({ id }) => id === target)?.name ?? target)}`;
      if (mark === '!') return label ?? `@${target}`;
      return !label || target.endsWith(label) ? (label ?? target) : `[${label}](${target})`;
    },
  );
  return resolved.replace(/&(?:lt|gt|amp);/g, (entity) => ENTITIES.get(entity) ?? entity);
}
