import { significant } from "../../../core/result.ts";
import { sum } from "../../../core/statistics.ts";

/** The share of `items` that pass, to four digits; null when there are none. */
export const rate = <T>(items: T[], test: (item: T) => boolean): number | null =>
  items.length > 0 ? significant(items.filter(test).length / items.length, 4) : null;

export interface Guess {
  truth: string;
  guess: string;
}

/** Rows are the truth, columns the answer. */
export function confusionOf(guesses: Guess[], labels: readonly string[]) {
  const matrix = labels.map(() => labels.map(() => 0));
  for (const { truth, guess } of guesses) matrix[labels.indexOf(truth)][labels.indexOf(guess)]++;
  const byClass = labels.map((label, i) => {
    const [hits, wanted] = [matrix[i][i], sum(matrix[i])];
    const claimed = matrix.reduce((sum, row) => sum + row[i], 0);
    const scores = { precision: hits / claimed, recall: hits / wanted, f1: (2 * hits) / (claimed + wanted) };
    return [
      label,
      Object.fromEntries(Object.entries(scores).map(([name, value]) => [name, significant(value || 0, 4)])),
    ];
  });
  return { labels, matrix, byClass: Object.fromEntries(byClass) };
}

export interface Forecast {
  probability: number;
  happened: boolean;
}

const FALSE_RATES = [0.001, 0.003, 0.01, 0.02, 0.05, 0.1, 0.3];

/** The area under the ROC curve, and its true-positive rate at some false-positive rates. Ties are shared. */
export function rocOf(forecasts: Forecast[]) {
  const positives = forecasts.filter(({ happened }) => happened).length;
  const negatives = forecasts.length - positives;
  const levels = [...Map.groupBy(forecasts, ({ probability }) => probability)].sort(([a], [b]) => b - a);
  const truePositiveRates = FALSE_RATES.map(() => 0);
  let [hits, misses, area] = [0, 0, 0];
  for (const [, tied] of levels) {
    const found = tied.filter(({ happened }) => happened).length;
    area += (tied.length - found) * (hits + found / 2);
    hits += found;
    misses += tied.length - found;
    FALSE_RATES.forEach((allowed, i) => {
      if (misses <= allowed * negatives) truePositiveRates[i] = significant(hits / positives || 0, 4);
    });
  }
  return {
    area: significant(area / (positives * negatives) || 0, 5),
    falsePositiveRates: FALSE_RATES,
    truePositiveRates,
  };
}

/** The expected calibration error over ten equal bins of probability, with the bins. */
export function calibrationOf(forecasts: Forecast[]) {
  const groups = [...Map.groupBy(forecasts, ({ probability }) => Math.min(9, Math.floor(10 * probability)))];
  const bins = groups
    .sort(([a], [b]) => a - b)
    .map(([, bin]) => ({
      count: bin.length,
      promised: significant(bin.reduce((sum, { probability }) => sum + probability, 0) / bin.length, 3),
      observed: rate(bin, ({ happened }) => happened) ?? 0,
    }));
  const error =
    bins.reduce((sum, bin) => sum + bin.count * Math.abs(bin.promised - bin.observed), 0) / forecasts.length;
  return { expectedError: significant(error, 3), bins };
}

/** The share that pass within each interval of some quantity, for the items that have it. */
export function rateAgainst<T>(
  items: T[],
  quantity: (item: T) => number | undefined,
  edges: number[],
  test: (item: T) => boolean,
) {
  return edges.slice(1).map((to, i) => {
    const bin = items.filter(
      (item) => (quantity(item) ?? Number.NaN) >= edges[i] && (quantity(item) ?? Number.NaN) < to,
    );
    return { from: edges[i], to, count: bin.length, rate: rate(bin, test) };
  });
}
