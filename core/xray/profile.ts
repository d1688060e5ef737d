/**
 * Profile-likelihood intervals, as XSPEC's `error` finds them: how far each parameter can go, with the others refitted,
 * before the statistic reaches a ceiling.
 */

import { clamp } from "../statistics.ts";
import type { Folder } from "./folder.ts";
import { type Box, descend, type Solution } from "./likelihood.ts";
import { NORM } from "./parameters.ts";
import { quadraticAt, type Valley, valleys } from "./quadratic.ts";

/** Within this distance in every coordinate, the parabola is exact for the purpose. */
const LINEAR = 0.02;
/** The first step goes no further than this, since the parabola says little about a flat valley. */
const FIRST_STEP = 1.2;
const MAX_STEPS = 9;
const SIDES = [-1, 1];

export interface Region {
  /** Each parameter's ends, as coordinates. */
  low: number[];
  high: number[];
  /** Solutions on the region's edge. */
  edge: number[][];
  /** The best solution met on the way. */
  best: Solution;
}

/** Adds a point to the region's edge, and stretches these parameters' intervals to hold it. */
export function stretch(region: Region, point: number[], parameters = [0, 1, 2, 3, 4]): void {
  for (const i of parameters) {
    region.low[i] = Math.min(region.low[i], point[i]);
    region.high[i] = Math.max(region.high[i], point[i]);
  }
  region.edge.push(point);
}

/** A refitted point at distance t. `height` is the root of its rise over the allowed one: 1 at the ceiling. */
interface Step {
  t: number;
  height: number;
  point: number[];
}

const between = (a: number[], b: number[], share: number, { lower, upper }: Box) =>
  a.map((value, i) => clamp(value + share * (b[i] - value), lower[i], upper[i]));

/** The line through two steps, at distance t. */
const along = (a: Step, b: Step, t: number, box: Box) => between(a.point, b.point, (t - a.t) / (b.t - a.t), box);
const crossing = (a: Step, b: Step) => a.t + ((1 - a.height) * (b.t - a.t)) / (b.height - a.height);

/** Follows parameter i from the first guess to the ceiling, or to its bound. */
function follow(refit: (point: number[]) => Step, origin: Step, guess: number[], room: number, box: Box): number[] {
  let [before, inner] = [origin, origin];
  let outer: Step | undefined;
  let next = guess;
  for (let count = 1; ; count++) {
    const step = refit(next);
    if (step.height > 1) outer = step;
    else if (step.t >= room - 1e-9) return step.point;
    else [before, inner] = [inner, step];

    const [a, b] = outer ? [inner, outer] : [before, inner];
    const rises = b.height > a.height;
    let t = rises ? crossing(a, b) : Infinity;
    const isNear = Math.abs(step.height - 1) < 0.12 && Math.abs(t - step.t) < 0.2 * step.t;
    if (isNear || (outer && (count >= MAX_STEPS || b.t - a.t < 0.05 * a.t))) return along(a, b, Math.min(t, room), box);
    // A plateau that ends in a wall would hold the secant at its inner end.
    t = outer ? Math.max(t, a.t + (count > 1 ? 0.25 : 0.02) * (b.t - a.t)) : Math.min(t, 3 * b.t + 0.01);
    next = along(a, b, !outer && count >= MAX_STEPS ? room : Math.min(t, room), box);
  }
}

/**
 * The region about `centre` in which the statistic is under `ceiling`. `folder.sums` must be those of the centre.
 * Without `refine`, it is the parabola's, and nothing is evaluated.
 */
export function profile(folder: Folder, box: Box, centre: Solution, ceiling: number, refine: boolean): Region {
  const { point } = centre;
  const rise = ceiling - centre.cost;
  const region: Region = { low: [...point], high: [...point], edge: [], best: centre };
  const descent = { maxEvaluations: 15, tolerance: 0.04 * rise, damping: 1e-6, rival: ceiling + 3 * rise };

  const roomOf = (i: number, side: number) => (side > 0 ? box.upper[i] - point[i] : point[i] - box.lower[i]);

  const walk = (i: number, side: number, first: number[]) => {
    const held = { lower: [...box.lower], upper: [...box.upper] };
    const refit = (start: number[]): Step => {
      held.lower[i] = held.upper[i] = start[i];
      const found = descend(folder, held, start, descent);
      if (found.cost < region.best.cost) region.best = found;
      const height = Math.sqrt(Math.max(0, found.cost - centre.cost) / rise);
      return { t: Math.abs(start[i] - point[i]), height, point: found.point };
    };
    return follow(refit, { t: 0, height: 0, point }, first, roomOf(i, side), box);
  };

  const reach = (i: number, side: number, { direction, slope, stiffness }: Valley) => {
    const lean = Math.max(0, side * slope);
    const t = Math.min(roomOf(i, side), rise / (lean + Math.sqrt(lean * lean + stiffness * rise)));
    const unit = point.map((value, j) => value + side * direction[j]);
    const guess = between(point, unit, t, box);
    const furthest = t * Math.max(...direction.slice(0, NORM).map(Math.abs));
    const meetsBound = guess.some((value, j) => value !== point[j] + t * (unit[j] - point[j]));
    const first = between(point, unit, t * Math.min(1, FIRST_STEP / furthest), box);
    const isExact = furthest < LINEAR && !meetsBound;
    return !refine || isExact || first[i] === point[i] ? guess : walk(i, side, first);
  };

  valleys(quadraticAt(point, folder.sums, box), box).forEach((valley, i) => {
    if (valley) for (const side of SIDES) stretch(region, reach(i, side, valley), [i]);
  });
  // One parameter's walk may have reached a branch of the valley that another's missed.
  for (let i = 0; refine && i < point.length; i++) {
    for (const side of SIDES) {
      const own = side * ((side > 0 ? region.high[i] : region.low[i]) - point[i]);
      const outermost = region.edge.reduce((a, b) => (side * b[i] > side * a[i] ? b : a), point);
      if (side * (outermost[i] - point[i]) > 1.15 * own + 1e-9) stretch(region, walk(i, side, outermost), [i]);
    }
  }
  return region;
}
