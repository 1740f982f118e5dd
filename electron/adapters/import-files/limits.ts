import { ReverieError } from '#shared/errors.ts';

const MIB = 1024 ** 2;
const GIB = 1024 ** 3;

const MAX_UNPACKED_BYTES = 16 * GIB;
/** Chat exports pack to between a fifth and a twentieth of their size. */
const MAX_PACKING_RATIO = 200;
const ALWAYS_ALLOWED_BYTES = 64 * MIB;
const MAX_NESTING = 3;
const MAX_FILES = 200_000;

/** Counts what one archive unpacks to, nested archives included, and throws once that is past the limit. */
export function unpackingAllowance(name: string, packedBytes: number): (bytes: number) => void {
  const limit = Math.min(MAX_UNPACKED_BYTES, Math.max(ALWAYS_ALLOWED_BYTES, packedBytes * MAX_PACKING_RATIO));
  let unpacked = 0;
  return (bytes) => {
    unpacked += bytes;
    if (unpacked <= limit) return;
    throw new ReverieError(
      'too-large',
      `${name} unpacks past the limit (${MAX_UNPACKED_BYTES / GIB} GiB, or ${MAX_PACKING_RATIO} times its own size). If you trust it, unpack it and import the folder.`,
    );
  };
}

export function checkNesting(name: string, depth: number): void {
  if (depth <= MAX_NESTING) return;
  throw new ReverieError(
    'too-large',
    `${name} is nested more than ${MAX_NESTING} archives deep. If you trust it, unpack it and import the folder.`,
  );
}

export function checkFileCount(count: number): void {
  if (count <= MAX_FILES) return;
  throw new ReverieError(
    'too-large',
    `This import holds more than ${MAX_FILES.toLocaleString('en')} files. Import a smaller folder.`,
  );
}
