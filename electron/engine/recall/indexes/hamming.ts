/** Rows of sign bits, end to end in memory. */
export interface SignRows {
  append(rows: Uint8Array): void;
  /** How many bits of each row differ from the query's. It holds until the next call of either method. */
  distancesFrom(query: Uint8Array): Uint16Array;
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

/** The query is at address 0. The loop over a row is unrolled, so that the query stays in registers. */
function scannerSource(rowBytes: number): string {
  const eachLane = (code: (offset: number) => string): string =>
    Array.from({ length: rowBytes / LANE_BYTES }, (_, lane) => code(lane * LANE_BYTES)).join('\n');
  return `(module
    (memory (export "memory") 1)
    (func (export "scan") (param $row i32) (param $end i32) (param $out i32)
      (local $counts v128)
      ${eachLane((at) => `(local $query${at} v128)`)}
      ${eachLane((at) => `(local.set $query${at} (v128.load (i32.const ${at})))`)}
      (loop $rows
        ;; Sixteen counts, of the bits that differ in each byte of a lane.
        (v128.const i64x2 0 0)
        ${eachLane(
          (at) =>
            `(i8x16.add (i8x16.popcnt (v128.xor (local.get $query${at}) (v128.load offset=${at} (local.get $row)))))`,
        )}
        ;; Widened to four, and summed.
        (local.set $counts (i32x4.extadd_pairwise_i16x8_u (i16x8.extadd_pairwise_i8x16_u)))
        (i32.store16 (local.get $out)
          (i32.add
            (i32.add (i32x4.extract_lane 0 (local.get $counts)) (i32x4.extract_lane 1 (local.get $counts)))
            (i32.add (i32x4.extract_lane 2 (local.get $counts)) (i32x4.extract_lane 3 (local.get $counts)))))
        (local.set $out (i32.add (local.get $out) (i32.const 2)))
        (local.set $row (i32.add (local.get $row) (i32.const ${rowBytes})))
        (br_if $rows (i32.lt_u (local.get $row) (local.get $end))))))`;
}

/** The assembler is loaded here, so that a search by words alone never pays for it. */
export async function compileScanner(rowBytes: number): Promise<() => SignRows> {
  const { compile } = await import('watr');
  const module = new WebAssembly.Module(compile(scannerSource(rowBytes)));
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
    distancesFrom(query) {
      new Uint8Array(memory.buffer).set(query);
      if (count > 0) scanner.scan(rowBytes, end(), end());
      return new Uint16Array(memory.buffer, end(), count);
    },
  };
}
