import { expect, test } from 'vitest';
import { framingOf, roomForRows } from './framing.ts';

test('the text of a trace is given only the width that is left, however narrow the view', () => {
  const points = [0, 165, 330].map((x) => ({ x, y: 0 }));
  for (const width of [660, 800, 1040]) {
    const { zoom, pan } = framingOf('trace', points, width, 700);
    const room = roomForRows(points, { x: pan.x, zoom, width });
    expect(room).toBeGreaterThanOrEqual(200);
    expect(330 * zoom + pan.x + room).toBeLessThan(width);
  }
});
