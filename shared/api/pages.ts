import { z } from 'zod';
import { LIMITS } from '../limits.ts';
import { type Block, Id, MemoryText, Name, type Source } from '../memory.ts';
import { PageKind, type Proposal } from '../proposal.ts';
import type { Instant } from '../time.ts';
import { type Graph, GRAPH_NODES, SEARCH_CHARS } from './explore.ts';
import { ANYONE, method, USER } from './method.ts';
import { type Changed, QueueFilter } from './review.ts';
import type { Item } from './today.ts';

/** Messages that name a page are counted up to this many. */
export const MOST_MENTIONS = 1000;

export interface PageLink {
  id: string;
  name: string;
  kind: PageKind;
  /** What tells it from another of its name, such as "my landlady". */
  which: string | null;
}

export interface PageSummary extends PageLink {
  otherNames: string[];
  /** Approved memories that hold now. */
  memories: number;
  /** Messages and notes that name it, or that it spoke. */
  mentions: number;
  /** When it last came up. */
  lastAt: Instant | null;
  hidden: boolean;
}

export interface LineSource extends Source, Pick<Block, 'threadId' | 'speaker' | 'createdAt'> {
  title: string | null;
}

/** A memory on a page. Edit it with `memory.edit`, giving its `version` as `seen`. */
export interface PageLine extends Pick<
  Block,
  'id' | 'version' | 'text' | 'type' | 'level' | 'scope' | 'validFrom' | 'validUntil' | 'createdAt'
> {
  private: boolean;
  /** The first few. `memory.trace` has them all. */
  sources: LineSource[];
}

/** Something that was believed, and no longer is. */
export interface PageChange {
  /** The memory that said `before`. */
  id: string;
  how: 'replaced' | 'corrected' | 'lapsed' | 'removed';
  before: string;
  after: string | null;
  /** The memory that says `after`, where that is another. */
  successorId?: string;
  at: Instant;
}

export interface PageConversation {
  threadId: string;
  title: string | null;
  /** The newest message in which it came up, and the words around the name. */
  messageId: string;
  excerpt: string;
  at: Instant;
}

export interface Page extends PageSummary {
  /** Core memories first, then the newest. There are `memories` in all. */
  lines: PageLine[];
  /** The open ones that name it, or are in its project. Soonest first. */
  loops: Item[];
  /** Newest first, as are the conversations. */
  changes: PageChange[];
  /** `shared` counts the memories and messages that name both. */
  related: (PageLink & { shared: number })[];
  conversations: PageConversation[];
  /** Other pages that go by one of its names. */
  namesakes: PageLink[];
  /** Proposals about it that wait for review. Only the user is told. */
  pendingIds: string[];
}

export interface PagesMap {
  /** Largest first. */
  pages: PageSummary[];
  links: { fromId: string; toId: string; shared: number }[];
  omitted: number;
}

/** Proposals that can be read, and decided, together. Each pending proposal is in exactly one group. */
export interface ReviewGroup {
  /** The page's id, or a fixed word for a group of what is left. */
  key: string;
  title: string;
  /** Null for what is about the user, or about pages with too little to be a group. */
  page: PageLink | null;
  /** Decide them with `proposals.decideMany`. */
  proposals: Proposal[];
  /** More than `proposals` holds, where the group is longer than `lines`. */
  total: number;
}

export interface PageFile {
  /** Safe on any system, and unique whatever its letter case. It ends in `.md`. */
  name: string;
  pageId: string;
  markdown: string;
}

const OnPage = z.object({ id: Id });
const RESTS_ON = ['pages', 'memory', 'proposals', 'threads'] as const;

/** Each change gives the id of the page as it is afterwards, and a verdict that `proposals.undo` takes back. */
export const pagesMethods = {
  'pages.list': method(
    USER,
    z.object({
      /** Part of any of its names. */
      search: z.string().max(SEARCH_CHARS).default(''),
      kind: PageKind.optional(),
      /** Lists the hidden pages in place of the others. */
      hidden: z.boolean().default(false),
      sort: z.enum(['size', 'name', 'recent']).default('size'),
      scope: Name.optional(),
      offset: z.int().min(0).default(0),
      limit: z.int().min(1).max(GRAPH_NODES.most).default(200),
    }),
  )
    .reads(...RESTS_ON)
    .returns<{
      pages: PageSummary[];
      total: number;
      /** Under the rest of the filter. */
      kinds: Partial<Record<PageKind, number>>;
      /** About how many messages have yet to be read for names. */
      unread: number;
    }>(),
  /** Takes an id, also that of a page which was joined to it, or any of its names. A name that two share is a `conflict`. */
  'pages.show': method(
    ANYONE,
    z.object({ page: Name, scope: Name.optional(), limit: z.int().min(1).max(GRAPH_NODES.most).default(100) }),
  )
    .reads(...RESTS_ON, 'today')
    .returns<Page>(),
  /** The pages that a memory or a message is on. */
  'pages.of': method(USER, z.object({ blockId: Id }))
    .reads(...RESTS_ON)
    .returns<PageLink[]>(),
  'pages.map': method(USER, z.object({ limit: z.int().min(1).max(GRAPH_NODES.most).default(150) }))
    .reads(...RESTS_ON)
    .returns<PagesMap>(),
  /** A page's current memories, and the edges between them. */
  'pages.memories': method(USER, OnPage.extend({ limit: z.int().min(1).max(GRAPH_NODES.most).default(200) }))
    .reads(...RESTS_ON)
    .returns<Graph>(),
  /** The pending queue by page, the most useful group first. `lines` is the most that are given of one group. */
  'pages.review': method(
    USER,
    QueueFilter.omit({ state: true }).extend({ lines: z.int().min(1).max(LIMITS.idsPerCall).default(50) }),
  )
    .reads(...RESTS_ON)
    .returns<{ groups: ReviewGroup[]; total: number }>(),
  /** Linked Markdown, some files at a time. What is private is left out unless it is asked for. */
  'pages.export': method(
    USER,
    z.object({
      private: z.boolean().default(false),
      /** File names that the folder has already, and that are not Reverie's. */
      taken: z.array(z.string()).default([]),
      offset: z.int().min(0).default(0),
    }),
  ).returns<{ files: PageFile[]; next: number | null }>(),

  /** Reads what is unread now, and waits for it. An app that is running does so by itself. */
  'pages.catchUp': method(ANYONE, z.object({})).returns(),

  /** Remembers a line, and puts it on this page even if another has the same name. It gives the memory's id. */
  'pages.write': method(USER, OnPage.extend({ text: MemoryText, private: z.boolean().optional() })).returns<Changed>(),
  /** `id` becomes part of `intoId`, which keeps its name. */
  'pages.join': method(USER, OnPage.extend({ intoId: Id })).returns<Changed>(),
  /** Makes a new page of some of its memories, and of some of its names with all that was filed under them. */
  'pages.split': method(
    USER,
    OnPage.extend({
      name: Name,
      memoryIds: z.array(Id).max(GRAPH_NODES.most).default([]),
      names: z.array(Name).max(100).default([]),
    }),
  ).returns<Changed>(),
  /** The old name stays as another name. */
  'pages.rename': method(USER, OnPage.extend({ name: Name, kind: PageKind.optional() })).returns<Changed>(),
  /** Its memories stay, and are still recalled. */
  'pages.hide': method(USER, OnPage.extend({ hidden: z.boolean().default(true) })).returns<Changed>(),
};

/** A memory says more of a page than a message that names it. */
const MENTIONS_PER_MEMORY = 5;

/** How much is known of a page. Where nothing has been approved, as after an import, what was said still tells large from small. */
export function pageSize({ memories, mentions }: Pick<PageSummary, 'memories' | 'mentions'>): number {
  return memories + Math.sqrt(mentions / MENTIONS_PER_MEMORY);
}
