import type { EdgeType } from '#shared/memory.ts';
import { BOOKKEEPING, edgesOf } from '../../data/index.ts';
import { section } from '../../kernel/index.ts';
import { askModel } from '../../models/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { type EventOf, type NewEvent, ofKind } from '../journal.ts';
import { EDGES } from '../prompts.ts';
import { stageProposal } from './bucket-write.ts';
import { entriesNamed, sending, showEntry, type StageInput, type StageWork } from './stage.ts';

/** Each edge is one more thing to review, and one between messages matters least. */
const MOST_PAIRS = { ofKnowledge: 16, withMessages: 3 } as const;

type Paired = EventOf<'paired'>;

interface Link {
  pair: Paired;
  ends: string[];
  type: EdgeType;
  why: string;
}

/** Related pairs that are not joined already, and that no finding of this dream covers. */
function openPairs(input: StageInput): Paired[] {
  const covered = ofKind(input.events, 'staged').filter(({ outcome }) => outcome !== 'unsupported');
  const open = ofKind(input.events, 'paired').filter(({ related, blockIds }) => {
    const [a = '', b] = blockIds;
    const joined = edgesOf(input.ctx, BOOKKEEPING, a).some(({ fromId, toId }) => fromId === b || toId === b);
    return (
      related &&
      !joined &&
      entriesNamed(input, blockIds).length === 2 &&
      !covered.some((staged) => blockIds.every((id) => staged.blockIds.includes(id)))
    );
  });
  const hasMessage = (pair: Paired): boolean =>
    entriesNamed(input, pair.blockIds).some(({ block }) => block.level === 'message');
  return [
    ...open.filter((pair) => !hasMessage(pair)).slice(0, MOST_PAIRS.ofKnowledge),
    ...open.filter(hasMessage).slice(0, MOST_PAIRS.withMessages),
  ];
}

async function askForLinks(input: StageInput, pairs: readonly Paired[]): Promise<Link[]> {
  const prompt = pairs.map((pair) => section('pair', entriesNamed(input, pair.blockIds).map(showEntry))).join('\n');
  const { value } = await askModel(input.ctx, { ...EDGES, prompt, maxTokens: 200 + pairs.length * 80 }, sending(input));
  return pairs.flatMap((pair) => {
    const [a, b] = entriesNamed(input, pair.blockIds).map(({ number }) => number);
    const edge = value.edges.find(({ from, to }) => (from === a && to === b) || (from === b && to === a));
    return edge
      ? [
          {
            pair,
            ends: edge.from === a ? pair.blockIds : pair.blockIds.toReversed(),
            type: edge.type,
            why: safeToStore(edge.why),
          },
        ]
      : [];
  });
}

export const edgePropose: StageWork = async (input) => {
  const { ctx, dream, withModel } = input;
  const pairs = openPairs(input);
  const links =
    withModel && pairs.length > 0
      ? await askForLinks(input, pairs)
      : pairs.map((pair): Link => ({ pair, ends: pair.blockIds, type: 'related', why: pair.why }));
  return {
    inputs: pairs.length,
    write: () =>
      links.map(({ pair, ends, type, why }): NewEvent => {
        const [fromId = '', toId = ''] = ends;
        const staged = stageProposal(
          ctx,
          {
            change: { kind: 'link', fromId, toId, type },
            origin: 'dream',
            madeBy: dream.madeBy,
            batchId: dream.id,
            reason: why,
          },
          ends,
        );
        return { kind: 'linked', ...staged, type, why, blockIds: ends, causeIds: [pair.id] };
      }),
  };
};
