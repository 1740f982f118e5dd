import type { Point } from '#shared/api/explore.ts';
import { tokenValue } from '../../../ui/index.ts';
import { isTree, type Picture } from '../picture.ts';
import type { Attention } from './attention.ts';
import { roomForRows } from './framing.ts';
import { type Glow, glowOf } from './glow.ts';
import { chooseLabels, drawLabels, type Label } from './labels.ts';
import { createTypesetter, type Typesetter } from './lettering.ts';
import { createPen } from './pen.ts';

const GLOW_SCALE = 1 / 4;
const FADED_GLOW = 0.35;

export interface Viewport extends Point {
  zoom: number;
  width: number;
  height: number;
}

export interface Overlays {
  /** Under the graph: a glow behind each subject. */
  below: HTMLCanvasElement;
  /** Over it: labels, and rings around what is selected. */
  above: HTMLCanvasElement;
  draw(picture: Picture, viewport: Viewport, attention: Attention): void;
  /** After a change of theme or font. */
  restyle(): void;
}

/** Clears a canvas, and moves its origin to that of the graph. */
function prepare(pen: CanvasRenderingContext2D, { x, y, width, height }: Viewport, scale: number): void {
  const size = { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
  if (pen.canvas.width !== size.width || pen.canvas.height !== size.height) Object.assign(pen.canvas, size);
  pen.resetTransform();
  pen.clearRect(0, 0, size.width, size.height);
  pen.setTransform(scale, 0, 0, scale, x * scale, y * scale);
}

/** Works a value out again only when one of its causes has changed. */
function keepingLast<Value>(): (causes: unknown[], work: () => Value) => Value {
  let last: { causes: unknown[]; value: Value } | undefined;
  return (causes, work) => {
    if (!last || causes.some((cause, index) => cause !== last?.causes[index])) last = { causes, value: work() };
    return last.value;
  };
}

export function createOverlays(): Overlays {
  const [below, above] = [createPen(), createPen()];
  const readTheme = (): { typeset: Typesetter; ring: string } => ({
    typeset: createTypesetter(),
    ring: tokenValue('--accent'),
  });
  let theme = readTheme();
  const glowFor = keepingLast<Glow | null>();
  const labelsFor = keepingLast<Label[]>();

  function drawRings({ marks }: Picture, zoom: number, selected: readonly string[]): void {
    above.strokeStyle = theme.ring;
    above.lineWidth = 2;
    for (const node of marks.filter(({ id }) => selected.includes(id))) {
      above.beginPath();
      above.arc(node.x * zoom, node.y * zoom, (node.diameter * zoom) / 2 + 4, 0, 2 * Math.PI);
      above.stroke();
    }
  }

  return {
    below: below.canvas,
    above: above.canvas,
    restyle: () => (theme = readTheme()),
    draw(picture, viewport, attention) {
      const { x, y, zoom, width, height } = viewport;
      prepare(below, viewport, GLOW_SCALE);
      const glow = glowFor([picture, theme], () => glowOf(picture));
      below.globalAlpha = attention.lit ? FADED_GLOW : 1;
      if (glow) below.drawImage(glow.image, glow.left * zoom, glow.top * zoom, glow.width * zoom, glow.height * zoom);

      prepare(above, viewport, devicePixelRatio);
      // Panning is not among the causes, so the labels of a map hold still as it moves.
      const rowRoom = isTree(picture.kind) ? roomForRows(picture.marks, viewport) : 0;
      const labels = labelsFor([picture, zoom, attention, theme, rowRoom], () =>
        chooseLabels({ ...picture, ...attention, zoom, rowRoom, typeset: theme.typeset }),
      );
      drawLabels(above, labels, { x: width / 2 - x, y: height / 2 - y, width, height });
      drawRings(picture, zoom, attention.selected);
    },
  };
}
