/** Cuts first and normalises after, as Matryoshka models require. Undefined for a vector with no direction. */
export function toUnit(values: ArrayLike<number>, dimensions: number): Float32Array | undefined {
  const cut = Float32Array.from(values).subarray(0, dimensions);
  const length = Math.hypot(...cut);
  if (cut.length < dimensions || length === 0 || !Number.isFinite(length)) return undefined;
  return cut.map((value) => value / length);
}

export function dot(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, index) => sum + value * (b[index] ?? 0), 0);
}
