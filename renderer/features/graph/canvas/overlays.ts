import type { Point } from '#shared/api/explore.ts';
import { LEVELS, tokenValue } from '../../../ui/index.ts';
import { diameterOf, type Picture } from '../picture.ts';
import type { Attention } from './attention.ts';
import { createLabeller, type Label, type Labeller } from './labels.ts';

/** The glow is drawn small and stretched, which blurs it for nothing. */
const GLOW = { scale: 1 / 5, radius: 95, coreRadius: 170, alpha: 0.065, sprite: 32 } as const;

type Glow = 'core' | 'knowledge' | 'talk';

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

export function createPen(width = 1, height = 1): CanvasRenderingContext2D {
  const pen = Object.assign(document.createElement('canvas'), { width, height }).getContext('2d');
  if (!pen) throw new Error('This window cannot draw on a canvas.');
  return pen;
}

function glowSprite(colour: string): HTMLCanvasElement {
  const pen = createPen(GLOW.sprite, GLOW.sprite);
  const middle = GLOW.sprite / 2;
  const fade = pen.createRadialGradient(middle, middle, 0, middle, middle, middle);
  for (const stop of [0, 0.25, 0.5, 0.75, 1]) fade.addColorStop(stop, `rgb(0 0 0 / ${(1 - stop ** 2) ** 2})`);
  pen.fillStyle = fade;
  pen.fillRect(0, 0, GLOW.sprite, GLOW.sprite);
  pen.globalCompositeOperation = 'source-in';
  pen.fillStyle = colour;
  pen.fillRect(0, 0, GLOW.sprite, GLOW.sprite);
  return pen.canvas;
}

/** Clears a canvas, and moves its origin to that of the graph. */
function prepare(pen: CanvasRenderingContext2D, { x, y, width, height }: Viewport, scale: number): void {
  const size = { width: Math.ceil(width * scale), height: Math.ceil(height * scale) };
  if (pen.canvas.width !== size.width || pen.canvas.height !== size.height) Object.assign(pen.canvas, size);
  pen.resetTransform();
  pen.clearRect(0, 0, size.width, size.height);
  pen.setTransform(scale, 0, 0, scale, x * scale, y * scale);
}

export function createOverlays(): Overlays {
  const [below, above] = [createPen(), createPen()];
  const readTheme = (): { labeller: Labeller; glows: Record<Glow, HTMLCanvasElement>; ring: string } => ({
    labeller: createLabeller(above),
    glows: {
      core: glowSprite(tokenValue('--starlight')),
      knowledge: glowSprite(tokenValue(LEVELS.knowledge.token)),
      talk: glowSprite(tokenValue(LEVELS.episode.token)),
    },
    ring: tokenValue('--accent'),
  });
  let theme = readTheme();
  let chosen: { causes: unknown[]; labels: Label[] } = { causes: [], labels: [] };

  function drawGlow({ nodes }: Picture, zoom: number, faded: boolean): void {
    below.globalAlpha = GLOW.alpha * (faded ? 0.35 : 1);
    const learnt = new Set(nodes.filter(({ level }) => level === 'knowledge').map(({ subject }) => subject));
    for (const { level, subject, x, y } of nodes) {
      if (level !== 'core' && subject === null) continue;
      const radius = (level === 'core' ? GLOW.coreRadius : GLOW.radius) * zoom;
      const sprite = theme.glows[level === 'core' ? 'core' : learnt.has(subject) ? 'knowledge' : 'talk'];
      below.drawImage(sprite, x * zoom - radius, y * zoom - radius, radius * 2, radius * 2);
    }
  }

  function drawRings({ nodes }: Picture, zoom: number, selected: readonly string[]): void {
    above.strokeStyle = theme.ring;
    above.lineWidth = 2;
    for (const node of nodes.filter(({ id }) => selected.includes(id))) {
      above.beginPath();
      above.arc(node.x * zoom, node.y * zoom, (diameterOf(node) * zoom) / 2 + 4, 0, 2 * Math.PI);
      above.stroke();
    }
  }

  return {
    below: below.canvas,
    above: above.canvas,
    restyle: () => (theme = readTheme()),
    draw(picture, viewport, attention) {
      const { x, y, zoom, width, height } = viewport;
      // Panning is not among the causes, so labels hold still as the map moves.
      const causes = [picture, zoom, attention, theme];
      if (causes.some((cause, index) => cause !== chosen.causes[index]))
        chosen = { causes, labels: theme.labeller.choose(picture, zoom, attention) };
      prepare(below, viewport, GLOW.scale);
      prepare(above, viewport, devicePixelRatio);
      drawGlow(picture, zoom, attention.lit !== null);
      theme.labeller.draw(chosen.labels, { x: width / 2 - x, y: height / 2 - y, width, height });
      drawRings(picture, zoom, attention.selected);
    },
  };
}
