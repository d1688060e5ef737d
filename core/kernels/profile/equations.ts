// Sums over pixels, in double precision: at a peak S/N of 1,000 the curvature spans more than a float can hold.
import { all } from "../lanes";
import {
  FLUX,
  MAX_PIXELS,
  MAX_ROWS,
  PARTS,
  partEnd,
  partStart,
  pixels,
  ROW_BYTES,
  ROWS,
  rowEnd,
  rowStart,
  WEIGHT,
} from "./rows";

const WIDE_BYTES: i32 = MAX_PIXELS * 8;
/** The rows over σ, with the residual (model - flux) in place of the model, and the template of `project` last. */
const WEIGHTED = memory.data((MAX_ROWS + 1) * WIDE_BYTES, 16);
/** After `normal(n)`: Jᵀr, then JᵀJ by rows. */
export const NORMAL = memory.data(MAX_ROWS * MAX_ROWS * 8, 16);
/** After `project(n)`: Jᵀt, then t·r, then t·t. */
export const PROJECTION = memory.data((MAX_ROWS + 1) * 8, 16);

function weigh(row: i32, pixel: i32, values: v128): void {
  const weighted = f32x4.mul(values, v128.load(WEIGHT + pixel * 4));
  const at = WEIGHTED + row * WIDE_BYTES + pixel * 8;
  v128.store(at, f64x2.promote_low_f32x4(weighted));
  v128.store(at, f64x2.promote_low_f32x4(i64x2.shuffle(weighted, weighted, 1, 1)), 16);
}

function dot(a: i32, b: i32, start: i32, end: i32): f64 {
  let even = f64x2.splat(0);
  let odd = even;
  const gap = (b - a) * WIDE_BYTES;
  const row = WEIGHTED + a * WIDE_BYTES;
  if (end <= start) return 0;
  for (let at = row + start * 8, stop = row + end * 8; at < stop; at += 32) {
    even = f64x2.add(even, f64x2.mul(v128.load(at), v128.load(at + gap)));
    odd = f64x2.add(odd, f64x2.mul(v128.load(at, 16), v128.load(at + gap, 16)));
  }
  const sum = f64x2.add(even, odd);
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

/** Returns χ² of the model in the rows, and fills NORMAL for its `n` parameters. */
export function normal(n: i32): f64 {
  for (let i = 0; i < pixels; i += 4) {
    weigh(0, i, f32x4.sub(v128.load(ROWS + i * 4), f32x4.sub(v128.load(FLUX + i * 4), all(1))));
  }
  for (let a = 1; a <= n; a++) {
    const start = rowStart(a);
    const end = rowEnd(a);
    for (let i = start; i < end; i += 4) weigh(a, i, v128.load(ROWS + a * ROW_BYTES + i * 4));
    store<f64>(NORMAL + (a - 1) * 8, dot(a, 0, start, end));
    for (let b = 1; b <= a; b++) {
      const sum = dot(a, b, max(start, rowStart(b)), min(end, rowEnd(b)));
      store<f64>(NORMAL + (a * n + b - 1) * 8, sum);
      store<f64>(NORMAL + (b * n + a - 1) * 8, sum);
    }
  }
  return dot(0, 0, 0, pixels);
}

/** Projects the first part, as a template t, on the Jacobian and the residual of the last `normal(n)`. */
export function project(n: i32): void {
  for (let i = partStart; i < partEnd; i += 4) weigh(MAX_ROWS, i, v128.load(PARTS + i * 4));
  for (let a = 1; a <= n; a++) {
    store<f64>(PROJECTION + (a - 1) * 8, dot(a, MAX_ROWS, max(partStart, rowStart(a)), min(partEnd, rowEnd(a))));
  }
  store<f64>(PROJECTION + n * 8, dot(0, MAX_ROWS, partStart, partEnd));
  store<f64>(PROJECTION + n * 8, dot(MAX_ROWS, MAX_ROWS, partStart, partEnd), 8);
}
