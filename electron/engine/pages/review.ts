import type { ReviewGroup } from '#shared/api/pages.ts';
import type { QueueFilter } from '#shared/api/review.ts';
import type { PageKind } from '#shared/proposal.ts';
import { linksAmong, type Queued, queuedAmong, queueIds, subjectsOf } from '../data/index.ts';
import { linkTo, namesIn, passageOf, type Reader, sheetsCalled, sheetsFor } from '../names/index.ts';
import { findProposals } from '../review/index.ts';

/** With the groups of what is left, about fifteen. A longer queue gets more, by its square root. */
const USUAL_PAGES = 12;
/** Only so many proposals are read for the names in their words. The rest go by what is known of them. */
const MOST_READ = 1000;
/** What is left of one imported file is a group if it is this much. */
const WORTH_A_GROUP = 10;

/** A group, and how much its proposals matter beside those of others. One of no worth keeps its place at the end. */
type Home = Pick<ReviewGroup, 'key' | 'title' | 'page'> & { worth: number };

const fixed = (key: string, title: string, worth: number): Home => ({ key, title, page: null, worth });
const YOU = fixed('you', 'About you', 3);
const LOOPS = fixed('loops', 'Open loops', 2.5);
const JOINS = fixed('joins', 'Pages that may be one', 0.9);
const REST = fixed('rest', 'Other things', -1);
const TIDYING = fixed('tidying', 'Links and tidying', -2);
const LATER = fixed('later', 'Put off', -3);
const WORTH: Record<PageKind, number> = { person: 2, project: 1.5, organisation: 1.2, place: 1.2, subject: 1 };

/** One key approves a group, so a loop, a join, a link or a removal is never among a page's facts. */
function keptApart({ kind, laterAt, text }: Queued): Home | null {
  if (laterAt !== null) return LATER;
  if (kind === 'loop' || kind === 'close-loop') return LOOPS;
  return kind === 'page' ? JOINS : text === null ? TIDYING : null;
}

function isOfUser({ text, type, standing, scope }: Queued): boolean {
  return scope === null && (standing || type === 'preference' || /^(?:the user|user|i|my)\b/i.test(text ?? ''));
}

function projectPages(reader: Reader, queued: readonly Queued[]): Map<string | null, string[]> {
  const pagesOf = (scope: string): string[] =>
    sheetsCalled(reader, scope).flatMap(({ id, kind }) => (kind === 'project' ? id : []));
  return new Map([...new Set(queued.flatMap(({ scope }) => scope ?? []))].map((scope) => [scope, pagesOf(scope)]));
}

/** The pages that each proposal could be read under, best first: its subjects, the names in it, its links, its project. */
function choicesOf(reader: Reader, queued: readonly Queued[]): Map<string, string[]> {
  const { ctx, audience, arrangement } = reader;
  const ids = queued.map(({ id }) => id);
  const subjects = Map.groupBy(subjectsOf(ctx, audience, { ids }), ({ proposalId }) => proposalId);
  const about = (id: string): string[] =>
    (subjects.get(id) ?? []).map(({ nameId, pageId, blockId }) => arrangement.pageOf({ id: nameId, pageId, blockId }));
  const links = Map.groupBy(
    linksAmong(ctx, ids).flatMap((link) => [link, { fromId: link.toId, toId: link.fromId }]),
    ({ fromId }) => fromId,
  );
  const projects = projectPages(reader, queued);
  return new Map(
    queued.map(({ id, text, scope }, place) => {
      const written = place < MOST_READ ? namesIn(ctx, passageOf(text ?? '')) : [];
      const named = written.flatMap((sharing) => (sharing.length === 1 ? sharing.map(arrangement.pageOf) : []));
      const linked = (links.get(id) ?? []).flatMap(({ toId }) => about(toId));
      return [id, [...new Set([...about(id), ...named, ...linked, ...(projects.get(scope) ?? [])])]];
    }),
  );
}

/** The smallest groups give their proposals up to those proposals' next choices, until few enough are left. */
function chooseGroups(choices: readonly string[][], offered: Iterable<string>): Set<string> {
  const most = Math.max(USUAL_PAGES, Math.floor(Math.sqrt(choices.length) * 0.9));
  const reach = Map.groupBy(choices.flat(), (id) => id);
  const reachOf = (id: string): number => reach.get(id)?.length ?? 0;
  for (const open = new Set(offered); ;) {
    const chosen = choices.flatMap((ids) => ids.find((id) => open.has(id)) ?? []);
    const groups = [...Map.groupBy(chosen, (id) => id)];
    if (groups.length <= most) return open;
    groups.sort(([a, ofA], [b, ofB]) => ofA.length + reachOf(a) - ofB.length - reachOf(b));
    for (const [id] of groups.slice(0, Math.ceil((groups.length - most) / 2))) open.delete(id);
  }
}

/** By the ids of the proposals. One that is not here goes with the other things. */
function homesOf(reader: Reader, facts: readonly Queued[]): Map<string, Home> {
  const choices = choicesOf(reader, facts);
  const pages = new Map(
    sheetsFor(reader, [...choices.values()].flat())
      .filter(({ hidden }) => !hidden)
      .map((sheet) => [sheet.id, { key: sheet.id, title: sheet.name, page: linkTo(sheet), worth: WORTH[sheet.kind] }]),
  );
  const open = chooseGroups([...choices.values()], pages.keys());
  const homes = new Map<string, Home>();
  for (const fact of facts) {
    const home = pages.get(choices.get(fact.id)?.find((id) => open.has(id)) ?? '') ?? (isOfUser(fact) ? YOU : null);
    if (home) homes.set(fact.id, home);
  }
  const left = facts.filter(({ id }) => !homes.has(id));
  for (const [file, own] of Map.groupBy(left, ({ file }) => file)) {
    if (file === null || own.length < WORTH_A_GROUP) continue;
    const home = fixed(`file:${file}`, `More from ${file}`, 0);
    for (const { id } of own) homes.set(id, home);
  }
  return homes;
}

/** What answers should respect, and what corrects a belief, count for more than another fact. */
function weightOf({ standing, kind, type }: Queued): number {
  return standing ? 4 : kind === 'revise' || type === 'preference' ? 2 : 1;
}

export function reviewByPage(
  reader: Reader,
  filter: Omit<QueueFilter, 'state'>,
  lines: number,
): { groups: ReviewGroup[]; total: number } {
  const { ctx, audience } = reader;
  const queued = queuedAmong(ctx, audience, queueIds(ctx, audience, { ...filter, state: 'pending' }));
  const homes = homesOf(
    reader,
    queued.filter((proposal) => !keptApart(proposal)),
  );
  const byHome = Map.groupBy(queued, (proposal) => keptApart(proposal) ?? homes.get(proposal.id) ?? REST);
  const groups = Array.from(byHome, ([{ worth, ...home }, own]) => {
    const shown = own.slice(0, lines).map(({ id }) => id);
    const weight = own.reduce((sum, proposal) => sum + weightOf(proposal), 0);
    return {
      group: { ...home, proposals: findProposals(ctx, audience, shown), total: own.length },
      use: worth > 0 ? worth * Math.sqrt(weight) : worth,
    };
  });
  return { groups: groups.sort((a, b) => b.use - a.use).map(({ group }) => group), total: queued.length };
}
