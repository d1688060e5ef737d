/** The statistic's parabola about a solution: its covariance, and the valley along which each parameter can move. */
import { factorise, solveFactorised } from "../linear.ts";
import type { Box } from "./likelihood.ts";

export interface Quadratic {
  /** Half the gradient. */
  gradient: number[];
  /** Half the Hessian, 5 × 5, plus a prior as wide as the ranges, which keeps a flat direction finite. */
  curvature: number[];
  /** The parameters that are neither frozen nor pressed against a bound. */
  free: number[];
}

export function quadraticAt(point: number[], sums: Float64Array, { lower, upper }: Box): Quadratic {
  const quadratic: Quadratic = { gradient: [], curvature: [], free: [] };
  for (let i = 0; i < 25; i++) quadratic.curvature.push(sums[5 + i]);
  for (let i = 0; i < 5; i++) {
    quadratic.gradient.push(sums[i]);
    if (upper[i] === lower[i]) continue;
    quadratic.curvature[6 * i] += 12 / (upper[i] - lower[i]) ** 2 + 1e-13 * sums[5 + 6 * i];
    const pressed = (point[i] <= lower[i] && sums[i] > 0) || (point[i] >= upper[i] && sums[i] < 0);
    if (!pressed) quadratic.free.push(i);
  }
  return quadratic;
}

const [block, column] = [new Float64Array(25), new Float64Array(5)];

/** The inverse of the curvature among the `chosen` parameters, 5 × 5, with zeros for the others. */
export function covarianceOf(curvature: number[], chosen: number[]): number[] {
  const n = chosen.length;
  for (let a = 0; a < n; a++) for (let b = 0; b < n; b++) block[a * n + b] = curvature[5 * chosen[a] + chosen[b]];
  if (!factorise(block, n)) throw new Error("The fit's curvature is not positive definite.");
  const covariance = new Array<number>(25).fill(0);
  for (let a = 0; a < n; a++) {
    for (let b = 0; b < n; b++) column[b] = a === b ? 1 : 0;
    solveFactorised(block, n, column);
    for (let b = 0; b < n; b++) covariance[5 * chosen[a] + chosen[b]] = column[b];
  }
  return covariance;
}

/** How far the `chosen` parameters move to cancel half a gradient. */
export function newtonStep(curvature: number[], chosen: number[], gradient: (i: number) => number): number[] {
  const covariance = covarianceOf(curvature, chosen);
  const step = [0, 0, 0, 0, 0];
  for (const j of chosen) {
    const slope = gradient(j);
    for (const i of chosen) step[i] -= covariance[5 * i + j] * slope;
  }
  return step;
}

/** When parameter i moves by t, the point moves by t × direction, and the statistic rises by 2 slope t + stiffness t². */
export interface Valley {
  direction: number[];
  slope: number;
  stiffness: number;
}

export function valleys({ gradient, curvature, free }: Quadratic, { lower, upper }: Box): (Valley | undefined)[] {
  const common = covarianceOf(curvature, free);
  return gradient.map((slope, i) => {
    if (lower[i] === upper[i]) return undefined;
    const isFree = free.includes(i);
    const covariance = isFree ? common : covarianceOf(curvature, [...free, i]);
    const stiffness = 1 / covariance[6 * i];
    const direction = covariance.slice(5 * i, 5 * i + 5).map((value) => value * stiffness);
    return { direction, slope: isFree ? 0 : slope, stiffness };
  });
}
