/** Keeps the highest-scoring of the blocks offered to it. Of equals it keeps the newer. */
export class Best {
  /** A score below this cannot get in: a hot loop checks it before any dearer test. */
  bar = -Infinity;
  readonly #size: number;
  #kept: { seq: number; score: number }[] = [];

  constructor(size: number) {
    this.#size = size;
  }

  offer(seq: number, score: number): void {
    if (score >= this.bar && this.#kept.push({ seq, score }) >= 2 * this.#size) this.#trim();
  }

  /** Best first. */
  seqs(): number[] {
    this.#trim();
    return this.#kept.map(({ seq }) => seq);
  }

  #trim(): void {
    this.#kept = this.#kept.sort((a, b) => b.score - a.score || b.seq - a.seq).slice(0, this.#size);
    this.bar = this.#kept[this.#size - 1]?.score ?? -Infinity;
  }
}
