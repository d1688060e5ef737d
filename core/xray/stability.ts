/**
 * When the model does not describe the data, a parameter may only be soaking up what the model lacks in one part of the
 * band, as Γ does in soft states. Leaving out each part in turn shows it: a jackknife, to first order.
 */

import { clamp } from "../statistics.ts";
import type { Counts } from "./counts.ts";
import type { Prediction } from "./folder.ts";
import { type Box, thawedOf } from "./likelihood.ts";
import { NORM } from "./parameters.ts";
import { covarianceOf, newtonStep, type Quadratic } from "./quadratic.ts";

const PARTS = 6;
/** Noise alone moves a parameter too, with the variance that it gains without the part. A move must be this many σ. */
const SIGNIFICANT = 3;
/** If its error grows more than this, the part is where the parameter is measured, and the rest cannot check it. */
const STILL_MEASURED = 3;

/** Where the best fit would go without each part of the band. */
export function withoutEachPart(
  point: number[],
  quadratic: Quadratic,
  prediction: Prediction,
  counts: Counts,
  box: Box,
) {
  const { jacobian, weights } = prediction;
  const edge = (part: number) => Math.round((part * weights.length) / PARTS);
  return Array.from({ length: PARTS }, (_, part) => {
    const curvature = [...quadratic.curvature];
    const gradient = [...quadratic.gradient];
    const [first, end] = [edge(part), edge(part + 1)];
    for (let i = 0; i < 5; i++) {
      const column = jacobian[i];
      for (let bin = first; bin < end; bin++) {
        gradient[i] += weights[bin] * column[bin] * (counts.source[bin] - counts.background[bin] - jacobian[NORM][bin]);
      }
      for (let j = 0; j <= i; j++) {
        let share = 0;
        for (let bin = first; bin < end; bin++) share += weights[bin] * column[bin] * jacobian[j][bin];
        // A sliver is kept, so that rounding cannot leave less than nothing.
        curvature[5 * i + j] = curvature[5 * j + i] = quadratic.curvature[5 * i + j] - (1 - 1e-5) * share;
      }
    }
    // A parameter that was pressed against a bound takes part only if it would now leave it.
    let [chosen, step] = [thawedOf(box), [0]];
    for (let before = Infinity; chosen.length < before; ) {
      before = chosen.length;
      step = newtonStep(curvature, chosen, (i) => gradient[i]);
      chosen = chosen.filter((i) => quadratic.free.includes(i) || step[i] * quadratic.gradient[i] > 0);
    }
    // All of the step is cut short where any of it meets a bound, so that it stays in the valley.
    const share = Math.min(
      ...step.map((move, i) => (move ? (clamp(point[i] + move, box.lower[i], box.upper[i]) - point[i]) / move : 1)),
    );
    const [without, whole] = [curvature, quadratic.curvature].map((matrix) => covarianceOf(matrix, chosen));
    return {
      point: point.map((value, i) => value + share * step[i]),
      isSignificant: step.map((move, i) => {
        const [variance, before] = [without[6 * i], whole[6 * i]];
        return move * move > SIGNIFICANT ** 2 * (variance - before) && variance < STILL_MEASURED ** 2 * before;
      }),
    };
  });
}
