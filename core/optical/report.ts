/** Turns a line's assessment into its result. */
import type { Model } from "../network/types.ts";
import { significant } from "../result.ts";
import type { Assessment } from "./assess.ts";
import { byClass, classesOf, isAbsent, isForeign, likeliest, shareOf } from "./classes.ts";
import { curvesOf } from "./curves.ts";
import { excessOf } from "./excess.ts";
import { TROUGH_CLASSES } from "./judge.ts";
import { isOutflow } from "./lines.ts";
import { measure } from "./measure.ts";
import { monteCarlo } from "./monte-carlo.ts";
import type { OpticalOptions } from "./options.ts";
import { discOf } from "./render.ts";
import type { ClassifiedLine, LineResult } from "./results.ts";
import { isGeneral, type Setup } from "./setup.ts";
import { solve } from "./solution.ts";
import { outflowOf } from "./verdict.ts";

export function reportLine(
  { prepared, fits, probabilities, widenings }: Assessment,
  setup: Setup,
  model: Model,
  options: OpticalOptions,
): LineResult {
  const { line } = prepared;
  const wantsCurves = options.include.includes("curves");
  if (isAbsent(probabilities, setup)) {
    const reason = "There is no emission and no blueshifted trough, at most absorption at rest.";
    return { line, status: "no-line", reason, ...(wantsCurves && { curves: curvesOf(prepared, setup) }) };
  }

  const classes = classesOf(probabilities, setup);
  const kind = likeliest(classes);
  const outlier = isForeign(probabilities) || (fits !== undefined && fits.reduced > setup.thresholds.misfit);
  // A general model's noise holds the weak lines too, and its fits are not expected to reach it.
  const noise = prepared.noise * (fits && !isGeneral(setup) && !outlier ? Math.sqrt(fits.variance) : 1);
  const { detected, byLine, none } = setup.thresholds;
  const thresholds = { detected: byLine?.[line] ?? detected, none };
  const result: ClassifiedLine = {
    line,
    status: "ok",
    class: kind,
    probabilities: byClass(classes),
    outflow: outflowOf(shareOf(classes, isOutflow), setup.prior.line, thresholds, !outlier),
    outlier,
    measurements: { snr: significant(1 / noise, 3) },
  };

  const solution = fits && solve(prepared, setup, fits, kind);
  if (fits && solution && !isForeign(probabilities)) {
    const widening = widenings[TROUGH_CLASSES.indexOf(kind)] ?? 1;
    Object.assign(result.measurements, measure(prepared, setup, fits, solution, widening));
  }
  if (wantsCurves) result.curves = curvesOf(prepared, setup, solution);
  if (prepared.normalisation.kind === "raised") {
    // These are in units of a continuum that is not known.
    const { snr, equivalentWidthA, absorptionDepth, depthLimit, ...others } = result.measurements;
    result.measurements = others;
  } else if (solution) {
    const excess = excessOf(prepared, setup, discOf(solution.layout, solution.x));
    if (excess) result.excess = excess;
  }
  if (options.monteCarlo > 0) result.monteCarlo = monteCarlo(prepared, setup, model.networks, options);
  return result;
}
