import type { Format } from '../reading/format.ts';
import { keyOf, skip, WHY } from '../reading/found.ts';
import { NOTE_TOO_LONG, isNote, noteIn, sectionsOf, withoutEmbeddedData } from '../reading/note.ts';
import { momentAt } from '../reading/time.ts';

const INSTRUCTION_FILE =
  /\/(?:(?:\.claude\/)?CLAUDE(?:\.local)?\.md|(?:\.codex\/)?AGENTS\.md|\.claude\/rules\/.+\.md)$/i;
/** Instructions in the home folder hold everywhere. So do those of a download or an upload, whose folder says nothing. */
const NO_PROJECT = /^(\/root|([a-z]:)?\/(home|Users)\/[^/]+|)(\/(Downloads|Desktop))?$|\/upload-\w{6}$/i;

/** CLAUDE.md and its kin: each section is a convention of the project that holds the file. */
export const instructions: Format = {
  name: 'instructions',
  recognises: (record, source) => record === undefined && INSTRUCTION_FILE.test(source.path) && isNote(source),
  async *read(source) {
    const note = await noteIn(source);
    if (!note) yield skip('', NOTE_TOO_LONG);
    const folder = source.path.replace(INSTRUCTION_FILE, '');
    const project = NO_PROJECT.test(folder) ? null : folder;
    const sections = sectionsOf(note?.body ?? '');
    if (note && sections.length === 0) yield skip('', WHY.emptyNote);
    for (const { id, text } of sections) {
      yield {
        kind: 'memory',
        key: keyOf('instructions', project?.split('/').at(-1), text),
        identity: keyOf('instructions', source.path, id),
        text: withoutEmbeddedData(text),
        type: 'convention',
        project,
        said: momentAt(source.modifiedAt),
      };
    }
  },
};
