import { posix } from 'node:path';
import type { DateOrder } from '#shared/api/imports.ts';
import { conversationOf, messageOf, roleOfPerson, type Entry } from '../reading/chat.ts';
import type { Format, Source } from '../reading/format.ts';
import { keyOf, skip, WHY } from '../reading/found.ts';
import { passagesIn } from '../reading/lines.ts';
import { headerOf, momentOf, orderOf, type Header } from './whatsapp-header.ts';

const LINES_SAMPLED = 200;
/** Someone may have put a title above the export. */
const OPENING_LINES = 3;
const LONGEST_NAME = 80;
const INVISIBLE = /[\u200E\u200F\u202A-\u202E\u2066-\u2069\uFEFF]/g;
const CHAT_NAME = /^(?:WhatsApp[ -]Chat (?:with|mit|met|-)|.* WhatsApp (?:con|com|avec)) (.+?)(?: \(\d+\))?$/i;

// WhatsApp translates all of these. English, German, Spanish, French, Portuguese, Italian and Dutch are known here.
const OMITTED =
  'omitted|ausgeschlossen|weggelassen|omitid[oa]|omise?s?|absente?|ocultad[oa]|oculta|omess[oia]|weggelaten';
const PLACEHOLDER = new RegExp(
  String.raw`^(?:<[^<>]{0,40}(?:${OMITTED})>|<Без медиафайлов>|(?:image|video|audio|sticker|GIF|document|Contact card) omitted|null|` +
    String.raw`(?:This message was deleted|You deleted this message|Diese Nachricht wurde gelöscht|Du hast diese Nachricht gelöscht|Se eliminó este mensaje|Eliminaste este mensaje|Ce message a été supprimé|Vous avez supprimé ce message|Mensagem apagada|Questo messaggio è stato eliminato|Dit bericht is verwijderd|Missed (?:voice|video) call|Waiting for this message)(?: as admin| by admin.*)?\.?)$`,
  'i',
);
/** On iOS, what the app wrote follows U+200E. */
const MARKED_PLACEHOLDER = new RegExp(String.raw`\u200E[\p{L} ]{1,30} (?:${OMITTED})$|\u200E<[^<>\n]{1,60}>$`, 'imu');
/** iOS puts a document's name and length before its placeholder. */
const DOCUMENT_LABEL = /^[^\n]{1,200}\.\w{2,5}(?: • [^\n<]{1,30})? (?=\u200E(?:<|document omitted))/;
const EDITED =
  /<(?:This message was edited|Diese Nachricht wurde bearbeitet|Se editó este mensaje|Ce message a été modifié|Mensagem editada|Questo messaggio è stato modificato|Dit bericht is bewerkt)\.?>$/;
export const ATTACHMENT =
  /<[^<>:\n]{2,20}: ?([^<>\n]{1,200}\.\w{2,5})>|(?:^|: )\u200E?([^:\n]{1,200}\.\w{2,5}) \((?:file attached|Datei angehängt|archivo adjunto|fichier joint|arquivo anexado|file allegato|bestand bijgevoegd|файл добавлен)\)/gm;
const NOTICE =
  /end-to-end|Ende-zu-Ende|extremo a extremo|bout en bout|ponta a ponta|security code|disappearing messages|(voice|video) call|is a contact|(now|no longer) an admin|^(.{1,60} )?(created (this |the )?group|added|removed|left$|joined|were added|changed (the|this|their|your|to)|deleted this group|pinned a message|(un)?blocked this|hat .*(erstellt|hinzugefügt|entfernt|verlassen|geändert)|creó|añadió|salió|cambió|a créé|a ajouté|est parti|a changé|criou|adicionou|saiu|mudou)/i;

export const whatsApp: Format = {
  name: 'whatsapp',
  recognises: (record, source) => record === undefined && isWhatsApp(source),
  async *read(source) {
    const dates: Header[] = [];
    for await (const { opening } of passagesIn(source.ahead.text(), headerOf)) {
      if (opening && opening.date !== dates.at(-1)?.date) dates.push({ ...opening, rest: '' });
    }
    const order = orderOf(
      dates.map(({ fields }) => fields),
      source.options.dateOrder,
    );
    const unsure = dates.find(({ fields: [a, b] }) => a !== b);
    if (!order) yield { kind: 'ambiguous-date', place: '', example: unsure?.date ?? '' };
    const name = [source.stem, posix.basename(posix.dirname(source.path), '.zip')]
      .map((each) => CHAT_NAME.exec(each)?.[1])
      .find(Boolean);
    // A chat with no name is known by how it opens, and a later export of it by the messages that they share.
    const key = keyOf('whatsapp', name ?? source.head.trim().split(/[\r\n]/, 1)[0]);
    const title = name ?? (source.stem === '_chat' ? null : source.stem);
    yield* conversationOf({ key, keyedByOpening: true, betweenPeople: true, title }, entriesOf(source, order));
  },
};

/** A header at the start. A diary or a log has times too, so people must speak, or the name must say WhatsApp. */
export function isWhatsApp({ head, path }: Pick<Source, 'head' | 'path'>): boolean {
  const lines = head.trim().split(/[\r\n]+/, LINES_SAMPLED);
  if (/\.(md|markdown|log)$/i.test(path) || !lines.slice(0, OPENING_LINES).some(headerOf)) return false;
  const headers = lines.flatMap((line) => headerOf(line) ?? []);
  const spoken = headers.filter(({ rest }) => senderIn(rest) !== undefined).length;
  return (
    /WhatsApp[^/]*(\/[^/]+)?$|_chat\.txt$/i.test(path) ||
    (spoken > (headerOf(lines[0] ?? '') ? 0 : 1) && spoken >= headers.length / 3)
  );
}

async function* entriesOf(source: Source, order: DateOrder | undefined): AsyncGenerator<Entry> {
  const repeats = new Map<string, number>();
  let day = '';
  for await (const { place, opening, lines } of passagesIn(source.text(), headerOf)) {
    const sender = opening && senderIn(opening.rest);
    const body = opening && sender ? [opening.rest.slice(sender.length + 2), ...lines].join('\n').trim() : '';
    const said = opening && order && momentOf(opening, order);
    const text = wordsIn(body);
    if (!opening || !sender || isNotice(body)) yield skip(place, WHY.notice);
    else if (!text) yield skip(place, 'a picture, an attachment or a deleted message');
    else if (!said)
      yield skip(
        place,
        order ? 'a time that cannot be read' : 'a message whose date could be day-first or month-first',
      );
    else {
      const speaker = sender.replace(INVISIBLE, '').replace(/\s/g, ' ').replace(/^~ ?/, '').trim();
      if (opening.date !== day) repeats.clear();
      day = opening.date;
      // By the date as it is written, so that neither the zone nor the order that it is read in changes the key.
      const own = keyOf('whatsapp', ...opening.fields, opening.clock, speaker, text);
      repeats.set(own, (repeats.get(own) ?? 0) + 1);
      yield messageOf(place, {
        key: keyOf(own, repeats.get(own)),
        role: roleOfPerson(source.options, speaker),
        speaker,
        text,
        said,
      });
    }
  }
}

/** A notice has no sender, though the quoted name of a group in it can hold a colon. */
function senderIn(rest: string): string | undefined {
  const sender = rest.slice(0, Math.max(0, rest.search(/:(\s|$)/)));
  const isInQuotes = (sender.match(/["“”„«»]/g)?.length ?? 0) % 2 === 1;
  return sender === '' || sender.length > LONGEST_NAME || isInQuotes ? undefined : sender;
}

function isNotice(body: string): boolean {
  return body.startsWith('\u200E') && !body.includes('\n') && NOTICE.test(body.replace(INVISIBLE, '').slice(0, 300));
}

/** Without the placeholders, but with a caption. */
function wordsIn(body: string): string {
  const lines = body
    .replace(DOCUMENT_LABEL, '')
    .replace(MARKED_PLACEHOLDER, '')
    .replace(ATTACHMENT, '')
    .replace(INVISIBLE, '')
    .replace(EDITED, '')
    .trim()
    .split('\n');
  return lines
    .slice(PLACEHOLDER.test(lines[0]?.trim() ?? '') ? 1 : 0)
    .join('\n')
    .trim();
}
