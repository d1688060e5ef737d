// Broadens the disc's points. Each is spread over four cells of a fine grid by a cubic B-spline, which keeps the result
// smooth in the parameters; the cells are then convolved with a Gaussian that is narrower by the spline's own variance.
import { all, exp, mulAdd } from "../lanes";
import { cover, firstKms, PARTS, partEnd, partStart, pixels, ROW_BYTES, stepKms } from "./rows";
import { MASSES, POINTS, points } from "./shape";

const MAX_CELL_KMS: f32 = 50;
const MAX_REACH: i32 = 160;
const MAX_CELLS: i32 = 2048;

/** Each cell is two vectors: (value, by α, by r₁, by q) and (by V, by μ, by the spot, value). */
const CELLS = memory.data(MAX_CELLS * 32, 16);
/** The Gaussian's taps; then those of its derivative by σ. */
const TAPS = memory.data(2 * (MAX_REACH + 4) * 4, 16);
const SLOPES: i32 = (MAX_REACH + 4) * 4;
const SPLINE = memory.data(32, 16);

function setTaps(sigmaKms: f32, cellKms: f32): i32 {
  const variance = sigmaKms * sigmaKms - (cellKms * cellKms) / 3;
  const reach = min(MAX_REACH, <i32>((sqrt(variance) / cellKms) * 5) + 1);
  for (let j = 0; j <= reach; j += 4) {
    const offset = f32x4.mul(f32x4.add(all(<f32>j), f32x4(0, 1, 2, 3)), all(cellKms));
    const square = f32x4.mul(f32x4.mul(offset, offset), all(1 / variance));
    const tap = f32x4.mul(
      exp(f32x4.mul(f32x4.pmin(square, all(80)), all(-0.5))),
      all(1 / sqrt(variance * Mathf.PI * 2)),
    );
    v128.store(TAPS + j * 4, tap);
    v128.store(TAPS + j * 4, f32x4.mul(f32x4.mul(tap, f32x4.sub(square, all(1))), all(sigmaKms / variance)), SLOPES);
  }
  return reach;
}

function spread(position: f32, mass: v128, u: f32, spot: f32, cellKms: f32): void {
  const cell = <i32>position;
  const t = all(position - <f32>cell);
  const cubic = f32x4(-1.0 / 6, 0.5, -0.5, 1.0 / 6);
  const square = f32x4(0.5, -1, 0.5, 0);
  const linear = f32x4(-0.5, 0, 0.5, 0);
  v128.store(SPLINE, mulAdd(mulAdd(mulAdd(cubic, t, square), t, linear), t, f32x4(1.0 / 6, 2.0 / 3, 1.0 / 6, 0)));
  v128.store(SPLINE, mulAdd(mulAdd(f32x4.mul(cubic, all(3)), t, f32x4.add(square, square)), t, linear), 16);
  const side: f32 = u > 1 ? 1 : u < -1 ? -1 : u;
  const lit = f32x4.mul(mass, all(1 + spot * side));
  const value = f32x4.extract_lane(lit, 0);
  const moving = f32x4((value * u) / cellKms, value / cellKms, f32x4.extract_lane(mass, 0) * side, value);
  for (let j = 0; j < 4; j++) {
    const at = CELLS + (cell - 1 + j) * 32;
    const weight = v128.load32_splat(SPLINE + j * 4);
    const mixed = i64x2.shuffle(v128.load32_splat(SPLINE + j * 4, 16), weight, 0, 3);
    v128.store(at, mulAdd(lit, weight, v128.load(at)));
    v128.store(at, mulAdd(moving, mixed, v128.load(at, 16)), 16);
  }
}

/**
 * Parts: the last `discShape` per km/s, and its derivatives by α, r₁, q, V, μ, the spot and σ. The spot multiplies the
 * profile by 1 + spot · clip(u, -1, 1). σ must be at least 0.8 of the step, or 40 km/s on coarser grids.
 */
export function disc(centreKms: f32, speedKms: f32, spot: f32, sigmaKms: f32): void {
  const stride = <i32>ceil(stepKms / MAX_CELL_KMS);
  const cellKms = stepKms / <f32>stride;
  const reach = setTaps(sigmaKms, cellKms);
  const extentKms = speedKms * load<f32>(POINTS + (points - 1) * 4) + 5 * sigmaKms;
  cover(centreKms - extentKms, centreKms + extentKms);
  const margin = reach + 4;
  const cells = pixels * stride + 2 * margin;
  memory.fill(CELLS, 0, cells * 32);
  const middle = (centreKms - firstKms) / cellKms + <f32>margin;
  for (let i = 0; i < 2 * points; i++) {
    const u = load<f32>(POINTS + (i >> 1) * 4) * (i & 1 ? -1 : 1);
    const position = middle + (u * speedKms) / cellKms;
    if (position >= 1 && position < <f32>(cells - 3))
      spread(position, v128.load(MASSES + (i >> 1) * 16), u, spot, cellKms);
  }

  for (let i = partStart; i < partEnd; i++) {
    const at = CELLS + (margin + i * stride) * 32;
    const peak = v128.load32_splat(TAPS);
    let first = f32x4.mul(v128.load(at), peak);
    let second = f32x4.mul(v128.load(at, 16), v128.load32_lane(TAPS, peak, 3, SLOPES));
    for (let j = 1; j <= reach; j++) {
      const tap = v128.load32_splat(TAPS + j * 4);
      const blue = at - j * 32;
      const red = at + j * 32;
      first = mulAdd(f32x4.add(v128.load(blue), v128.load(red)), tap, first);
      second = mulAdd(
        f32x4.add(v128.load(blue, 16), v128.load(red, 16)),
        v128.load32_lane(TAPS + j * 4, tap, 3, SLOPES),
        second,
      );
    }
    scatter(PARTS + i * 4, first);
    scatter(PARTS + 4 * ROW_BYTES + i * 4, second);
  }
}

function scatter(at: usize, lanes: v128): void {
  v128.store32_lane(at, lanes, 0);
  v128.store32_lane(at, lanes, 1, ROW_BYTES);
  v128.store32_lane(at, lanes, 2, 2 * ROW_BYTES);
  v128.store32_lane(at, lanes, 3, 3 * ROW_BYTES);
}
