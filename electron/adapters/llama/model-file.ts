import { createHash } from 'node:crypto';
import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

const SAMPLES = 256;
const SAMPLE_BYTES = 4096;

/** Tells weights apart by a megabyte drawn evenly from the file: hashing all of 5 GB would hold up every start. */
export function identifyFile(path: string): string {
  const descriptor = openSync(path, 'r');
  try {
    const { size } = fstatSync(descriptor);
    const hash = createHash('sha256').update(String(size));
    const sample = Buffer.alloc(SAMPLE_BYTES);
    for (let index = 0; index < SAMPLES; index++) {
      const position = Math.floor((Math.max(0, size - SAMPLE_BYTES) * index) / (SAMPLES - 1));
      hash.update(sample.subarray(0, readSync(descriptor, sample, 0, SAMPLE_BYTES, position)));
    }
    return hash.digest('hex');
  } finally {
    closeSync(descriptor);
  }
}
