/** Parameters over the whole range, for sources that give at least 1e4 counts in 1 ks (Tregidga et al. 2024, 2.2). */
import { createRandom, type Random } from "../../core/random.ts";
import { sum } from "../../core/statistics.ts";
import { LOWER, UPPER } from "../../core/xray/parameters.ts";

export const MIN_COUNTS = 1e4;
export const FIDUCIAL_EXPOSURE_S = 1000;
/** About where a channel's counts would overflow a 32-bit integer. */
const MAX_COUNTS = 1e11;
const SLICES = 12;

export interface Source {
  point: number[];
  /** Counts/s in each bin. */
  rates: Float64Array;
}

/**
 * The threshold favours hot, bright discs. So, as in the paper, each slice of each parameter is drawn the more often,
 * the less often it was accepted in a pilot run. Some corners stay out of reach whatever the weights.
 */
export function createPrior(ratesAt: (point: number[]) => Float64Array): (random: Random) => Source {
  let weights = LOWER.map(() => new Array<number>(SLICES).fill(1));
  const drawSlice = (random: Random, row: number[]) => {
    let left = random.uniform(0, sum(row));
    const slice = row.findIndex((weight) => {
      left -= weight;
      return left < 0;
    });
    return Math.max(0, slice);
  };
  const draw = (random: Random) => {
    for (;;) {
      const slices = weights.map((row) => drawSlice(random, row));
      const point = slices.map((slice, i) => LOWER[i] + ((slice + random.uniform()) / SLICES) * (UPPER[i] - LOWER[i]));
      const rates = ratesAt(point);
      const counts = sum(rates) * FIDUCIAL_EXPOSURE_S;
      if (counts >= MIN_COUNTS && counts <= MAX_COUNTS) return { point, rates, slices };
    }
  };
  const pilot = createRandom(0);
  for (let round = 0; round < 2; round++) {
    const accepted = LOWER.map(() => new Array<number>(SLICES).fill(20));
    for (let n = 0; n < 2000; n++) for (const [i, slice] of draw(pilot).slices.entries()) accepted[i][slice]++;
    weights = weights.map((row, i) => row.map((weight, slice) => weight / Math.sqrt(accepted[i][slice])));
  }
  return draw;
}
