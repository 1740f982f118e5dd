interface Offer {
  seq: number;
  score: number;
}

const isWorse = (one: Offer, other: Offer): boolean => (one.score - other.score || one.seq - other.seq) < 0;

/** Keeps the highest-scoring of the blocks offered to it. Of equals it keeps the newer. */
export class Best {
  /** A score below this cannot get in: a hot loop checks it before any dearer test. */
  bar = -Infinity;
  readonly #size: number;
  /** Once it is full, a heap with the worst at its root. */
  readonly #kept: Offer[] = [];

  constructor(size: number) {
    this.#size = size;
  }

  offer(seq: number, score: number): void {
    if (!(score >= this.bar)) return;
    const kept = this.#kept;
    if (kept.length === this.#size) this.#displaceWorst({ seq, score });
    else if (kept.push({ seq, score }) === this.#size) kept.sort((a, b) => a.score - b.score || a.seq - b.seq);
    else return;
    this.bar = kept[0]?.score ?? Infinity;
  }

  /** Best first. */
  seqs(): number[] {
    return this.#kept.toSorted((a, b) => b.score - a.score || b.seq - a.seq).map(({ seq }) => seq);
  }

  #displaceWorst(offer: Offer): void {
    const kept = this.#kept;
    if (!kept[0] || isWorse(offer, kept[0])) return;
    let place = 0;
    for (let left = kept[1]; left; left = kept[2 * place + 1]) {
      const right = kept[2 * place + 2];
      const worse = right && isWorse(right, left) ? right : left;
      if (isWorse(offer, worse)) break;
      kept[place] = worse;
      place = 2 * place + (worse === left ? 1 : 2);
    }
    kept[place] = offer;
  }
}
