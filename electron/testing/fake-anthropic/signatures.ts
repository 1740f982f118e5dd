import { z } from 'zod';
import { type Block, blocksOf, type Body, digest } from './wire.ts';

interface Said {
  role: string;
  block: Block;
}

function sealOf(block: Block): string | undefined {
  if (block.type === 'thinking') return block.signature;
  return block.type === 'redacted_thinking' ? block.data : undefined;
}

function history({ messages }: Body): Said[] {
  return messages.flatMap(({ role, content }) => content.map((block) => ({ role, block })));
}

// Earlier thinking is left out of the hash, because dropping the oldest of it is legal.
function hashOfPrefix({ model, system, tools }: Body, before: Said[], thinking: string): string {
  return digest([model, system, tools, before.filter(({ block }) => sealOf(block) === undefined), thinking]);
}

function hashOfLastThinking(before: Said[]): string | undefined {
  return before
    .flatMap(({ block }) => sealOf(block) ?? [])
    .at(-1)
    ?.split('.')[0];
}

/** An empty thinking block to open the reply. Its signature is `hash of the prefix.hash of the thinking before it`. */
export function think(body: Body): Block {
  const before = history(body);
  const signature = `${hashOfPrefix(body, before, '')}.${hashOfLastThinking(before) ?? 'first'}`;
  return { type: 'thinking', thinking: '', signature };
}

export function* checkThinking(body: Body): Iterable<string> {
  const said = history(body);
  for (const [index, { block }] of said.entries()) {
    const seal = sealOf(block);
    if (seal === undefined) continue;
    const [own, previous] = seal.split('.');
    const before = said.slice(0, index);
    if (own !== hashOfPrefix(body, before, block.type === 'thinking' ? block.thinking : '')) {
      yield 'Invalid `signature` in `thinking` block: it is bound to a different conversation';
    }
    if ((hashOfLastThinking(before) ?? previous) !== previous) yield 'There is a gap before a `thinking` block';
  }
}

export function encryptedContent(page: { url: string; title: string }): string {
  return digest([page.url, page.title]);
}

const searchResults = z.array(
  z.object({ url: z.string(), title: z.string(), encrypted_content: z.unknown().optional() }),
);

export function* checkSearchResults(body: Body): Iterable<string> {
  for (const block of blocksOf(body)) {
    if (block.type !== 'web_search_tool_result') continue;
    const pages = searchResults.safeParse(block.content).data ?? [];
    if (pages.some((page) => page.encrypted_content !== encryptedContent(page))) yield 'Invalid `encrypted_content`';
  }
}
