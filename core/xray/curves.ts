import { significant } from "../result.ts";
import { sum } from "../statistics.ts";
import { discPart } from "./continuum.ts";
import { residualSigma } from "./goodness.ts";
import type { Observation } from "./observation.ts";
import { byParameter, FSC, NORM } from "./parameters.ts";
import { covarianceOf } from "./quadratic.ts";
import { BLOCK, forEachBlock, type Response } from "./response.ts";
import type { Folding, Saliency, XrayCurves } from "./results.ts";
import type { Solved } from "./solve.ts";

const rounded = (values: ArrayLike<number>, digits: number) =>
  Array.from(values, (value) => significant(value, digits));

export function curves({ pha, bins, counts, background }: Observation, solved?: Solved): XrayCurves {
  const rates = (countsIn: (bin: number) => number) =>
    bins.lowKev.map((low, bin) => significant(countsIn(bin) / (pha.exposureS * (bins.highKev[bin] - low))));
  const data = {
    energyLowKev: rounded(bins.lowKev, 6),
    energyHighKev: rounded(bins.highKev, 6),
    rate: rates((bin) => counts.source[bin] - counts.background[bin]),
    error: rates((bin) => Math.sqrt(counts.variance[bin] || 1)),
    background: background && rates((bin) => counts.background[bin]),
  };
  if (!solved) return data;
  const { jacobian } = solved.prediction;
  const model = jacobian[NORM];
  const disc = model.map((total, bin) => discPart(total, jacobian[FSC][bin], Math.exp(solved.best.point[FSC])));
  return {
    ...data,
    model: rates((bin) => model[bin]),
    components: { disc: rates((bin) => disc[bin]), scattered: rates((bin) => Math.max(0, model[bin] - disc[bin])) },
    residualSigma: bins.lowKev.map((_, bin) => significant(residualSigma(solved.prediction, counts, bin), 4)),
  };
}

export function folding(
  { pha, bins, counts, instrument }: Observation,
  { energyKev, crossSection, spans, matrix }: Response,
): Folding {
  const rows = bins.lowKev.map(() => energyKev.map(() => 0));
  const area = (instrument.detectors?.count ?? 1) / pha.exposureS;
  const scales = bins.lowKev.map((low, bin) => (area * counts.exposureS[bin]) / (bins.highKev[bin] - low));
  forEachBlock(spans, (first, node, at) => {
    for (let bin = first; bin < Math.min(first + BLOCK, rows.length); bin++) {
      rows[bin][node] = significant(scales[bin] * matrix[at + bin - first]);
    }
  });
  return { energyKev: rounded(energyKev, 8), crossSection: rounded(crossSection, 8), matrix: rows };
}

/**
 * The paper's saliency is the gradient of its network; ours is that of the fit. One sigma more counts in a bin moves
 * the parameters by (JᵀWJ)⁻¹ Jᵀ √W, and the square of that is the bin's share of each one's variance.
 */
export function saliency({ prediction, quadratic }: Solved): Saliency {
  const { jacobian, weights } = prediction;
  const model = jacobian[NORM];
  return byParameter((_, i) => {
    const { curvature, free } = quadratic;
    // A parameter that is frozen or at a bound is judged as if it alone were let go.
    const loosened = curvature.map((value, at) => (at === 6 * i ? value * (1 + 1e-9) + 1e-9 : value));
    const covariance = covarianceOf(loosened, free.includes(i) ? free : [...free, i]);
    const shares = model.map(
      (_, bin) => weights[bin] * sum(jacobian.map((column, j) => covariance[5 * i + j] * column[bin])) ** 2,
    );
    const total = sum(shares) || 1;
    const response = jacobian[i].map((slope, bin) => (model[bin] > 0 ? slope / model[bin] : 0));
    const meanSquare = sum(response.map((value, bin) => value * value * model[bin])) / (sum(model) || 1);
    return {
      information: rounded(
        shares.map((share) => share / total),
        4,
      ),
      response: rounded(response, 4),
      rmsResponse: significant(Math.sqrt(meanSquare), 4),
    };
  });
}
