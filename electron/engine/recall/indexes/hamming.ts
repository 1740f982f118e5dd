export interface SignRows {
  append(rows: Uint8Array): void;
  /** How many bits of each row differ from the query's. It holds until the next call. */
  distancesFrom(query: Uint8Array): Uint16Array;
}

export function createSignRows(rowBytes: number): SignRows {
  let bytes = new Uint8Array(0);
  return {
    append(rows) {
      bytes = Buffer.concat([bytes, rows]);
    },
    distancesFrom(query) {
      const distances = new Uint16Array(bytes.length / rowBytes);
      for (let at = 0; at < bytes.length; at++) {
        const row = Math.floor(at / rowBytes);
        for (let bits = (bytes[at] ?? 0) ^ (query[at % rowBytes] ?? 0); bits > 0; bits &= bits - 1)
          distances[row] = (distances[row] ?? 0) + 1;
      }
      return distances;
    },
  };
}
