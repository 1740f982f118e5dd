interface Waiter<Seat> {
  rank: number;
  admit: (seat: Seat) => void;
}

/** Lends out a fixed set of seats, to the highest rank first and otherwise in order of arrival. */
export class Turns<Seat extends object> {
  readonly #free: Seat[];
  readonly #waiting: Waiter<Seat>[] = [];

  constructor(seats: readonly Seat[]) {
    this.#free = [...seats];
  }

  async take<T>(rank: number, work: (seat: Seat) => Promise<T>): Promise<T> {
    const seat = this.#free.pop() ?? (await this.#wait(rank));
    try {
      return await work(seat);
    } finally {
      const next = this.#waiting.shift();
      if (next) next.admit(seat);
      else this.#free.push(seat);
    }
  }

  #wait(rank: number): Promise<Seat> {
    return new Promise((admit) => {
      const place = this.#waiting.findLastIndex((waiter) => waiter.rank >= rank) + 1;
      this.#waiting.splice(place, 0, { rank, admit });
    });
  }
}
