import type { MapNode, Point } from '#shared/api/explore.ts';
import { pageSize } from '#shared/api/pages.ts';
import type { Level } from '#shared/memory.ts';
import { LEVELS, PAGE_KINDS } from '../../ui/index.ts';
import type { Atlas, Link, PageNode, View } from './atlas.ts';

type Token = `--${string}`;

/** A page or a block, as the canvas draws it. */
export interface Mark extends Point {
  id: string;
  level: Level | 'page';
  title: string;
  subject: string | null;
  diameter: number;
  token: Token;
  /** From 0 to 1. */
  strength: number;
  hollow: boolean;
  retired: boolean;
  /** Who is named first, where there is no room for all. */
  importance: number;
}

/** A map with a mark for every page and node. */
export interface Picture extends Pick<Atlas, 'nodes' | 'pages'> {
  kind: View['kind'];
  /** The view is fitted to the picture whenever this changes. */
  framing: string;
  marks: Mark[];
  links: Link[];
}

/** What stands out. With `lit`, all else is faded. */
export interface Emphasis {
  selected: readonly string[];
  lit: ReadonlySet<string> | null;
}

const DIAMETERS = { message: 9, episode: 13, knowledge: 17, core: 30, page: 12 } as const;
const SIZE_IN_PASSING = 0.5;
const MOST_GROWTH = { block: 24, page: 64 } as const;

/** It grows with citations or, for a conversation, with its length. */
function markOfNode(node: MapNode): Omit<Mark, keyof Point> {
  const { id, level, tier, status, subject, citations, weight, depth, conversation } = node;
  const growth = conversation ? 1.5 * Math.log2(conversation.messages) : 4.5 * Math.sqrt(citations);
  return {
    id,
    level,
    subject,
    title: titleOf(node),
    diameter: DIAMETERS[level] + Math.min(MOST_GROWTH.block, growth),
    token: LEVELS[level].token,
    strength: Math.min(1, weight * 1.25),
    hollow: level === 'knowledge' && tier === 'stm',
    retired: status !== 'active',
    importance: citations + weight - depth * 20 - (conversation ? 1 : 0),
  };
}

function sizeOf({ known }: PageNode): number {
  return known ? pageSize(known) : SIZE_IN_PASSING;
}

/** Its area grows with what is known. One of which nothing is approved yet is hollow. */
function markOfPage(page: PageNode, most: number): Omit<Mark, keyof Point> {
  const { id, name, kind, subject, known } = page;
  return {
    id,
    level: 'page',
    subject,
    title: name,
    diameter: DIAMETERS.page + Math.min(13, MOST_GROWTH.page / Math.sqrt(most)) * Math.sqrt(sizeOf(page)),
    token: PAGE_KINDS[kind].token,
    strength: 0.8,
    hollow: known?.memories === 0,
    retired: false,
    importance: sizeOf(page),
  };
}

/** Nearest the start first: an open page, then its memories, then the other pages that those name. */
export function marksOf({ pages, nodes }: Atlas): Omit<Mark, keyof Point>[] {
  const most = Math.max(1, ...pages.map(sizeOf));
  const marks = pages.map((page) => markOfPage(page, most));
  return [...marks.slice(0, 1), ...nodes.map(markOfNode), ...marks.slice(1)];
}

export function titleOf({ conversation, preview }: MapNode): string {
  return conversation?.title ?? preview;
}

/** One that has a verdict, as against a line to a source or a page. */
export function isEdge({ type }: Pick<Link, 'type'>): boolean {
  return type !== 'source' && type !== 'page';
}

export function isTree(kind: View['kind']): boolean {
  return kind === 'trace' || kind === 'conversation';
}

/** All that there is, as against what lies around one thing. */
export function isWhole(view: View): view is Extract<View, { kind: 'overview' | 'pages' }> {
  return view.kind === 'overview' || view.kind === 'pages';
}

export function kindOf({ level, tier, conversation }: MapNode): string {
  if (conversation) return 'Conversation';
  return level === 'knowledge' && tier === 'stm' ? 'Note' : LEVELS[level].label;
}
