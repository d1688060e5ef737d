/** The built-in response's error: smooth distortions of the predicted counts, whose sizes train/xray/calibrate measures. */

import { clamp } from "../../statistics.ts";
import type { Bins } from "../bins.ts";
import type { Shifts } from "../estimates.ts";
import { NORM } from "../parameters.ts";
import { newtonStep } from "../quadratic.ts";
import type { Solved } from "../solve.ts";
import calibration from "./calibration.json" with { type: "json" };

/** Screening usually leaves 47 to 52 detectors. */
const UNKNOWN_DETECTORS = 0.06;

/** Chebyshev polynomials of ln E over 0.29-10 keV. */
export function distortions(energyKev: number, count: number, out: number[] = []): number[] {
  const t = clamp((2 * Math.log(energyKev / 0.29)) / Math.log(10 / 0.29) - 1, -1, 1);
  out[0] = 1;
  out[1] = t;
  for (let order = 2; order < count; order++) out[order] = 2 * t * out[order - 1] - out[order - 2];
  return out;
}

/** A distortion δ of the model moves the best fit by -(JᵀWJ)⁻¹ JᵀW δ. */
export function responseShifts({ prediction, quadratic }: Solved, bins: Bins, detectorsGuessed: boolean): Shifts {
  const { jacobian, weights } = prediction;
  const modes = detectorsGuessed ? [...calibration.errorModes, [UNKNOWN_DETECTORS]] : calibration.errorModes;
  const orders = modes[0].length;
  const pulls = new Float64Array(5 * orders);
  const shapes: number[] = [];
  for (let bin = 0; bin < weights.length; bin++) {
    distortions((bins.lowKev[bin] + bins.highKev[bin]) / 2, orders, shapes);
    for (let i = 0; i < 5; i++) {
      const pull = jacobian[i][bin] * weights[bin] * jacobian[NORM][bin];
      for (let order = 0; order < orders; order++) pulls[5 * order + i] += pull * shapes[order];
    }
  }
  return modes.map((sizes) =>
    newtonStep(quadratic.curvature, quadratic.free, (i) =>
      sizes.reduce((total, size, order) => total + size * pulls[5 * order + i], 0),
    ),
  );
}
