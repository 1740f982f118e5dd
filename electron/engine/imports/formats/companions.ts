import { posix } from 'node:path';
import { hasCode } from '#shared/errors.ts';
import type { Source } from '../reading/format.ts';
import { WHY } from '../reading/found.ts';
import { passagesIn } from '../reading/lines.ts';
import { oncePerFolder } from '../reading/neighbours.ts';
import { SLACK_LISTS } from './slack.ts';
import { headerOf } from './whatsapp-header.ts';
import { ATTACHMENT, isWhatsApp } from './whatsapp.ts';

const UPLOAD = 'a file that was uploaded to a chat, or sent in one';
const CHATGPT_CHATS = /^conversations(-\d+)?\.json$/i;
const CHATGPT_SIDECARS = /^(user\.json|export_manifest\.json|chat\.html)$/i;
const UPLOAD_NAME = /(^|\/)(file[-_](?=[a-z]*[A-Z\d])[A-Za-z\d]{6,}\b|user-[A-Za-z\d]{6,}\/|dalle-generations\/)/;
const UNMISTAKABLE_UPLOAD = /\/(file-[A-Za-z\d]{22,24}|file_[\da-f]{32})(-|\.)/;
const GROK_UPLOAD = /\/prod-mc-asset-server\//;
const LM_STUDIO_UPLOAD = /\/(\.lmstudio|lm-studio)\/user-files\//;
const TOOL_OUTPUT =
  /\/(tool-results|tool-outputs|agent-tools)\/|\/\.cursor\/projects\/[^/]+\/(terminals|mcps)\/|\/\.(claude|codex|gemini)\/.*\.(txt|pdf|docx)$/;
const IN_A_BUNDLE = /\.(textbundle|textpack)\/(info\.json$|assets\/)/i;

/**
 * Why a file that only came along with an export is not read, if it is one. Read as a note or a chat, another person's
 * document or a tool's output would be taken for the user's own words.
 */
export async function whyLeftOut(source: Source): Promise<string | undefined> {
  const { path, chosen, neighbours } = source;
  const [folder, name] = [posix.dirname(path), posix.basename(path)];
  if (isChatGptUpload(source) || (await isWhatsAppAttachment(source))) return UPLOAD;
  if (SLACK_LISTS.includes(name) && neighbours.has(`${folder}/channels.json`)) return WHY.describes;
  if (chosen) return undefined;
  if (name === '.project_root' || (name === 'index.html' && /\/Export[^/]*$/.test(folder))) return WHY.describes;
  if (IN_A_BUNDLE.test(path)) return name === 'info.json' ? WHY.describes : 'an attachment of a note';
  if (UNMISTAKABLE_UPLOAD.test(path) || GROK_UPLOAD.test(path) || LM_STUDIO_UPLOAD.test(path)) return UPLOAD;
  return TOOL_OUTPUT.test(path) ? 'the output of a tool' : undefined;
}

const chatGptExportIn = oncePerFolder((neighbours, folder) => {
  const names = neighbours.inFolder(folder).map(({ path }) => posix.basename(path));
  return {
    hasChats: names.some((name) => CHATGPT_CHATS.test(name)),
    isWhole: names.some((name) => CHATGPT_SIDECARS.test(name)),
  };
});

/** In a whole export, all but its own JSON is an upload. Beside a lone `conversations.json`, only what is named as one. */
function isChatGptUpload({ path, chosen, neighbours }: Source): boolean {
  for (let folder = posix.dirname(path); folder !== posix.dirname(folder); folder = posix.dirname(folder)) {
    const { hasChats, isWhole } = chatGptExportIn(neighbours, folder);
    if (!hasChats) continue;
    const within = path.slice(folder.length + 1);
    const isOwn = /^[^/]+\.(json|html)$/i.test(within) || CHATGPT_CHATS.test(posix.basename(path));
    if (UPLOAD_NAME.test(within) || (isWhole && !isOwn && !chosen)) return true;
  }
  return false;
}

/** The files that the chats in a folder name as attached, or 'all' if the folder is nothing but a chat's export. */
const attachmentsIn = oncePerFolder(async (neighbours, folder): Promise<Set<string> | 'all'> => {
  const names = new Set<string>();
  for (const file of neighbours.inFolder(folder).filter(({ path }) => /\.txt$/i.test(path))) {
    if (!isWhatsApp({ path: file.path, head: await neighbours.headAt(file.path) })) continue;
    if (/WhatsApp[^/]*$/i.test(folder) || /\.zip\/_chat\.txt$/i.test(file.path)) return 'all';
    try {
      for await (const { opening } of passagesIn(file.text(), headerOf)) {
        for (const [, ios, android] of opening?.rest.matchAll(ATTACHMENT) ?? [])
          names.add((ios ?? android ?? '').normalize());
      }
    } catch (error) {
      // The failure is reported when the chat's own turn comes.
      if (!hasCode(error, 'unreadable-file')) throw error;
    }
  }
  return names;
});

async function isWhatsAppAttachment(source: Source): Promise<boolean> {
  const attached = await attachmentsIn(source.neighbours, posix.dirname(source.path));
  return attached === 'all'
    ? !source.chosen && !isWhatsApp(source)
    : attached.has(posix.basename(source.path).normalize());
}
