// The build runs this file and bundles only the values that it exports, so the assembler is not shipped.
import { compile } from 'watr';

const LANE_BYTES = 16;
/** The signs of 1,024 dimensions. */
const MAX_LANES = 8;
const BITS = [7, 6, 5, 4, 3, 2, 1, 0];
const SUM_OF_FOUR = `(i32.add
  (i32.add (i32x4.extract_lane 0 (local.get $four)) (i32x4.extract_lane 1 (local.get $four)))
  (i32.add (i32x4.extract_lane 2 (local.get $four)) (i32x4.extract_lane 3 (local.get $four))))`;

/**
 * The query's signs are at address 0, and its components follow, laid out as `hamming.ts` says. The loops over a row
 * are unrolled, so that the signs stay in registers.
 */
function scannerSource(rowBytes: number): string {
  const eachLane = (code: (offset: number) => string): string =>
    Array.from({ length: rowBytes / LANE_BYTES }, (_, lane) => code(lane * LANE_BYTES)).join('\n');
  return `(module
    (memory (export "memory") 1)
    (func (export "scan") (param $row i32) (param $end i32) (param $out i32)
      (local $four v128)
      ${eachLane((at) => `(local $query${at} v128)`)}
      ${eachLane((at) => `(local.set $query${at} (v128.load (i32.const ${at})))`)}
      (loop $rows
        ;; Sixteen counts, of the bits that differ in each byte of a lane.
        (v128.const i64x2 0 0)
        ${eachLane(
          (at) =>
            `(i8x16.add (i8x16.popcnt (v128.xor (local.get $query${at}) (v128.load offset=${at} (local.get $row)))))`,
        )}
        (local.set $four (i32x4.extadd_pairwise_i16x8_u (i16x8.extadd_pairwise_i8x16_u)))
        (i32.store16 (local.get $out) ${SUM_OF_FOUR})
        (local.set $out (i32.add (local.get $out) (i32.const 2)))
        (local.set $row (i32.add (local.get $row) (i32.const ${rowBytes})))
        (br_if $rows (i32.lt_u (local.get $row) (local.get $end)))))
    (func (export "sumWhereSet") (param $row i32) (result i32)
      (local $signs v128) (local $four v128)
      (v128.const i64x2 0 0)
      ${eachLane(
        (at) => `
          (local.set $signs (v128.load offset=${at} (local.get $row)))
          ${BITS.map(
            // Each byte's top bit chooses a component, and doubling the byte brings up its next bit.
            (bit) => `
              (i16x8.add (i16x8.extadd_pairwise_i8x16_s (v128.and
                (i8x16.lt_s (local.get $signs) (v128.const i64x2 0 0))
                (v128.load offset=${(1 + bit) * rowBytes + at} (i32.const 0)))))
              (local.set $signs (i8x16.add (local.get $signs) (local.get $signs)))`,
          ).join('')}`,
      )}
      (local.set $four (i32x4.extadd_pairwise_i16x8_s))
      ${SUM_OF_FOUR}))`;
}

/** A WebAssembly module in base64 for each width of row, in bytes. */
export const SCANNERS: Partial<Record<number, string>> = Object.fromEntries(
  Array.from({ length: MAX_LANES }, (_, lane) => (lane + 1) * LANE_BYTES).map((rowBytes) => [
    rowBytes,
    Buffer.from(compile(scannerSource(rowBytes))).toString('base64'),
  ]),
);
