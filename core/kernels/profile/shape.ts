// The disc's profile before broadening (Smak 1981; Horne & Marsh 1986), as weighted points in u = |v - μ|/V:
//   F(u) ∝ (1/u) ∫ (sin θ / u)^(4-2α) √(1 + q² sin²2θ) dθ,  from asin(u √r₁) to asin(min(1, u)).
// F has square-root cusps at u = 1 and at its edge. With u = sin t inside the peak and u = sin t / √r₁ outside, both
// pieces are smooth in t, so Gauss-Legendre points integrate them to a few parts in 10⁵.
import { all, asin, exp, log, mulAdd, sin } from "../lanes";

const MAX_ORDER: i32 = 96;
const ANGLE_ORDER: i32 = 8;
const HALF_PI = <f32>(Math.PI / 2);

/** For each order that is a multiple of four: its points on [0, 1], then its weights. */
const RULES = memory.data((MAX_ORDER / 4 + 1) * MAX_ORDER * 8, 16);
export const POINTS = memory.data(2 * MAX_ORDER * 4, 16);
/** For each point: its share of the line's flux on one side, and the derivatives by α, r₁ and q. */
export const MASSES = memory.data(2 * MAX_ORDER * 16, 16);
const LANES = memory.data(64, 16);
export let points: i32 = 0;

function rule(order: i32): usize {
  const at = RULES + (order >> 2) * MAX_ORDER * 8;
  if (load<f32>(at) > 0) return at;
  for (let i = 0; i < order; i++) {
    let x = -Math.cos((Math.PI * (i + 0.75)) / (order + 0.5));
    let slope: f64 = 1;
    for (let pass = 0; pass < 4; pass++) {
      let before: f64 = 1;
      let legendre = x;
      for (let n = 2; n <= order; n++) {
        const next = ((2 * n - 1) * x * legendre - (n - 1) * before) / n;
        before = legendre;
        legendre = next;
      }
      slope = (order * (x * legendre - before)) / (x * x - 1);
      x -= legendre / slope;
    }
    store<f32>(at + i * 4, <f32>((x + 1) / 2));
    store<f32>(at + i * 4, <f32>(1 / ((1 - x * x) * slope * slope)), MAX_ORDER * 4);
  }
  return at;
}

function sinSquaredTwice(sine: v128): v128 {
  const square = f32x4.mul(sine, sine);
  return f32x4.mul(f32x4.mul(square, all(4)), f32x4.sub(all(1), square));
}

/** Appends four points at `u`, of widths `du`, whose angles run from `from` to `to`. */
function append(u: v128, du: v128, from: v128, to: v128, alpha: f32, rootR1: f32, q: f32): void {
  const angles = rule(ANGLE_ORDER);
  const span = f32x4.sub(to, from);
  const inverseU = f32x4.div(all(1), u);
  let value = all(0);
  let byAlpha = all(0);
  let byQ = all(0);
  for (let j = 0; j < ANGLE_ORDER; j++) {
    const sine = sin(mulAdd(span, v128.load32_splat(angles + j * 4), from));
    const logRootR = log(f32x4.mul(sine, inverseU));
    const shear = sinSquaredTwice(sine);
    const emerging = f32x4.sqrt(mulAdd(shear, all(q * q), all(1)));
    const ring = f32x4.mul(
      exp(f32x4.mul(logRootR, all(4 - 2 * alpha))),
      v128.load32_splat(angles + j * 4, MAX_ORDER * 4),
    );
    value = mulAdd(ring, emerging, value);
    byAlpha = mulAdd(f32x4.mul(ring, emerging), logRootR, byAlpha);
    byQ = mulAdd(ring, f32x4.div(shear, emerging), byQ);
  }
  const scale = f32x4.mul(f32x4.mul(span, inverseU), du);
  const innerEmerging = f32x4.sqrt(mulAdd(sinSquaredTwice(sin(from)), all(q * q), all(1)));
  const innerRing = exp(f32x4.mul(log(all(rootR1)), all(3 - 2 * alpha)));
  const byR1 = f32x4.div(f32x4.mul(innerRing, innerEmerging), sin(f32x4.sub(all(HALF_PI), from)));
  v128.store(LANES, f32x4.mul(value, scale));
  v128.store(LANES, f32x4.mul(f32x4.mul(byAlpha, scale), all(-2)), 16);
  v128.store(LANES, f32x4.mul(f32x4.mul(byR1, du), all(-0.5)), 32);
  v128.store(LANES, f32x4.mul(f32x4.mul(byQ, scale), all(q)), 48);
  v128.store(POINTS + points * 4, u);
  for (let lane = 0; lane < 4; lane++) {
    const at = LANES + lane * 4;
    v128.store(MASSES + points++ * 16, f32x4(load<f32>(at), load<f32>(at, 16), load<f32>(at, 32), load<f32>(at, 48)));
  }
}

function orderFor(wanted: f32): i32 {
  return min(MAX_ORDER, (<i32>wanted + 4) & ~3);
}

/** Prepares a shape of unit area for `disc`. `sharpness` is V/σ, which sets how dense the points must be. r₁ ≤ 0.25. */
export function discShape(alpha: f32, r1: f32, q: f32, sharpness: f32): void {
  const rootR1 = sqrt(r1);
  points = 0;
  for (let outside = 0; outside < 2; outside++) {
    const order = orderFor(outside ? (1.1 * sharpness) / rootR1 + 5 : 1.6 * sharpness + 5);
    const start = outside ? asin(all(rootR1)) : all(0);
    const span = f32x4.sub(all(HALF_PI), start);
    const stretch = all(outside ? 1 / rootR1 : 1);
    for (let at = rule(order), end = at + order * 4; at < end; at += 16) {
      const t = mulAdd(v128.load(at), span, start);
      const u = f32x4.mul(sin(t), stretch);
      const dt = f32x4.mul(v128.load(at, MAX_ORDER * 4), span);
      const du = f32x4.mul(f32x4.mul(sin(f32x4.sub(all(HALF_PI), t)), stretch), dt);
      if (outside) append(u, du, t, all(HALF_PI), alpha, rootR1, q);
      else append(u, du, asin(f32x4.mul(u, all(rootR1))), t, alpha, rootR1, q);
    }
  }
  let sums = all(0);
  for (let i = 0; i < points; i++) sums = f32x4.add(sums, v128.load(MASSES + i * 16));
  const area = f32x4.extract_lane(sums, 0);
  const drift = f32x4.replace_lane(f32x4.mul(sums, all(-1 / area)), 0, 0);
  for (let at = MASSES, end = MASSES + points * 16; at < end; at += 16) {
    v128.store(at, f32x4.mul(mulAdd(v128.load32_splat(at), drift, v128.load(at)), all(0.5 / area)));
  }
}
