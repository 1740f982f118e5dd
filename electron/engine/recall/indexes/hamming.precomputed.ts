// The build runs this file and bundles only the values that it exports, so the assembler is not shipped.
import { compile } from 'watr';

const LANE_BYTES = 16;
/** The signs of 1,024 dimensions. */
const MAX_LANES = 8;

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

/** A WebAssembly module in base64 for each width of row, in bytes. */
export const SCANNERS: Partial<Record<number, string>> = Object.fromEntries(
  Array.from({ length: MAX_LANES }, (_, lane) => (lane + 1) * LANE_BYTES).map((rowBytes) => [
    rowBytes,
    Buffer.from(compile(scannerSource(rowBytes))).toString('base64'),
  ]),
);
