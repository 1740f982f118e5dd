import type { MarkdownExport } from '#shared/api/chat.ts';
import { replaceCitations } from '#shared/citations.ts';
import type { Block } from '#shared/memory.ts';
import { isoDay } from '#shared/time.ts';
import { attachmentsOf, findAnswer, getThread, messagesAfter, THE_USER } from '../../data/index.ts';
import type { Context } from '../../kernel/index.ts';

const NAMES = { user: 'You', assistant: 'Assistant', system: 'Notification', document: 'Document' } as const;
const FENCE = /^( *)(`{3,}(?=[^`]*$)|~{3,})(.*)$/;
const FILE_NAME_CHARS = 60;

function asHeading(text: string): string {
  return text.replace(/\s+/g, ' ').replace(/[\\`*_[\]<>#&~$]/g, '\\$&');
}

/** A block of code that a message leaves open would swallow the messages after it. */
function withFenceClosed(text: string): string {
  let open: { indent: string; marks: string } | null = null;
  for (const line of text.split(/\r?\n/)) {
    const [, indent = '', marks, rest = ''] = FENCE.exec(line) ?? [];
    if (marks === undefined) continue;
    if (open === null) open = { indent, marks };
    else if (marks.startsWith(open.marks) && rest.trim() === '') open = null;
  }
  return open ? `${text}\n${open.indent}${open.marks}` : text;
}

/** Citations are left out: they name memories, which whoever is given the file should not get with it. */
function sectionOf(ctx: Context, { id, role, speaker, text }: Block): string[] {
  const words = (role === 'user' ? text : replaceCitations(text, () => '')).trimEnd();
  if (words === '') return [];
  const answer = findAnswer(ctx, id);
  const name = answer ? 'Reverie' : (speaker ?? NAMES[role ?? 'user']);
  const cutShort = answer && answer.ending !== 'complete' ? ['_This answer was cut short._'] : [];
  const files = attachmentsOf(ctx, [id]).map((file) => `_Attached: ${asHeading(file.name)}_`);
  return [`## ${asHeading(name)}`, ...files, withFenceClosed(words), ...cutShort];
}

/** Letters and digits of any script, which every file system takes. */
function fileNameOf(day: string, title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return `${Array.from([day, ...words].join('-'))
    .slice(0, FILE_NAME_CHARS)
    .join('')}.md`;
}

/** The whole of a conversation as it stands, without the versions that were left. */
export function asMarkdown(ctx: Context, threadId: string): MarkdownExport {
  const { id, title, createdAt } = getThread(ctx, threadId);
  const messages = messagesAfter(ctx, THE_USER, id, -1, -1);
  const days = new Set(
    [messages[0], messages.at(-1)].map((one) => isoDay(one?.createdAt ?? createdAt, one?.utcOffset)),
  );
  const [firstDay = ''] = days;
  const parts = [
    `# ${asHeading(title)}`,
    `_${[...days].join(' to ')}_`,
    ...messages.flatMap((message) => sectionOf(ctx, message)),
  ];
  return { fileName: fileNameOf(firstDay, title), markdown: `${parts.join('\n\n')}\n` };
}
