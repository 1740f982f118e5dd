import { LEVELS, tokenValue } from '../../../ui/index.ts';
import type { Picture } from '../picture.ts';
import { createPen } from './pen.ts';

const GLOW = { radius: 100, coreRadius: 180, alpha: 0.07 } as const;
/** It is drawn small and stretched, which blurs it for nothing. */
const PIXELS = { sprite: 32, whole: 400 } as const;

/** An image, and the part of the map that it covers. */
export interface Glow {
  image: HTMLCanvasElement;
  left: number;
  top: number;
  width: number;
  height: number;
}

function spriteOf(token: `--${string}`): HTMLCanvasElement {
  const pen = createPen(PIXELS.sprite, PIXELS.sprite);
  const middle = PIXELS.sprite / 2;
  const fade = pen.createRadialGradient(middle, middle, 0, middle, middle, middle);
  for (const stop of [0, 0.25, 0.5, 0.75, 1]) fade.addColorStop(stop, `rgb(0 0 0 / ${(1 - stop ** 2) ** 2})`);
  pen.fillStyle = fade;
  pen.fillRect(0, 0, PIXELS.sprite, PIXELS.sprite);
  pen.globalCompositeOperation = 'source-in';
  pen.fillStyle = tokenValue(token);
  pen.fillRect(0, 0, PIXELS.sprite, PIXELS.sprite);
  return pen.canvas;
}

/** A soft light behind core and behind each subject. It follows the nodes, so it needs no outline to be found. */
export function glowOf(picture: Picture): Glow | null {
  const nodes = picture.marks.filter(({ level, subject }) => level === 'core' || subject !== null);
  if ((picture.kind !== 'overview' && picture.kind !== 'pages') || nodes.length === 0) return null;
  const [xs, ys] = [nodes.map(({ x }) => x), nodes.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs) - GLOW.coreRadius, Math.min(...ys) - GLOW.coreRadius];
  const [width, height] = [Math.max(...xs) + GLOW.coreRadius - left, Math.max(...ys) + GLOW.coreRadius - top];
  const scale = PIXELS.whole / Math.max(width, height);
  const pen = createPen(width * scale, height * scale);
  pen.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  pen.globalAlpha = GLOW.alpha;

  const core = spriteOf('--starlight');
  const knowledge = spriteOf(LEVELS.knowledge.token);
  const talk = spriteOf(LEVELS.episode.token);
  const learnt = new Set(
    nodes.filter(({ level }) => level === 'knowledge' || level === 'page').map(({ subject }) => subject),
  );
  for (const { level, subject, x, y } of nodes) {
    const radius = level === 'core' || level === 'page' ? GLOW.coreRadius : GLOW.radius;
    const sprite = level === 'core' ? core : learnt.has(subject) ? knowledge : talk;
    pen.drawImage(sprite, x - radius, y - radius, radius * 2, radius * 2);
  }
  return { image: pen.canvas, left, top, width: pen.canvas.width / scale, height: pen.canvas.height / scale };
}
