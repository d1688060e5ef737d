import { significant } from "../result.ts";
import { clamp } from "../statistics.ts";
import { thawedOf } from "./likelihood.ts";
import { byParameter, PARAMETER_NAMES, PARAMETERS, toValue, toValues } from "./parameters.ts";
import { covarianceOf } from "./quadratic.ts";
import type { Estimate } from "./results.ts";
import type { Problem, Solved } from "./solve.ts";

const TOUCHING = 1e-5;

/** Shifts of the best fit, each by one standard deviation of an independent error in the response. */
export type Shifts = number[][];

const totalShift = (shifts: Shifts, i: number) => Math.sqrt(shifts.reduce((total, shift) => total + shift[i] ** 2, 0));

export function estimates({ box, sigmas }: Problem, { best, region, alternative, unstable }: Solved, shifts: Shifts) {
  const all = byParameter((name, i): Estimate => {
    const [lower, upper, centre] = [box.lower[i], box.upper[i], best.point[i]];
    const report = (coordinate: number) => significant(toValue(name, coordinate), 7);
    const value = report(centre);
    if (lower === upper) return { value, low: value, high: value, atBound: false, constrained: true, frozen: true };
    const systematic = sigmas * totalShift(shifts, i);
    const low = clamp(centre - Math.hypot(centre - region.low[i], systematic), lower, upper);
    const high = clamp(centre + Math.hypot(region.high[i] - centre, systematic), lower, upper);
    const [openBelow, openAbove] = [low < lower + TOUCHING, high > upper - TOUCHING];
    const { widest } = PARAMETERS[name];
    const isDisputed = unstable.includes(name) || Math.abs((alternative?.point[i] ?? centre) - centre) > widest / 2;
    return {
      value,
      low: report(low),
      high: report(high),
      atBound: centre < lower + TOUCHING || centre > upper - TOUCHING,
      constrained: !openBelow && !openAbove && high - low < sigmas * widest && !isDisputed,
      limit: openBelow === openAbove ? undefined : openBelow ? "upper" : "lower",
    };
  });
  // fsc counts the photons of a power law over all energies, so it means little without that law's slope and seed.
  if (!all.fsc.frozen) all.fsc.constrained &&= all.gamma.constrained && all.kT.constrained;
  return all;
}

/**
 * The covariance of the coordinates, widened as the intervals are. Where the parabola is wider than a parameter's
 * interval, as at a bound, the interval's width is added as a prior.
 */
export function coordinateCovariance({ box, sigmas }: Problem, solved: Solved, shifts: Shifts): number[] {
  const { quadratic, region, goodness } = solved;
  const unit = goodness.widening ** 2;
  const thawed = thawedOf(box);
  const curvature = quadratic.curvature.map((value) => value / unit);
  const loose = covarianceOf(curvature, thawed);
  for (const i of thawed) {
    const allowed = ((region.high[i] - region.low[i]) / sigmas) ** 2 + 1e-12;
    if (loose[6 * i] > allowed) curvature[6 * i] += 1 / allowed - 1 / loose[6 * i];
  }
  return covarianceOf(curvature, thawed).map((value, at) =>
    shifts.reduce((total, shift) => total + shift[Math.floor(at / 5)] * shift[at % 5], value),
  );
}

/** In the parameters' own units. */
export function reportCovariance(covariance: number[], point: number[]): number[][] {
  const values = toValues(point);
  const scales = PARAMETER_NAMES.map((name) => (PARAMETERS[name].log ? values[name] : 1));
  return scales.map((a, i) => scales.map((b, j) => significant(a * b * covariance[5 * i + j], 7)));
}
