import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';

const VOCABULARY = 30_000;
const TURNS_PER_CHAT = 30;
const WORDS = { user: 30, assistant: 220 };
const SYLLABLES = 'ka lo mi ne ru sa ti vo an el is or um be da fi go hu ple str'.split(' ');
/** Alone, those syllables are stop words of Italian, Spanish and others, whose stems are then indexed too. These are not. */
const ENGLISH = 'of the i to and a it you that is my for in was so with have we on this'.split(' ');

/** Writes a ChatGPT export of about `bytes`, shaped like real ones: some 60 kB a chat, nearly half of it metadata. */
export async function writeChatGptExport(file: string, bytes: number, english = false): Promise<{ messages: number }> {
  const sentence = sentenceMaker(english ? ENGLISH : []);
  let chats = 0;
  function* parts(): Generator<string> {
    for (let written = 0; written < bytes; chats++) {
      const part = (chats === 0 ? '[' : ',') + JSON.stringify(chat(chats, sentence));
      written += part.length;
      yield part;
    }
    yield ']';
  }
  await pipeline(parts, createWriteStream(file));
  return { messages: chats * TURNS_PER_CHAT };
}

function chat(number: number, sentence: (words: number) => string): object {
  const idOf = (turn: number): string =>
    `${String(number).padStart(8, '0')}-0000-4000-8000-${String(turn).padStart(12, '0')}`;
  const startedAt = 1_680_000_000 + number * 3600;
  const nodes = Array.from({ length: TURNS_PER_CHAT }, (_, turn) => {
    const role = turn % 2 === 0 ? 'user' : 'assistant';
    const parent = turn === 0 ? null : idOf(turn - 1);
    const message = {
      id: idOf(turn),
      author: { role, name: null, metadata: {} },
      create_time: startedAt + turn * 30.25,
      update_time: null,
      content: { content_type: 'text', parts: [sentence(WORDS[role])] },
      status: 'finished_successfully',
      end_turn: role === 'assistant',
      weight: 1,
      metadata: {
        finish_details: { type: 'stop', stop_tokens: [200_002] },
        is_complete: true,
        citations: [],
        content_references: [],
        message_type: null,
        model_slug: 'gpt-4o',
        default_model_slug: 'gpt-4o',
        parent_id: parent,
        request_id: idOf(turn),
        timestamp_: 'absolute',
      },
      recipient: 'all',
      channel: null,
    };
    return { id: message.id, message, parent, children: [idOf(turn + 1)] };
  });
  return {
    title: sentence(4),
    create_time: startedAt,
    mapping: Object.fromEntries(nodes.map((node) => [node.id, node])),
    current_node: idOf(TURNS_PER_CHAT - 1),
    conversation_id: idOf(TURNS_PER_CHAT),
  };
}

/** Made-up words at Zipf's frequencies, so that the text index has as much to do as with prose. */
function sentenceMaker(commonest: readonly string[]): (words: number) => string {
  const spell = (rank: number): string =>
    Array.from(rank.toString(SYLLABLES.length), (digit) => SYLLABLES[parseInt(digit, SYLLABLES.length)]).join('');
  const vocabulary = Array.from({ length: VOCABULARY }, (_, rank) => commonest[rank] ?? spell(rank));
  let state = 1;
  const random = (): number => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  return (words) => `${Array.from({ length: words }, () => vocabulary[Math.floor(VOCABULARY ** random())]).join(' ')}.`;
}
