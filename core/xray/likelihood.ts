/**
 * The statistic as a function of nH, Γ, fsc and kT, with the normalisation at its best for each. Taking the
 * normalisation out (variable projection: Golub & Pereyra 1973) straightens the valley in which it trades with kT.
 */
import { type Descent, minimise } from "../optimise.ts";
import { clamp } from "../statistics.ts";
import type { Folder } from "./folder.ts";
import { NORM, type Point } from "./parameters.ts";

/** The allowed points. A frozen parameter's bounds are equal. */
export interface Box {
  lower: number[];
  upper: number[];
}

export const thawedOf = ({ lower, upper }: Box) => [0, 1, 2, 3, 4].filter((i) => lower[i] < upper[i]);

export interface Solution {
  point: number[];
  cost: number;
}

/** Where `Folder.sums` holds the curvature's row for the normalisation. */
const NORM_ROW = 5 + 5 * NORM;

/**
 * Returns the cost at the best normalisation, and writes half its gradient (4), half its curvature (4 × 4), and that
 * ln norm, at gradient[NORM]. The last small step in the normalisation is taken on the quadratic model.
 */
export function evaluateShape(folder: Folder, box: Box, shape: Point, gradient: Float64Array, curvature: Float64Array) {
  const [low, high, sums] = [box.lower[NORM], box.upper[NORM], folder.sums];
  folder.fold(shape);
  let logNorm = low < high ? clamp(folder.matchingNorm(), low, high) : low;
  let cost = 0;
  let step = 0;
  let stiffness = 0;
  for (let pass = 0; pass < 4; pass++) {
    logNorm += step;
    cost = folder.differentiate(logNorm);
    stiffness = sums[NORM_ROW + NORM] + 1e-30;
    step = clamp(logNorm + Math.log(clamp(1 - sums[NORM] / stiffness, 0.2, 5)), low, high) - logNorm;
    const gain = -step * (2 * sums[NORM] + stiffness * step);
    cost -= gain;
    if (Math.abs(gain * step) < 0.003 + 1e-5 * cost) break;
  }
  logNorm += step;
  const compliance = logNorm > low + 1e-9 && logNorm < high - 1e-9 ? 1 / stiffness : 0;
  const shift = compliance > 0 ? -sums[NORM] * compliance : step;
  for (let i = 0; i < NORM; i++) {
    const coupling = sums[NORM_ROW + i];
    gradient[i] = sums[i] + coupling * shift;
    for (let j = 0; j < NORM; j++) {
      curvature[i * NORM + j] = sums[5 + 5 * i + j] - coupling * sums[NORM_ROW + j] * compliance;
    }
    curvature[i * NORM + i] = Math.max(0, curvature[i * NORM + i]);
  }
  gradient[NORM] = clamp(logNorm, low, high);
  return cost;
}

/** Descents that come this close in every coordinate share their fate. */
const SAME_PATH = 0.2;

function isOnPath(shape: Point, path: number[]): boolean {
  for (let at = 0; at < path.length; at += NORM) {
    let i = 0;
    while (i < NORM && Math.abs(shape[i] - path[at + i]) < SAME_PATH) i++;
    if (i === NORM) return true;
  }
  return false;
}

/**
 * Goes downhill from the first four coordinates of `start`. With `trodden`, the shapes that earlier descents passed,
 * it adds its own, and gives up on meeting one of them: the cost is then infinite.
 */
export function descend(folder: Folder, box: Box, start: Point, descent: Descent, trodden?: number[]): Solution {
  const path: number[] = [];
  let least = Infinity;
  let logNorm = box.lower[NORM];
  let hasMet = false;
  const evaluate = (shape: Float64Array, gradient: Float64Array, curvature: Float64Array) => {
    if (trodden && isOnPath(shape, trodden)) {
      hasMet = true;
      // No slope, at a cost below all others, ends the descent.
      gradient.fill(0);
      return -1e30;
    }
    const cost = evaluateShape(folder, box, shape, gradient, curvature);
    if (cost < least) {
      least = cost;
      logNorm = gradient[NORM];
      if (trodden) path.push(shape[0], shape[1], shape[2], shape[3]);
    }
    return cost;
  };
  const shape = [start[0], start[1], start[2], start[3]];
  const { x, cost } = minimise({ lower: box.lower, upper: box.upper, evaluate }, shape, descent);
  trodden?.push(...path);
  return { point: [x[0], x[1], x[2], x[3], logNorm], cost: hasMet ? Infinity : cost };
}
