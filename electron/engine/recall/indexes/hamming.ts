/** Rows of sign bits, end to end in memory. */
export interface SignRows {
  append(rows: Uint8Array): void;
  /** How many bits of each row differ from the query's. It holds until the next call of either method. */
  distancesFrom(query: Uint8Array): Uint16Array;
  /** Every row. It holds until the next `append`. */
  bytes(): Uint8Array;
}

interface Scanner {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  scan(row: number, end: number, out: number): void;
}

/** Node's types leave WebAssembly to the DOM's, which the engine must not see. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Scanner };
};

export const LANE_BYTES = 16;
const PAGE_BYTES = 65_536;

/** Imported here, so that a run from the sources assembles nothing for a search by words alone. */
export async function compileScanner(rowBytes: number): Promise<() => SignRows> {
  const { [rowBytes]: code } = (await import('./hamming.precomputed.ts')).SCANNERS;
  if (code === undefined) throw new RangeError(`There is no scanner for rows of ${rowBytes} bytes`);
  const module = new WebAssembly.Module(Buffer.from(code, 'base64'));
  return () => signRows(new WebAssembly.Instance(module).exports, rowBytes);
}

function signRows(scanner: Scanner, rowBytes: number): SignRows {
  const { memory } = scanner;
  let count = 0;
  // The query, then the rows, then a distance for each row.
  const end = (): number => (1 + count) * rowBytes;
  return {
    append(rows) {
      const at = end();
      count += rows.length / rowBytes;
      const missing = end() + count * Uint16Array.BYTES_PER_ELEMENT - memory.buffer.byteLength;
      if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
      new Uint8Array(memory.buffer).set(rows, at);
    },
    bytes: () => new Uint8Array(memory.buffer, rowBytes, count * rowBytes),
    distancesFrom(query) {
      new Uint8Array(memory.buffer).set(query);
      if (count > 0) scanner.scan(rowBytes, end(), end());
      return new Uint16Array(memory.buffer, end(), count);
    },
  };
}
