import { LEVELS, tokenValue } from '../../../ui/index.ts';
import { centreOf } from '../layout/plan.ts';
import { diameterOf, isTree, type Picture, type PlacedNode, titleOf } from '../picture.ts';
import type { Attention } from './attention.ts';
import { type Box, overlaps, placeLabels, type Side, type Wish } from './label-places.ts';
import { LINK_LOOKS } from './look.ts';
import { wrap } from './wrap.ts';

const TYPES = {
  subject: { font: '600 13px', line: 17, width: 190, lines: 1, token: '--text' },
  core: { font: '500 11.5px', line: 14, width: 118, lines: 2, token: LEVELS.core.token },
  node: { font: '400 11px', line: 14, width: 130, lines: 2, token: '--text-muted' },
  row: { font: '400 12px', line: 15, width: 360, lines: 1, token: '--text-muted' },
  pointed: { font: '500 12px', line: 16, width: 230, lines: 4, token: '--text' },
  link: { font: '500 10px', line: 12, width: 100, lines: 1, token: '--text-faint' },
} as const;
const AROUND: Side[] = ['below', 'right', 'left', 'above'];
/** From this zoom on, subjects give way to the memories in them, and edges say what they are. */
const CLOSE_ZOOM = 1.25;
const FEW_NODES = 40;
const MOST_LABELS = 600;

interface Words extends Wish {
  lines: string[];
  type: keyof typeof TYPES;
  token: `--${string}`;
}

export type Label = Words & { box: Box; side: Side };

export interface Labeller {
  choose(picture: Picture, zoom: number, attention: Attention): Label[];
  draw(labels: readonly Label[], view: Box): void;
}

function importance({ level, citations, weight, depth, conversation }: PlacedNode): number {
  return (level === 'core' ? 1000 : 0) + citations + weight - depth * 20 - (conversation ? 1 : 0);
}

function boxAround(nodes: readonly PlacedNode[], zoom: number): Box {
  const middle = centreOf(nodes);
  // Not the farthest member, which may have been dragged across the map.
  const spread = nodes.map(({ x, y }) => Math.hypot(x - middle.x, y - middle.y)).sort((one, other) => one - other);
  const reach = (spread[Math.floor(nodes.length * 0.7)] ?? 0) * 1.6;
  const inside = nodes.filter(({ x, y }) => Math.hypot(x - middle.x, y - middle.y) <= reach);
  const [top, bottom] = [Math.min(...inside.map(({ y }) => y)) - 14, Math.max(...inside.map(({ y }) => y)) + 14];
  return { x: middle.x * zoom, y: ((top + bottom) / 2) * zoom, width: reach * zoom, height: (bottom - top) * zoom };
}

/** Text keeps its size at every zoom, so zooming in makes room for more of it. */
export function createLabeller(pen: CanvasRenderingContext2D): Labeller {
  const family = tokenValue('--font');
  const measured = new Map<string, { lines: string[]; width: number }>();
  const colours = new Map<string, string>();
  const colourOf = (token: `--${string}`): string =>
    colours.get(token) ?? colours.set(token, tokenValue(token)).get(token) ?? '';

  function words(text: string, type: Words['type'], beside: Box, sides: readonly Side[], insists: boolean): Words {
    const { font, line, width, lines: most, token } = TYPES[type];
    const key = `${type} ${text}`;
    let set = measured.get(key);
    if (!set) {
      pen.font = `${font} ${family}`;
      const lines = wrap(text, most, (candidate) => pen.measureText(candidate).width <= width);
      set = { lines, width: Math.max(...lines.map((one) => pen.measureText(one).width)) };
      measured.set(key, set);
    }
    return { ...set, height: set.lines.length * line, type, token, beside, sides, insists };
  }

  return {
    choose({ kind, nodes, links }, zoom, { pointed, lit, near }) {
      const boxOf = (node: PlacedNode): Box => {
        const size = diameterOf(node) * zoom;
        return { x: node.x * zoom, y: node.y * zoom, width: size, height: size };
      };
      function name(node: PlacedNode): Words {
        const row = isTree(kind) && node.level === 'message';
        const sides: Side[] = isTree(kind) ? (row ? ['right'] : ['above', 'below', 'left']) : AROUND;
        if (pointed.includes(node.id)) return words(titleOf(node), 'pointed', boxOf(node), sides, true);
        const type = row ? 'row' : node.level === 'core' ? 'core' : 'node';
        return words(titleOf(node), type, boxOf(node), sides, false);
      }
      const shown = nodes.filter(({ id }) => lit?.has(id) ?? true);
      const byId = new Map(shown.map((node) => [node.id, node]));
      const close = zoom >= CLOSE_ZOOM;
      const subjects = [...Map.groupBy(close || lit ? [] : nodes, (node) => node.subject)]
        .sort(([, one], [, other]) => other.length - one.length)
        .flatMap(([subject, members]) =>
          subject === null ? [] : words(subject, 'subject', boxAround(members, zoom), ['above', 'below'], true),
        );
      const room = kind === 'overview' && !lit ? FEW_NODES / 2 + nodes.length * zoom ** 4 : Infinity;
      const named = shown
        .filter(({ id }) => !pointed.includes(id))
        .sort((one, other) => importance(other) - importance(one))
        .slice(0, Math.min(room, MOST_LABELS));
      const types = links.flatMap(({ id, fromId, toId, type, state }) => {
        const [from, to] = [byId.get(fromId), byId.get(toId)];
        if (!from || !to || type === 'source' || !(close || near.has(id) || nodes.length < FEW_NODES)) return [];
        const middle = { ...centreOf([boxOf(from), boxOf(to)]), width: 0, height: 0 };
        const text = state === 'proposed' ? `${type}?` : type;
        return { ...words(text, 'link', middle, ['over'], false), token: LINK_LOOKS[type].token };
      });
      const first = pointed.flatMap((id) => byId.get(id) ?? []);
      return placeLabels([...first.map(name), ...subjects, ...named.map(name), ...types], shown.map(boxOf));
    },

    draw(labels, view) {
      pen.textBaseline = 'middle';
      pen.lineJoin = 'round';
      pen.lineWidth = 4;
      pen.strokeStyle = colourOf('--bg');
      for (const { box, side, lines, type, token } of labels.filter((label) => overlaps(label.box, view))) {
        const { font, line } = TYPES[type];
        if (type === 'pointed') {
          pen.fillStyle = colourOf('--bg');
          pen.beginPath();
          pen.roundRect(box.x - box.width / 2 - 4, box.y - box.height / 2 - 1, box.width + 8, box.height + 2, 4);
          pen.fill();
        }
        pen.font = `${font} ${family}`;
        pen.fillStyle = colourOf(token);
        pen.textAlign = side === 'right' ? 'left' : side === 'left' ? 'right' : 'center';
        const x = box.x + (side === 'right' ? -box.width / 2 : side === 'left' ? box.width / 2 : 0);
        lines.forEach((text, index) => {
          const y = box.y - box.height / 2 + (index + 0.5) * line;
          pen.strokeText(text, x, y);
          pen.fillText(text, x, y);
        });
      }
    },
  };
}
