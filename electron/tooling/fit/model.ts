/** One question: the signals of each candidate, and the share of the question's evidence that each is. */
export interface Example {
  rows: number[][];
  shares: number[];
  /** How many messages its evidence is, among the candidates or not. */
  evidence: number;
  /** How much it counts in a fit. */
  weight: number;
}

/** Draws each weight a little towards 0. */
const SHRINKAGE = 5e-4;
const LONGEST_STEP = 1.2;
/** A candidate with less chance than this hardly moves a fit, and most are such. */
const NEGLIGIBLE = 1e-4;
const HITS = 10;

const at = (values: ArrayLike<number> | undefined, index: number): number => values?.[index] ?? 0;
const scoreOf = (row: readonly number[], weights: readonly number[]): number =>
  row.reduce((sum, value, index) => sum + value * at(weights, index), 0);

/** Gauss-Jordan. Each equation ends with its right side, and the matrix is positive definite, so it needs no pivots. */
function solve(equations: Float64Array[]): number[] {
  equations.forEach((pivot, place) => {
    for (const other of equations) {
      const ratio = other === pivot ? 0 : at(other, place) / at(pivot, place);
      other.forEach((value, index) => (other[index] = value - ratio * at(pivot, index)));
    }
  });
  return equations.map((equation, place) => at(equation, equations.length) / at(equation, place));
}

function addExample(equations: Float64Array[], { rows, shares, weight }: Example, weights: readonly number[]): void {
  const odds = rows.map((row) => Math.exp(scoreOf(row, weights)));
  const allOdds = odds.reduce((sum, each) => sum + each, 0);
  const found = shares.reduce((sum, each) => sum + each, 0);
  const expected = weights.map((_, signal) =>
    rows.reduce((sum, row, index) => sum + (at(row, signal) * at(odds, index)) / allOdds, 0),
  );
  rows.forEach((row, index) => {
    const chance = (weight * found * at(odds, index)) / allOdds;
    if (chance < weight * NEGLIGIBLE && at(shares, index) === 0) return;
    const surprise = row.map((value, signal) => value - at(expected, signal));
    equations.forEach((equation, one) => {
      for (let other = 0; other < weights.length; other++)
        equation[other] = at(equation, other) + chance * at(surprise, one) * at(surprise, other);
      equation[weights.length] = at(equation, weights.length) + weight * at(shares, index) * at(surprise, one);
    });
  });
}

/** The weights under which a softmax of the scores makes the evidence likeliest, by Newton's method. */
export function fit(examples: readonly Example[], start: readonly number[], steps: number, without = -1): number[] {
  let weights = start.map((weight, place) => (place === without ? 0 : weight));
  for (let step = 0; step < steps; step++) {
    const equations = weights.map((weight, place) => {
      const equation = new Float64Array(weights.length + 1);
      equation[place] = place === without ? Number.MAX_SAFE_INTEGER : SHRINKAGE;
      equation[weights.length] = -SHRINKAGE * weight;
      return equation;
    });
    for (const example of examples) addExample(equations, example, weights);
    const change = solve(equations);
    const damping = Math.max(1, ...change.map((each) => Math.abs(each) / LONGEST_STEP));
    weights = weights.map((weight, place) => weight + at(change, place) / damping);
  }
  return weights;
}

/** Recall@10, and nDCG@10, which also tells the first place from the tenth. */
export function judge(
  { rows, shares, evidence }: Example,
  weights: readonly number[],
): { recall: number; ndcg: number } {
  const first = rows
    .map((row, index) => ({ score: scoreOf(row, weights), share: at(shares, index) }))
    .sort((a, b) => b.score - a.score)
    .slice(0, HITS);
  const gain = (hits: readonly boolean[]): number =>
    hits.reduce((sum, hit, place) => sum + Number(hit) / Math.log2(place + 2), 0);
  return {
    recall: first.reduce((sum, { share }) => sum + share, 0),
    ndcg: gain(first.map(({ share }) => share > 0)) / gain(new Array<boolean>(Math.min(HITS, evidence)).fill(true)),
  };
}
