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

/** A vector's bytes in base64, which cross a line of JSON exactly and at a quarter of the length of its digits. */
export type PackedVector = string;

export function pack(vector: Float32Array): PackedVector {
  return Buffer.copyBytesFrom(vector).toString('base64');
}

export function unpack(packed: PackedVector): Float32Array {
  return new Float32Array(new Uint8Array(Buffer.from(packed, 'base64')).buffer);
}
