export function createPen(width = 1, height = 1): CanvasRenderingContext2D {
  const size = { width: Math.max(1, Math.ceil(width)), height: Math.max(1, Math.ceil(height)) };
  const pen = Object.assign(document.createElement('canvas'), size).getContext('2d');
  if (!pen) throw new Error('This window cannot draw on a canvas.');
  return pen;
}
