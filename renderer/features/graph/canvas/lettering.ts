import { LEVELS, tokenValue } from '../../../ui/index.ts';
import { createPen } from './pen.ts';
import { wrap } from './wrap.ts';

const FACES = {
  subject: { font: '600 13px', line: 17, width: 190, lines: 1, token: '--text' },
  cluster: { font: '600 12px', line: 17, width: 240, lines: 1, token: '--accent' },
  page: { font: '550 12.5px', line: 16, width: 140, lines: 2, token: '--text' },
  core: { font: '500 11.5px', line: 14, width: 118, lines: 2, token: LEVELS.core.token },
  node: { font: '400 11px', line: 14, width: 124, lines: 2, token: '--text-muted' },
  row: { font: '400 12px', line: 15, width: 360, lines: 2, token: '--text-muted' },
  pointed: { font: '500 12px', line: 16, width: 230, lines: 4, token: '--text' },
  link: { font: '500 10px', line: 12, width: 100, lines: 1, token: '--text-faint' },
} as const;
const PADDING = 4;
const TEXTS_KEPT = 5000;

type Face = keyof typeof FACES;
type Token = `--${string}`;

/** A text that has been set, and can be stamped anywhere. */
export interface Lettering {
  width: number;
  height: number;
  /** By its middle. `align` is 0 for left, 0.5 for centred and 1 for right. */
  stamp: (pen: CanvasRenderingContext2D, x: number, y: number, align: number) => void;
}

/** `room` is the most width that there is, where that may be less than the face would take. */
export type Typesetter = (text: string, face: Face, options?: { token?: Token; room?: number }) => Lettering;

/** Outlined text is slow to draw, so each is drawn once and then copied. */
export function createTypesetter(): Typesetter {
  const family = tokenValue('--font');
  const paper = tokenValue('--bg');
  const ruler = createPen();
  const kept = new Map<string, Lettering>();

  function set(text: string, face: Face, token: Token, widest: number): Lettering {
    const { line, lines: most } = FACES[face];
    const font = (ruler.font = `${FACES[face].font} ${family}`);
    const lines = wrap(text, most, (candidate) => ruler.measureText(candidate).width <= widest);
    const [width, height] = [Math.max(...lines.map((one) => ruler.measureText(one).width)), lines.length * line];
    const ratio = devicePixelRatio;
    const images = new Map<number, HTMLCanvasElement>();

    function imageOf(align: number): HTMLCanvasElement {
      const pen = createPen((width + PADDING * 2) * ratio, (height + PADDING * 2) * ratio);
      pen.setTransform(ratio, 0, 0, ratio, PADDING * ratio, PADDING * ratio);
      Object.assign(pen, {
        font,
        textBaseline: 'middle',
        lineJoin: 'round',
        lineWidth: 3.5,
        strokeStyle: paper,
        fillStyle: paper,
      });
      if (face === 'pointed') pen.roundRect(-PADDING, -1, width + PADDING * 2, height + 2, PADDING);
      pen.fill();
      pen.fillStyle = tokenValue(token);
      lines.forEach((one, index) => {
        const [x, y] = [(width - pen.measureText(one).width) * align, (index + 0.5) * line];
        pen.strokeText(one, x, y);
        pen.fillText(one, x, y);
      });
      images.set(align, pen.canvas);
      return pen.canvas;
    }

    return {
      width,
      height,
      stamp(pen, x, y, align) {
        // On whole pixels, or the copy would be blurred.
        const corner = pen.getTransform().transformPoint({ x: x - width / 2 - PADDING, y: y - height / 2 - PADDING });
        pen.save();
        pen.resetTransform();
        pen.drawImage(images.get(align) ?? imageOf(align), Math.round(corner.x), Math.round(corner.y));
        pen.restore();
      },
    };
  }

  return (text, face, { token = FACES[face].token, room = Infinity } = {}) => {
    if (kept.size > TEXTS_KEPT) kept.clear();
    const widest = Math.min(FACES[face].width, room);
    const key = `${face} ${token} ${widest} ${text}`;
    const lettering = kept.get(key) ?? set(text, face, token, widest);
    kept.set(key, lettering);
    return lettering;
  };
}
