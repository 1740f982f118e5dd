import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import yazl from 'yazl';

export { pdfOf } from './pdf.ts';

type Content = string | Buffer | object;

/** Writes the files into a folder that lasts as long as the test. An object is written as JSON. */
export function folderOf(files: Record<string, Content>): string {
  const folder = mkdtempSync(join(tmpdir(), 'reverie-files-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), bytesOf(content));
  }
  return folder;
}

export function fileOf(name: string, content: Content): string {
  return join(folderOf({ [name]: content }), name);
}

export function jsonLines(...records: object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

export function zipOf(files: Record<string, Content>): Promise<Buffer> {
  const zip = new yazl.ZipFile();
  for (const [name, content] of Object.entries(files)) zip.addBuffer(bytesOf(content), name);
  zip.end();
  return buffer(zip.outputStream);
}

/** A ChatGPT conversation whose turns alternate, the user's first. An object overrides the fields of its message. */
export function chatGptChat(id: string, turns: (string | object)[]): object {
  const nodes = turns.map((turn, index) => ({
    parent: index === 0 ? null : `n${index - 1}`,
    message: {
      id: `n${index}`,
      author: { role: index % 2 === 0 ? 'user' : 'assistant' },
      create_time: 1_700_000_000 + index,
      ...(typeof turn === 'string' ? { content: { content_type: 'text', parts: [turn] } } : turn),
    },
  }));
  const mapping = Object.fromEntries(nodes.map((node) => [node.message.id, node]));
  return { conversation_id: id, title: `Chat ${id}`, current_node: `n${turns.length - 1}`, mapping };
}

function bytesOf(content: Content): Buffer {
  return Buffer.isBuffer(content)
    ? content
    : Buffer.from(typeof content === 'string' ? content : JSON.stringify(content));
}

export function docxOf(...paragraphs: string[]): Promise<Buffer> {
  const body = paragraphs.map((text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`).join('');
  return zipOf({
    'word/document.xml': `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>${body}</w:body></w:document>`,
    'docProps/core.xml': '<core><dcterms:created>2024-09-03T10:00:00Z</dcterms:created></core>',
  });
}
