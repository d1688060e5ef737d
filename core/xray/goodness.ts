import { sum } from "../statistics.ts";
import type { Counts } from "./counts.ts";
import type { Prediction } from "./folder.ts";
import { NORM } from "./parameters.ts";
import type { Quality } from "./results.ts";

/** A run of bins with enough counts for its residual to be Gaussian. */
export interface Patch {
  first: number;
  end: number;
  net: number;
  model: number;
  sigma: number;
}

export interface Goodness {
  verdict: Quality["verdict"];
  reduced: number;
  widening: number;
  patches: Patch[];
}

const ENOUGH_COUNTS = 10;
/** A correct model is this many sigma above its expected χ² in one test of 200, and each fit has two tests. */
const UNLIKELY = 2.58;
/** A broad, shallow misfit hardly shows bin by bin, so the residuals are also tested in this many long stretches. */
const STRETCHES = 20;
const POOR = 2;

/** pgstat's term for an empty bin has an offset that says nothing about the fit. */
export function residualSigma({ jacobian, terms, weights }: Prediction, counts: Counts, bin: number): number {
  const excess = counts.source[bin] - counts.background[bin] - jacobian[NORM][bin];
  if (counts.statistic === "pgstat" && counts.source[bin] === 0 && counts.backgroundVariance[bin] > 0) {
    return excess * Math.sqrt(weights[bin]);
  }
  return Math.sign(excess) * Math.sqrt(Math.max(0, terms[bin]));
}

function patchesOf(prediction: Prediction, counts: Counts): Patch[] {
  const { source, background, backgroundVariance, statistic } = counts;
  const model = prediction.jacobian[NORM];
  const patches: Patch[] = [];
  let [first, net, predicted, expected, variance] = [0, 0, 0, 0, 0];
  for (let bin = 0; bin < source.length; bin++) {
    net += source[bin] - background[bin];
    predicted += model[bin];
    expected += model[bin] + Math.max(0, background[bin]);
    variance += backgroundVariance[bin];
    const isLast = bin === source.length - 1;
    if (statistic !== "chi2" && expected < ENOUGH_COUNTS && !isLast) continue;
    const sigma =
      statistic === "chi2" || (bin === first && expected >= ENOUGH_COUNTS)
        ? residualSigma(prediction, counts, bin)
        : (net - predicted) / Math.sqrt(Math.max(expected, ENOUGH_COUNTS) + variance);
    patches.push({ first, end: bin + 1, net, model: predicted, sigma });
    first = bin + 1;
    net = predicted = expected = variance = 0;
  }
  return patches;
}

/**
 * With few counts a Poisson statistic says little about goodness of fit, so sparse bins are pooled first. With many,
 * `reduced` is the statistic over its degrees of freedom. Where chance cannot explain it, the intervals widen by its root.
 */
export function judge(prediction: Prediction, counts: Counts, freeParameters: number): Goodness {
  const patches = patchesOf(prediction, counts);
  const reducedOf = (sigmas: number[]) => {
    const dof = Math.max(sigmas.length / 2, sigmas.length - freeParameters);
    const reduced = sigmas.reduce((total, sigma) => total + sigma * sigma, 0) / dof;
    // Wilson & Hilferty (1931): the cube root of a reduced χ² is nearly Gaussian.
    const spread = 2 / (9 * dof);
    return { reduced, isLikely: (Math.cbrt(reduced) - 1 + spread) / Math.sqrt(spread) < UNLIKELY };
  };
  const sigmas = patches.map(({ sigma }) => sigma);
  const size = Math.ceil(sigmas.length / STRETCHES);
  const stretches = Array.from({ length: Math.ceil(sigmas.length / size) }, (_, i) => {
    const run = sigmas.slice(i * size, (i + 1) * size);
    return sum(run) / Math.sqrt(run.length);
  });
  const { reduced, isLikely } = reducedOf(sigmas);
  const isGood = isLikely && reducedOf(stretches).isLikely;
  const verdict = isGood ? "good" : reduced < POOR ? "fair" : "poor";
  return { verdict, reduced, widening: isGood ? 1 : Math.sqrt(Math.max(1, reduced)), patches };
}
