/** Rows of sign bits, end to end in memory. */
export interface SignRows {
  append(rows: Uint8Array): void;
  /** How many bits of each row differ from the query's. It holds until the next call of either method. */
  distancesFrom(query: Uint8Array): Uint16Array;
  /** For a row, the sum of the query's components where its bits are set. It holds until the next call. */
  summing(query: Int8Array): (row: number) => number;
}

interface Scanner {
  memory: { buffer: ArrayBuffer; grow(pages: number): number };
  scan(row: number, end: number, out: number): void;
  sumWhereSet: (row: number) => number;
}

/** Node's types leave WebAssembly to the DOM's, which the engine must not see. */
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Scanner };
};

export const LANE_BYTES = 16;
const BITS = 8;
const PAGE_BYTES = 65_536;

/** Imported here, so that a run from the sources assembles nothing for a search by words alone. */
export async function compileScanner(rowBytes: number): Promise<() => SignRows> {
  const { [rowBytes]: code } = (await import('./hamming.precomputed.ts')).SCANNERS;
  if (code === undefined) throw new RangeError(`There is no scanner for rows of ${rowBytes} bytes`);
  const module = new WebAssembly.Module(Buffer.from(code, 'base64'));
  return () => signRows(new WebAssembly.Instance(module).exports, rowBytes);
}

function signRows(scanner: Scanner, rowBytes: number): SignRows {
  const { memory, sumWhereSet } = scanner;
  let count = 0;
  // The query's signs; its components, as one row for each bit of a byte; the rows; then a distance for each row.
  const start = (1 + BITS) * rowBytes;
  const end = (): number => start + count * rowBytes;
  return {
    append(rows) {
      const at = end();
      count += rows.length / rowBytes;
      const missing = end() + count * Uint16Array.BYTES_PER_ELEMENT - memory.buffer.byteLength;
      if (missing > 0) memory.grow(Math.ceil(missing / PAGE_BYTES));
      new Uint8Array(memory.buffer).set(rows, at);
    },
    summing(query) {
      const components = new Int8Array(memory.buffer, rowBytes);
      for (let axis = 0; axis < query.length; axis++)
        components[(axis % BITS) * rowBytes + Math.floor(axis / BITS)] = query[axis] ?? 0;
      return (row) => sumWhereSet(start + row * rowBytes);
    },
    distancesFrom(query) {
      new Uint8Array(memory.buffer).set(query);
      if (count > 0) scanner.scan(start, end(), end());
      return new Uint16Array(memory.buffer, end(), count);
    },
  };
}
