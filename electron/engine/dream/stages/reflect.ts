import type { Finding } from '#shared/api/dream.ts';
import { LIMITS } from '#shared/limits.ts';
import { ANY_JOB, dreamtOrRejected } from '../../data/index.ts';
import { element, preview, section } from '../../kernel/index.ts';
import { askModel } from '../../models/index.ts';
import { draftFrom, findProposals } from '../../review/index.ts';
import { safeToStore } from '../../secrets/index.ts';
import { termOverlap, termsOf } from '../../text/index.ts';
import { type EventOf, type NewEvent, ofKind } from '../journal.ts';
import { REFLECT } from '../prompts.ts';
import { entriesNamed, sending, showEntry, type StageInput, type StageWork } from './stage.ts';

const MOST = { clusterSize: 12, clusters: 20, findings: 12, earlierFindings: 30 } as const;
const NEAR_DUPLICATE = { similarity: 0.9, wordOverlap: 0.85 } as const;

type Paired = EventOf<'paired'>;

interface Cluster {
  blockIds: string[];
  pairs: Paired[];
}

/** Joins the most alike pairs first, and never past a size, so that one loose link cannot merge everything. */
function clustersOf(pairs: readonly Paired[]): Cluster[] {
  let clusters: Cluster[] = [];
  for (const pair of pairs) {
    const touched = clusters.filter(({ blockIds }) => pair.blockIds.some((id) => blockIds.includes(id)));
    const blockIds = [...new Set([...touched.flatMap((cluster) => cluster.blockIds), ...pair.blockIds])];
    if (blockIds.length > MOST.clusterSize) continue;
    clusters = [
      ...clusters.filter((cluster) => !touched.includes(cluster)),
      { blockIds, pairs: [...touched.flatMap((cluster) => cluster.pairs), pair] },
    ];
  }
  return clusters.sort((a, b) => b.blockIds.length - a.blockIds.length).slice(0, MOST.clusters);
}

function nearDuplicates(input: StageInput, { pairs }: Cluster): Finding[] {
  const merged = new Set<string>();
  return pairs.flatMap(({ blockIds, similarity }): Finding[] => {
    const [a, b] = entriesNamed(input, blockIds).map(({ block }) => block);
    if (a?.tier !== 'ltm' || b?.tier !== 'ltm' || merged.has(a.id) || merged.has(b.id)) return [];
    if (
      similarity < NEAR_DUPLICATE.similarity &&
      termOverlap(termsOf(a.text), termsOf(b.text)) < NEAR_DUPLICATE.wordOverlap
    )
      return [];
    merged.add(a.id).add(b.id);
    const { text, type } = draftFrom(a.text.length >= b.text.length ? a : b);
    return [
      {
        kind: 'merge',
        text,
        type,
        confidence: null,
        reason: 'They say nearly the same.',
        evidence: [a, b].map(({ id }) => ({ blockId: id, quote: null })),
      },
    ];
  });
}

async function askForFindings(input: StageInput, clusters: readonly Cluster[]): Promise<Finding[]> {
  const { ctx, entries } = input;
  const earlier = findProposals(
    ctx,
    ANY_JOB,
    dreamtOrRejected(ctx, ANY_JOB, Math.min(MOST.earlierFindings, entries.size)),
  );
  const prompt = [
    section(
      'earlier-findings',
      earlier.map(({ state, text }) => element('finding', { state }, preview(text))),
    ),
    ...clusters.map(({ blockIds }) =>
      section(
        'cluster',
        entriesNamed(input, blockIds)
          .sort((a, b) => a.block.createdAt - b.block.createdAt)
          .map(showEntry),
      ),
    ),
  ];
  const { value } = await askModel(
    ctx,
    { ...REFLECT, prompt: prompt.filter(Boolean).join('\n'), maxTokens: 400 + clusters.length * 300 },
    sending(input),
  );
  const idOf = new Map(Array.from(entries.values(), ({ number, block }) => [number, block.id]));
  return value.findings
    .filter(({ text }) => text.trim() !== '' && text.length <= LIMITS.memoryChars)
    .map(({ kind, type, text, reason, confidence, evidence }) => ({
      kind,
      type,
      text: safeToStore(text.trim()),
      reason: safeToStore(reason),
      confidence: Math.min(1, Math.max(0, confidence)),
      evidence: evidence.flatMap(({ entry, quote }) => {
        const blockId = idOf.get(entry);
        return blockId === undefined ? [] : [{ blockId, quote: safeToStore(quote) }];
      }),
    }));
}

function foundEvent(finding: Finding, clusters: readonly Cluster[]): NewEvent[] {
  const cited = finding.evidence.map(({ blockId }) => blockId);
  const from = clusters.filter(({ blockIds }) => blockIds.some((id) => cited.includes(id)));
  if (from.length === 0) return [];
  // With its whole cluster, since its words may echo any of it.
  const blockIds = [...cited, ...from.flatMap((cluster) => cluster.blockIds)];
  const causes = from.flatMap(({ pairs }) => pairs).filter((pair) => pair.blockIds.some((id) => cited.includes(id)));
  return [{ kind: 'found', finding, blockIds, causeIds: causes.map(({ id }) => id) }];
}

export const reflect: StageWork = async (input) => {
  const related = ofKind(input.events, 'paired').filter((pair) => pair.related);
  const clusters = clustersOf(related);
  const findings =
    input.withModel && clusters.length > 0
      ? await askForFindings(input, clusters)
      : clusters.flatMap((cluster) => nearDuplicates(input, cluster));
  return {
    inputs: related.length,
    write: () => [
      ...clusters.map(({ blockIds, pairs }): NewEvent => ({
        kind: 'clustered',
        blockIds,
        causeIds: pairs.map(({ id }) => id),
      })),
      ...findings.slice(0, MOST.findings).flatMap((finding) => foundEvent(finding, clusters)),
    ],
  };
};
