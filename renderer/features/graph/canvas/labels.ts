import { centreOf } from '../layout/plan.ts';
import { isEdge, isTree, type Mark, type Picture } from '../picture.ts';
import type { Attention } from './attention.ts';
import { type Box, overlaps, placeLabels, type Side, type Wish } from './label-places.ts';
import type { Lettering, Typesetter } from './lettering.ts';
import { LINK_LOOKS } from './look.ts';

const AROUND: Side[] = ['below', 'right', 'left', 'above'];
const ALIGNMENTS: Record<Side, number> = { right: 0, left: 1, above: 0.5, below: 0.5, over: 0.5 };
/** From this zoom on, subjects give way to the memories in them, and edges say what they are. */
const CLOSE_ZOOM = 1.25;
const FEW_NODES = 40;
const MOST_LABELS = 600;
/** A page of this diameter is named even where its name hides a smaller one. */
const LARGE_PAGE = 40;

type Words = Wish & Lettering;
export type Label = Words & { box: Box; side: Side };

interface Setting extends Pick<Picture, 'kind' | 'marks' | 'links'>, Attention {
  zoom: number;
  /** The pixels that are left to the right of a tree's messages. */
  rowRoom: number;
  typeset: Typesetter;
}

function isLandmark(mark: Mark): mark is Mark & { level: 'core' | 'page' } {
  return mark.level === 'core' || mark.level === 'page';
}

function boxOf(node: Mark, zoom: number): Box {
  const size = node.diameter * zoom;
  return { x: node.x * zoom, y: node.y * zoom, width: size, height: size };
}

function boxAround(nodes: readonly Mark[], zoom: number): Box {
  const middle = centreOf(nodes);
  const distance = ({ x, y }: Mark): number => Math.hypot(x - middle.x, y - middle.y);
  // Not to the farthest member, which may have been dragged across the map.
  const reach = (nodes.map(distance).sort((one, other) => one - other)[Math.floor(nodes.length * 0.7)] ?? 0) * 1.6;
  const within = nodes.filter((node) => distance(node) <= reach);
  const top = Math.min(...within.map(({ y, diameter }) => y - diameter / 2)) - 6;
  const bottom = Math.max(...within.map(({ y, diameter }) => y + diameter / 2)) + 6;
  return { x: middle.x * zoom, y: ((top + bottom) / 2) * zoom, width: reach * zoom, height: (bottom - top) * zoom };
}

function nameOf(node: Mark, { kind, zoom, pointed, rowRoom, typeset }: Setting): Words {
  const row = isTree(kind) && node.level === 'message';
  const sides: Side[] = row ? ['right'] : isTree(kind) ? ['above', 'below', 'left'] : AROUND;
  const isPointed = pointed.includes(node.id);
  const face = isPointed ? 'pointed' : row ? 'row' : isLandmark(node) ? node.level : 'node';
  const words = typeset(node.title, face, { room: row ? rowRoom : undefined });
  return {
    ...words,
    beside: boxOf(node, zoom),
    sides,
    insists: isPointed || node.level === 'core' || (node.level === 'page' && node.diameter > LARGE_PAGE),
  };
}

function subjectNames({ kind, marks, zoom, lit, typeset }: Setting): Words[] {
  if (zoom >= CLOSE_ZOOM || lit) return [];
  return [...Map.groupBy(marks, (node) => node.subject)]
    .sort(([, one], [, other]) => other.length - one.length)
    .flatMap(([subject, members]): Words[] =>
      // Two pages beside each other have been named already.
      subject === null || (kind === 'pages' && members.length <= 2)
        ? []
        : [
            {
              ...typeset(subject, kind === 'pages' ? 'cluster' : 'subject'),
              beside: boxAround(members, zoom),
              sides: ['above', 'below'],
              insists: true,
            },
          ],
    );
}

function edgeTypes(shown: Map<string, Mark>, { marks, links, zoom, near, typeset }: Setting): Words[] {
  const all = zoom >= CLOSE_ZOOM || marks.length < FEW_NODES;
  return links.flatMap(({ id, fromId, toId, type, state }): Words[] => {
    const [from, to] = [shown.get(fromId), shown.get(toId)];
    if (!from || !to || !isEdge({ type }) || !(all || near.has(id))) return [];
    const beside = { ...centreOf([boxOf(from, zoom), boxOf(to, zoom)]), width: 0, height: 0 };
    const text = state === 'proposed' ? `${type}?` : type;
    return [{ ...typeset(text, 'link', { token: LINK_LOOKS[type].token }), beside, sides: ['over'], insists: false }];
  });
}

/** Text keeps its size at every zoom, so zooming in makes room for more of it. */
export function chooseLabels(setting: Setting): Label[] {
  const { kind, marks, zoom, pointed, lit } = setting;
  const shown = marks.filter(({ id }) => pointed.includes(id) || (lit?.has(id) ?? true));
  const byId = new Map(shown.map((node) => [node.id, node]));
  const room = kind === 'overview' && !lit ? FEW_NODES / 2 + marks.length * zoom ** 4 : Infinity;
  const named = shown
    .filter(({ id }) => !pointed.includes(id))
    .sort((one, other) => Number(isLandmark(other)) - Number(isLandmark(one)) || other.importance - one.importance)
    .slice(0, Math.min(room, MOST_LABELS));
  const names = (some: Mark[]): Words[] => some.map((node) => nameOf(node, setting));
  const first = names(pointed.flatMap((id) => byId.get(id) ?? []));
  const { landmarks = [], rest = [] } = Object.groupBy(named, (mark) => (isLandmark(mark) ? 'landmarks' : 'rest'));
  return placeLabels(
    [...first, ...names(landmarks), ...subjectNames(setting), ...names(rest), ...edgeTypes(byId, setting)],
    shown.map((node) => boxOf(node, zoom)),
  );
}

export function drawLabels(pen: CanvasRenderingContext2D, labels: readonly Label[], view: Box): void {
  for (const { box, side, stamp } of labels) if (overlaps(box, view)) stamp(pen, box.x, box.y, ALIGNMENTS[side]);
}
