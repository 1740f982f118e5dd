/**
 * A slot holds a chunk and its translation, each after its length, and fills a line of the processor's cache. Half of
 * that would hold no Russian word of eight letters.
 */
const SLOT = { bytes: 64, translationAt: 32, longest: 31 } as const;
const SLOT_BITS = 17;
const SPACE = 0x20;

/**
 * Translates each chunk between two spaces, and joins the results after a space. Most chunks have been seen before,
 * and are copied from a table of bytes: making a string of each, to look it up in a Map, took a quarter of an import.
 */
export function chunkwise(translate: (chunk: string) => string): (text: string) => string {
  const slots = Buffer.alloc(SLOT.bytes << SLOT_BITS);

  function holds(slot: number, input: Buffer, start: number, length: number): boolean {
    if (slots[slot] !== length) return false;
    for (let at = 0; at < length; at++) if (slots[slot + 1 + at] !== input[start + at]) return false;
    return true;
  }

  function learn(slot: number, chunk: Buffer): Buffer {
    const translation = Buffer.from(translate(chunk.toString()));
    if (chunk.length <= SLOT.longest && translation.length <= SLOT.longest) {
      slots[slot] = chunk.copy(slots, slot + 1);
      slots[slot + SLOT.translationAt] = translation.copy(slots, slot + SLOT.translationAt + 1);
    }
    return translation;
  }

  return (text) => {
    const input = Buffer.from(text);
    let output = Buffer.allocUnsafe(input.length + SLOT.bytes);
    let written = output.writeUInt8(SPACE);
    for (let start = 0, end = 0; start < input.length; start = ++end) {
      let hash = 0;
      for (; end < input.length && (input[end] ?? 0) > SPACE; end++)
        hash = Math.imul(hash ^ (input[end] ?? 0), 0x9e3779b1);
      if (end === start) continue;
      const slot = (hash >>> (32 - SLOT_BITS)) * SLOT.bytes;
      const fresh = holds(slot, input, start, end - start) ? null : learn(slot, input.subarray(start, end));
      const length = fresh?.length ?? slots[slot + SLOT.translationAt] ?? 0;
      if (written + length > output.length) output = Buffer.concat([output], 2 * (written + length));
      if (fresh) fresh.copy(output, written);
      else for (let at = 0; at < length; at++) output[written + at] = slots[slot + SLOT.translationAt + 1 + at] ?? 0;
      written += length;
    }
    return output.toString('utf8', 0, written);
  };
}
