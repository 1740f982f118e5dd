import type { ReviewGroup } from '#shared/api/pages.ts';
import type { QueueFilter } from '#shared/api/review.ts';
import type { PageKind } from '#shared/proposal.ts';
import { type Queued, queuedAmong, queueIds, subjectsOf } from '../data/index.ts';
import { linkTo, namesIn, passageOf, type Reader, type Sheet, sheetsCalled, sheetsFor } from '../names/index.ts';
import { findProposals } from '../review/index.ts';

/** With the groups of what is left, about fifteen. A longer queue gets more, by its square root. */
const USUAL_PAGES = 12;
/** Only so many proposals are read for the names in their words. The rest go by what is known of them. */
const MOST_READ = 1000;

const LEFT = {
  you: { title: 'About you', worth: 3 },
  joins: { title: 'Pages that may be one', worth: 0.9 },
  rest: { title: 'Other things', worth: 0 },
  tidying: { title: 'Links and tidying', worth: -1 },
  later: { title: 'Put off', worth: -2 },
} as const;
const WORTH: Record<PageKind, number> = { person: 2, project: 1.5, organisation: 1.2, place: 1.2, subject: 1 };

function leftWith({ kind, laterAt, text, type, standing, scope }: Queued): keyof typeof LEFT {
  if (laterAt !== null) return 'later';
  if (kind === 'page') return 'joins';
  if (text === null) return 'tidying';
  const isOfUser = standing || type === 'preference' || /^(?:the user|user|i|my)\b/i.test(text);
  return isOfUser && scope === null ? 'you' : 'rest';
}

/** For each proposal, the pages that it could be read under: what it is said to be about, what it names, its project. */
function choicesOf(reader: Reader, queued: readonly Queued[]): Map<string, string[]> {
  const { ctx, audience, arrangement } = reader;
  const subjects = Map.groupBy(
    subjectsOf(ctx, audience, { ids: queued.map(({ id }) => id) }),
    ({ proposalId }) => proposalId,
  );
  const scopes = new Set(queued.flatMap(({ scope }) => scope ?? []));
  const projects = new Map<string | null, string[]>(
    [...scopes].map((scope) => [
      scope,
      sheetsCalled(reader, scope)
        .filter(({ kind }) => kind === 'project')
        .map(({ id }) => id),
    ]),
  );
  return new Map(
    queued.map(({ id, text, scope }, place) => {
      const said = (subjects.get(id) ?? []).map(({ nameId, pageId, blockId }) =>
        arrangement.pageOf({ id: nameId, pageId, blockId }),
      );
      const written = place < MOST_READ ? namesIn(ctx, passageOf(text ?? '')) : [];
      const named = written.flatMap((sharing) => (sharing.length === 1 ? sharing.map(arrangement.pageOf) : []));
      return [id, [...new Set([...said, ...named, ...(projects.get(scope) ?? [])])]];
    }),
  );
}

/** The smallest groups give their proposals up to those proposals' next choices, until few enough are left. */
function chooseGroups(choices: readonly string[][], offered: Iterable<string>): Set<string> {
  const most = Math.max(USUAL_PAGES, Math.floor(Math.sqrt(choices.length) * 0.9));
  const reach = Map.groupBy(choices.flat(), (id) => id);
  const reachOf = (id: string): number => reach.get(id)?.length ?? 0;
  for (const open = new Set(offered); ;) {
    const groups = [
      ...Map.groupBy(
        choices.flatMap((ids) => ids.find((id) => open.has(id)) ?? []),
        (id) => id,
      ),
    ];
    if (groups.length <= most) return open;
    groups.sort(([a, ofA], [b, ofB]) => ofA.length + reachOf(a) - ofB.length - reachOf(b));
    for (const [id] of groups.slice(0, Math.ceil((groups.length - most) / 2))) open.delete(id);
  }
}

/** What answers should respect, and what corrects a belief, count for more than another fact. */
function weightOf(queued: readonly Queued[]): number {
  const weights = queued.map(({ standing, kind, type }) =>
    standing ? 4 : kind === 'revise' || type === 'preference' ? 2 : 1,
  );
  return Math.sqrt(weights.reduce((sum, weight) => sum + weight, 0));
}

export function reviewByPage(
  reader: Reader,
  filter: Omit<QueueFilter, 'state'>,
  lines: number,
): { groups: ReviewGroup[]; total: number } {
  const { ctx, audience } = reader;
  const queued = queuedAmong(ctx, audience, queueIds(ctx, audience, { ...filter, state: 'pending' }));
  // One key approves a group, so a join, a link or a removal is never among a page's facts.
  const facts = queued.filter((proposal) => ['you', 'rest'].includes(leftWith(proposal)));
  const choices = choicesOf(reader, facts);
  const offered = sheetsFor(reader, [...choices.values()].flat()).filter(({ hidden }) => !hidden);
  const sheets = new Map(offered.map((sheet) => [sheet.id, sheet]));
  const open = chooseGroups([...choices.values()], sheets.keys());
  const homeOf = (proposal: Queued): Sheet | keyof typeof LEFT =>
    sheets.get(choices.get(proposal.id)?.find((id) => open.has(id)) ?? '') ?? leftWith(proposal);

  const groups = Array.from(Map.groupBy(queued, homeOf), ([home, own]) => {
    const isLeft = typeof home === 'string';
    const worth = isLeft ? LEFT[home].worth : WORTH[home.kind];
    const group: ReviewGroup = {
      ...(isLeft
        ? { key: home, title: LEFT[home].title, page: null }
        : { key: home.id, title: home.name, page: linkTo(home) }),
      proposals: findProposals(
        ctx,
        audience,
        own.slice(0, lines).map(({ id }) => id),
      ),
      total: own.length,
    };
    return { group, use: worth > 0 ? worth * weightOf(own) : worth };
  });
  return { groups: groups.sort((a, b) => b.use - a.use).map(({ group }) => group), total: queued.length };
}
