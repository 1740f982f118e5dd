import { join } from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { isoDay } from '#shared/time.ts';
import { testEngine } from '../../../testing/engine.ts';
import { docxOf, fileOf, folderOf, jsonLines, pdfOf, zipOf } from '../../../testing/import-files.ts';
import { read, timesOf } from '../../../testing/read-imports.ts';
import type { FoundMemory } from '../reading/found.ts';

const textsOf = (memories: FoundMemory[]) => memories.map(({ text }) => text);
const dayOf = ({ said }: FoundMemory) => isoDay(said?.at ?? 0, said?.utcOffsetMinutes);
/** The texts of the notes that a note's links find. */
const targetsOf = (from: string, memories: FoundMemory[]) =>
  memories
    .find(({ text }) => text.startsWith(from))
    ?.links?.flatMap((link) => textsOf(memories.filter(({ names }) => names?.includes(link))));

describe('Markdown', () => {
  test.each([
    ['title: Kiln: first firing', 'Kiln: first firing\n\nBody\n\ntags: pottery'],
    ['title: @kiln\nby: *me*', '@kiln\n\nBody\n\nby: *me*\ntags: pottery'],
    ['title: Old\ntitle: Kiln\nalso:\n\t- tab', 'Kiln\n\nBody\n\nalso: tab\ntags: pottery'],
  ])('the bad front matter %j spoils no other property', async (bad, text) => {
    const { memories } = await read(fileOf('a.md', `---\n${bad}\ncreated: 2024-09-03\ntags: [pottery]\n---\nBody`));
    expect([textsOf(memories), memories.map(dayOf)]).toEqual([[text], ['2024-09-03']]);
  });

  test('two notes with one permalink are two memories, and one alone survives a move', async () => {
    const t = testEngine();
    const note = (body: string) => `---\npermalink: plan\n---\n${body}`;
    const paths = [folderOf({ 'Oslo.md': note('Train'), 'Porto.md': note('Tram') })];
    const { id } = await t.call('imports.run', { paths });
    expect(await t.call('imports.approve', { id: id ?? '' })).toEqual({ approved: 2 });
    expect(await t.call('imports.run', { paths })).toMatchObject({ memories: 0 });
    const [here, there] = await Promise.all(['a.md', 'b/c.md'].map((name) => read(fileOf(name, note(name)))));
    expect(here.memories[0].identity).toBe(there.memories[0].identity);
  });

  test.each([
    ['2023-11-05.md', ''],
    ['2023_11_05.md', ''],
    ['20231105.md', ''],
    ['202311051230 Garlic.md', ''],
    ['Standup 2023-11-05.md', ''],
    ['2023/11/05.md', ''],
    ['05.11.2023.md', ''],
    ['November 5th, 2023.md', ''],
    ['2023-11-05.md', 'modified: 2024-01-01'],
    ['2023-11-05.md', 'created: {{date}}'],
    ['2020-01-01.md', 'Created: "[[2023-11-05]]"'],
  ])('%s with %j is of 5 November 2023', async (name, matter) => {
    expect((await read(fileOf(name, `---\n${matter}\nmood: ok\n---\nGarlic`))).memories.map(dayOf)).toEqual([
      '2023-11-05',
    ]);
  });

  test('a note whose name could be either day asks, and takes the answer', async () => {
    const file = fileOf('05-11-2023.md', 'Garlic');
    expect((await testEngine().call('imports.preview', { paths: [file] })).questions).toMatchObject([
      { option: 'dateOrder', example: '05-11-2023' },
    ]);
    expect((await read(file, { dateOrder: 'mdy' })).memories.map(dayOf)).toEqual(['2023-05-11']);
  });

  test.each([
    ['[[Budget]]', 'Paint'],
    ['[[wedding/budget|it]]', 'Marquee'],
    ['[it](../Wedding/Budget.md)', 'Marquee'],
    ['[[Sums]]', 'Near'],
    ['[it](Caf%C3%A9.md)', 'Soup'],
  ])('the link %s finds the one note that it means', async (link, body) => {
    const titled = (text: string) => `---\ntitle: Sums\n---\n${text}`;
    const folder = folderOf({
      'Boat/Log.md': link,
      'Boat/Budget.md': 'Paint',
      'Wedding/Budget.md': 'Marquee',
      'Budget.md': 'All',
      'Boat/Old/x.md': titled('Near'),
      'Wedding/y.md': titled('Far'),
      ['Café.md'.normalize('NFD')]: 'Soup',
    });
    expect(targetsOf('Log', (await read(folder)).memories)).toEqual([expect.stringContaining(body)]);
  });

  const data = 'iVBORw0KGgo4AAA'.repeat(40);
  test.each([
    `![](data:image/png;base64,${data})`,
    `<img alt="" src="data:image/jpeg;base64,${data}">`,
    `[image1]: <data:image/png;base64,${data}>`,
    `![](data:image/svg+xml;utf8,${'%3CiVBOR'.repeat(30)})`,
    data,
    data.replace(/.{75}/g, '$&\n'),
    `## Text Elements\n\n%%\n## Drawing\n\`\`\`json\n{"iVBOR": 1}\n\`\`\`\n%%`,
  ])('embedded data goes, and the words around it stay (%#)', async (embedded) => {
    const [text] = textsOf(
      (await read(fileOf('a.md', `The roof leaks.\n\n${embedded}\n\nFelt is on order.`))).memories,
    );
    expect(text).toMatch(/^a\n\nThe roof leaks\.\s+(\[image\]\s+)?Felt is on order\.$/);
  });

  test('a bundle goes by its own name and date, zipped or not, and one in the trash is counted', async () => {
    const info = (trashed: number) => ({ 'net.shinyfrog.bear': { creationDate: '2022-08-19T07:30:00Z', trashed } });
    const { memories, skips } = await read(
      folderOf({
        'Jam.textbundle/text.md': 'See [[Jars]].',
        'Jam.textbundle/info.json': info(0),
        'Jam.textbundle/assets/x.md': 'Not mine',
        'Jars.textpack': await zipOf({
          'Jars.textbundle/text.txt': 'Under the stairs.',
          'Jars.textbundle/info.json': info(0),
        }),
        'Quit.textbundle/text.markdown': 'I resign.',
        'Quit.textbundle/info.json': info(1),
      }),
    );
    expect(timesOf(memories)).toEqual(Array(2).fill('2022-08-19T07:30'));
    expect(targetsOf('Jam\n', memories)).toEqual(['Jars\n\nUnder the stairs.']);
    expect(skips.map(({ reason }) => reason)).toContain('a note that was in the trash');
  });
});

test('a Notion page is known by its id, in Markdown or HTML, and links by it', async () => {
  const [one, two] = ['a', 'b'].map((digit) => digit.repeat(32));
  const html =
    '<html><style>p{}</style><h1 class="page-title">Hive</h1><div class="page-body"><ul><li>Wax &amp; honey</li></ul></div>';
  const { memories } = await read(
    folderOf({
      [`Bees ${one}.md`]: `# Bees\n\nCreated: February 5, 2025 6:16 AM\n\n[Hive](Bees/Hive%20${two}.md)`,
      [`Bees/Hive ${two}.html`]: html,
    }),
  );
  expect(targetsOf('Bees', memories)).toEqual(['Hive\n\n- Wax & honey']);
  expect(memories.map(dayOf)).toContain('2025-02-05');
  expect(memories.map(({ identity }) => identity)).toContain(
    (await read(fileOf(`Renamed ${one}.md`, '# Renamed\n\nNew'))).memories[0].identity,
  );
});

describe('documents', () => {
  test('text, PDF and Word are each one note, with the date that they state, in a zip too', async () => {
    const zip = await zipOf({
      'a.txt': 'Plain\r\nwords',
      'b.pdf': pdfOf(['One', '', 'Three']),
      'c.docx': await docxOf('Four', 'Five'),
      '~$c.docx': 'lock',
    });
    const { memories, skips } = await read(fileOf('all.zip', zip));
    expect(textsOf(memories)).toEqual(['a\n\nPlain\nwords', 'b\n\nOne\n\nThree', 'c\n\nFour\n\nFive']);
    expect(timesOf(memories.slice(1))).toEqual(Array(2).fill('2024-09-03T10:00'));
    expect(skips).toMatchObject([{ place: 'page 2' }]);
  });

  test('a scan and a locked PDF are reported as that, and a damaged one is refused by name', async () => {
    const lock = `/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -1/O<${'11'.repeat(32)}>/U<${'22'.repeat(32)}>>>`;
    expect((await read(folderOf({ 'a.pdf': pdfOf(['', '']), 'b.pdf': pdfOf(['Secret'], lock) }))).skips).toMatchObject([
      { reason: 'a PDF with no text, such as a scan' },
      { reason: 'a PDF that is protected by a password' },
    ]);
    await expect(read(fileOf('c.pdf', '%PDF-1.4 cut'))).rejects.toThrow(/c\.pdf cannot be read/);
  });
});

describe('encodings', () => {
  test.each([
    ['gbk', '周五去买茶。'],
    ['windows-1250', 'Łucja mieszka w Łodzi.'],
    ['windows-1251', 'Ключ у Веры.'],
    ['utf-16', 'Åsa har nyckeln.'],
  ] as const)('a file in %s is never read in silence, and can be told its encoding', async (encoding, text) => {
    const file = fileOf('a.md', iconv.encode(text, encoding));
    expect(await testEngine().call('imports.run', { paths: [file] })).toMatchObject({
      encodings: [{ count: 1, places: ['a.md'] }],
    });
    expect(textsOf((await read(file, { encoding })).memories)).toEqual([`a\n\n${text}`]);
  });

  test('UTF-8 with a stray byte can be read as UTF-8, and the loss is counted', async () => {
    const line = (content: string) => jsonLines({ role: 'user', content });
    const stray = Buffer.from(line('It\x92s shut'), 'latin1');
    expect(
      (await read(fileOf('a.jsonl', Buffer.concat([Buffer.from(line('Zoë')), stray])), { encoding: 'utf-8' })).texts[0],
    ).toBe('Zoë');
    // Wherever a chunk ends, some character of this line is cut.
    const late = fileOf('a.jsonl', Buffer.concat([Buffer.from(line('€'.repeat(50)).repeat(2000)), stray]));
    expect(await testEngine().call('imports.preview', { paths: [late] })).toMatchObject({
      encodings: [],
      skipped: [{ reason: expect.stringContaining('encoding'), count: 1 }],
    });
  });

  test('the preview has the first lines, of doubtful files first, with secrets masked', async () => {
    const folder = folderOf({
      'a.md': `Key\n\n${['ghp', 'q7Zk'.repeat(9)].join('_')}`,
      'b.md': iconv.encode('Åsa', 'utf-16'),
    });
    expect((await testEngine().call('imports.preview', { paths: [folder] })).firstLines).toMatchObject([
      { encoding: 'UTF-16LE', lines: ['Åsa'] },
      { encoding: 'UTF-8', lines: ['Key', '[masked GitHub token]'] },
    ]);
    await expect(read(join(folder, 'a.md'), { encoding: 'klingon' })).rejects.toThrow('no encoding called "klingon"');
  });
});

test('a memory that expires on a day holds for the whole of that day', async () => {
  const rows = ['2099-01-31', '31/01/2099', '01/02/2099', '2099-01-31T12:00:00Z', null].map((expiration_date, id) => ({
    id,
    memory: 'Permit',
    expiration_date,
  }));
  expect((await read(fileOf('m.json', rows))).memories.map(({ expiresAt }) => expiresAt)).toEqual([
    new Date(2099, 1, 1).getTime() - 1,
    new Date(2099, 1, 1).getTime() - 1,
    Date.UTC(2099, 0, 31, 12),
    undefined,
  ]);
});
