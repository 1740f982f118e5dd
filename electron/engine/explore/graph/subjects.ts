import { dot } from '../../recall/index.ts';
import type { Keywords } from '../../text/index.ts';
import { addTie, communitiesOf, type Ties } from './communities.ts';

export interface Item {
  id: string;
  words: Keywords;
  scope: string | null;
  vector: ArrayLike<number> | null;
}

const NEAREST = 4;
const TIE = { link: 1, words: 2, meaning: 1, scope: 0.15 } as const;
/** A word in more of the items than this, such as the user's name, tells no subjects apart. */
const COMMON = { share: 0.3, least: 8 } as const;
/** Every pair is compared, so only the head of a vector is: enough to tell neighbours from strangers. */
const DIMENSIONS = 128;
const LEAST_LIKENESS = 0.35;

function holdersOf(keywords: readonly Keywords[]): Map<string, number[]> {
  const holders = new Map<string, number[]>();
  keywords.forEach((own, index) => {
    for (const stem of own.keys())
      holders
        .set(stem, holders.get(stem) ?? [])
        .get(stem)
        ?.push(index);
  });
  const most = Math.max(COMMON.least, keywords.length * COMMON.share);
  return new Map([...holders].filter(([, items]) => items.length <= most));
}

function tieToNearest(ties: Ties, index: number, likeness: Iterable<[number, number]>, strength: number): void {
  const others = [...likeness].filter(([other]) => other !== index).sort(([, one], [, other]) => other - one);
  for (const [other, alike] of others.slice(0, NEAREST)) addTie(ties, index, other, alike * strength);
}

/** By the cosine of their words, each weighed by its rarity. */
function tieByWords(ties: Ties, items: readonly Item[], keywords: readonly Keywords[]): void {
  const holders = holdersOf(keywords);
  const weight = (stem: string): number => Math.log(1 + items.length / (holders.get(stem)?.length ?? Infinity)) ** 2;
  const lengths = keywords.map((own) => Math.sqrt(own.keys().reduce((sum, stem) => sum + weight(stem), 0)));
  keywords.forEach((own, index) => {
    const scope = items[index]?.scope;
    const likeness = new Map<number, number>();
    items.forEach((item, other) => {
      if (scope && item.scope === scope) likeness.set(other, TIE.scope);
    });
    for (const stem of own.keys()) {
      const share = weight(stem) / (lengths[index] ?? 1);
      for (const other of holders.get(stem) ?? [])
        likeness.set(other, (likeness.get(other) ?? 0) + share / (lengths[other] ?? 1));
    }
    tieToNearest(ties, index, likeness, TIE.words);
  });
}

/** Less their mean, since some models put every text close to every other. */
function tieByMeaning(ties: Ties, items: readonly Item[]): void {
  const axes = new Float32Array(DIMENSIONS);
  const heads = items.flatMap(({ vector }, index) =>
    vector ? { index, head: axes.map((_, axis) => vector[axis] ?? 0) } : [],
  );
  const mean = axes.map((_, axis) => heads.reduce((sum, { head }) => sum + (head[axis] ?? 0), 0) / heads.length);
  const units = heads.map(({ index, head }) => {
    const centred = head.map((value, axis) => value - (mean[axis] ?? 0));
    const length = Math.sqrt(dot(centred, centred)) || 1;
    return { index, unit: centred.map((value) => value / length) };
  });
  for (const { index, unit } of units) {
    const likeness: [number, number][] = [];
    for (const other of units) {
      const alike = dot(unit, other.unit);
      if (alike > LEAST_LIKENESS) likeness.push([other.index, (alike - LEAST_LIKENESS) / (1 - LEAST_LIKENESS)]);
    }
    tieToNearest(ties, index, likeness, TIE.meaning);
  }
}

/** The words that many of the members have and few others do, the most telling first. */
function tellingWords(members: readonly Keywords[], holders: Map<string, number[]>): string[] {
  const uses = Map.groupBy(
    members.flatMap((own) => [...own]),
    ([stem]) => stem,
  );
  return [...uses]
    .map(([stem, used]) => ({
      word: used.map(([, word]) => word).reduce((shortest, word) => (word.length < shortest.length ? word : shortest)),
      score: ((used.length - 0.9) * used.length) / (holders.get(stem)?.length ?? Infinity),
    }))
    .sort((one, other) => other.score - one.score)
    .map(({ word }) => word);
}

function sharedScope(members: readonly Item[]): string | undefined {
  const groups = [...Map.groupBy(members, (member) => member.scope)];
  return groups.find(([, group]) => group.length > members.length / 2)?.[0] ?? undefined;
}

/** By their links, words and meaning. */
export function groupsOf(items: readonly Item[], links: readonly [string, string][]): Item[][] {
  const ties: Ties = items.map(() => new Map<number, number>());
  const indexOf = new Map(items.map((item, index) => [item.id, index]));
  const keywords = items.map((item) => item.words);
  for (const [one, other] of links.map((ends) => ends.map((id) => indexOf.get(id))))
    if (one !== undefined && other !== undefined) addTie(ties, one, other, TIE.link);
  tieByWords(ties, items, keywords);
  tieByMeaning(ties, items);

  const communities = communitiesOf(ties);
  return [...Map.groupBy(items, (_, index) => communities[index]).values()];
}

/** The name of its group, by each item's id. One that is like no other has no subject. */
export function subjectsOf(groups: readonly Item[][]): Map<string, string> {
  const holders = holdersOf(groups.flat().map((item) => item.words));
  const subjects = new Map<string, string>();
  for (const members of groups) {
    const words = tellingWords(
      members.map((member) => member.words),
      holders,
    );
    const scope = sharedScope(members);
    const parts = scope ? [scope, ...words.filter((word) => word.toLowerCase() !== scope.toLowerCase())] : words;
    const name = parts
      .slice(0, 2)
      .map((word) => word.charAt(0).toUpperCase() + word.slice(1))
      .join(' · ');
    if (members.length > 1 && name) for (const { id } of members) subjects.set(id, name);
  }
  return subjects;
}
