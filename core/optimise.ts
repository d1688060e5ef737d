import { factorise, solveFactorised } from "./linear.ts";
import { clamp } from "./statistics.ts";

/** A χ²-like cost over a box. A parameter whose bounds are equal is frozen. */
export interface Objective {
  lower: ArrayLike<number>;
  upper: ArrayLike<number>;
  /** Returns the cost. Writes half its gradient, and half its Gauss-Newton Hessian (JᵀJ, n × n, both triangles). */
  evaluate(x: Float64Array, gradient: Float64Array, curvature: Float64Array): number;
}

export interface Descent {
  maxEvaluations?: number;
  /** Stop when a step promises less than this, plus `relativeTolerance` of the cost. */
  tolerance?: number;
  relativeTolerance?: number;
  /** A cost that is already known. The descent stops once it has no prospect of getting below it. */
  rival?: number;
  /** The first damping, as a share of the curvature's diagonal. */
  damping?: number;
}

export interface Minimum {
  x: number[];
  cost: number;
  gradient: number[];
  curvature: number[];
  evaluations: number;
}

const MAX_PARAMETERS = 32;
/** The largest step, as a share of a parameter's range, that a nearly flat direction is trusted with. */
const TRUST = 0.3;

const vector = () => new Float64Array(MAX_PARAMETERS);
const matrix = () => new Float64Array(MAX_PARAMETERS ** 2);
const point = () => ({ x: vector(), gradient: vector(), curvature: matrix() });
type Point = ReturnType<typeof point>;

// Descents are synchronous and never nest, so they share their work space: typed arrays are slow to allocate.
const points = [point(), point()];
const system = matrix();
const solution = vector();
const step = vector();
const free = new Int32Array(MAX_PARAMETERS);

/** The damped Newton step. A parameter that it would carry past a bound stops there, and the rest are solved again. */
function boundedStep({ lower, upper }: Objective, { x, gradient, curvature }: Point, n: number, damping: number) {
  let m = 0;
  for (let i = 0; i < n; i++) {
    step[i] = 0;
    const pinned = (x[i] <= lower[i] && gradient[i] >= 0) || (x[i] >= upper[i] && gradient[i] <= 0);
    if (!pinned && upper[i] > lower[i]) free[m++] = i;
  }
  for (let pass = 0; pass < 3 && m > 0; pass++) {
    for (let a = 0; a < m; a++) {
      const i = free[a];
      for (let b = 0; b < a; b++) system[a * m + b] = curvature[i * n + free[b]];
      const reach = TRUST * (upper[i] - lower[i]);
      system[a * m + a] = curvature[i * n + i] * (1 + damping) + Math.sqrt(damping) / (reach * reach);
      let force = -gradient[i];
      if (pass > 0) for (let j = 0; j < n; j++) force -= curvature[i * n + j] * step[j];
      solution[a] = force;
    }
    if (!factorise(system, m)) return false;
    solveFactorised(system, m, solution);
    let inside = 0;
    for (let a = 0; a < m; a++) {
      const i = free[a];
      const target = x[i] + solution[a];
      if (target < lower[i]) step[i] = lower[i] - x[i];
      else if (target > upper[i]) step[i] = upper[i] - x[i];
      else {
        solution[inside] = solution[a];
        free[inside++] = i;
      }
    }
    const settled = inside === m;
    m = inside;
    if (settled) break;
  }
  for (let a = 0; a < m; a++) step[free[a]] = solution[a];
  return true;
}

/** A step to a bound ends exactly on it. A last bit short, the parameter would count as free. */
const moved = (x: number, by: number, low: number, high: number) =>
  by <= low - x ? low : by >= high - x ? high : clamp(x + by, low, high);

/** The fall in cost that the quadratic model promises for `step`. */
function promisedGain({ gradient, curvature }: Point, n: number): number {
  let gain = 0;
  for (let i = 0; i < n; i++) {
    let row = 0;
    for (let j = 0; j < i; j++) row += curvature[i * n + j] * step[j];
    gain -= step[i] * (2 * gradient[i] + 2 * row + curvature[i * n + i] * step[i]);
  }
  return gain;
}

function copy(values: Float64Array, length: number): number[] {
  const out = new Array<number>(length);
  for (let i = 0; i < length; i++) out[i] = values[i];
  return out;
}

/**
 * Levenberg-Marquardt in a box, with Nielsen's (1999) damping rule. The arrays handed to `evaluate` are longer than
 * the number of parameters, and are reused.
 */
export function minimise(objective: Objective, start: ArrayLike<number>, descent: Descent = {}): Minimum {
  const { maxEvaluations = 50, tolerance = 0.01, relativeTolerance = 0, rival = Infinity } = descent;
  const { lower, upper } = objective;
  const n = start.length;
  let [here, trial] = points;
  for (let i = 0; i < n; i++) here.x[i] = clamp(start[i], lower[i], upper[i]);
  let cost = objective.evaluate(here.x, here.gradient, here.curvature);
  let damping = descent.damping ?? 1e-3;
  let growth = 4;
  let evaluations = 1;

  while (evaluations < maxEvaluations && damping < 1e6) {
    const promise = boundedStep(objective, here, n, damping) ? promisedGain(here, n) : -1;
    const enough = tolerance + relativeTolerance * cost;
    if (promise >= 0 && promise < enough) {
      // Heavy damping also makes steps small. Only an almost undamped step shows a minimum.
      if (damping <= 1e-5 || growth > 4) break;
      damping *= 0.01;
      continue;
    }
    if (promise > 0 && evaluations > 2 && damping < 1e-2 && cost - 4 * promise > rival) break;
    let gain = -1;
    if (promise > 0) {
      for (let i = 0; i < n; i++) trial.x[i] = moved(here.x[i], step[i], lower[i], upper[i]);
      gain = cost - objective.evaluate(trial.x, trial.gradient, trial.curvature);
      evaluations++;
    }
    if (gain > 0) {
      [here, trial] = [trial, here];
      cost -= gain;
      damping = Math.max(1e-9, damping * Math.max(0.1, 1 - ((2 * gain) / promise - 1) ** 3));
      growth = 4;
    } else {
      damping *= growth;
      growth *= 2;
    }
  }
  return {
    x: copy(here.x, n),
    cost,
    gradient: copy(here.gradient, n),
    curvature: copy(here.curvature, n * n),
    evaluations,
  };
}
