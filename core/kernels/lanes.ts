// Arithmetic on four floats at once. The elementary functions are good to a few parts in 10⁷.

export function all(x: f32): v128 {
  return f32x4.splat(x);
}

export function mulAdd(a: v128, b: v128, c: v128): v128 {
  return f32x4.add(f32x4.mul(a, b), c);
}

export function add(a: v128, b: v128): v128 {
  return f32x4.add(a, b);
}
export function sub(a: v128, b: v128): v128 {
  return f32x4.sub(a, b);
}
export function mul(a: v128, b: v128): v128 {
  return f32x4.mul(a, b);
}
export function div(a: v128, b: v128): v128 {
  return f32x4.div(a, b);
}
export function larger(a: v128, b: v128): v128 {
  return f32x4.pmax(a, b);
}
export function smaller(a: v128, b: v128): v128 {
  return f32x4.pmin(a, b);
}
export function ifPositive(test: v128, a: v128, b: v128): v128 {
  return v128.bitselect(a, b, f32x4.gt(test, all(0)));
}

export function total(v: v128): f64 {
  return <f64>f32x4.extract_lane(v, 0) + f32x4.extract_lane(v, 1) + f32x4.extract_lane(v, 2) + f32x4.extract_lane(v, 3);
}

function series(x: v128, c0: f32, c1: f32, c2: f32, c3: f32, c4: f32, c5: f32): v128 {
  const tail = mulAdd(mulAdd(mulAdd(all(c5), x, all(c4)), x, all(c3)), x, all(c2));
  return mulAdd(mulAdd(tail, x, all(c1)), x, all(c0));
}

/** For x in (-80, 80). */
export function exp(x: v128): v128 {
  const twos = f32x4.nearest(f32x4.mul(x, all(<f32>Math.LOG2E)));
  const r = mulAdd(twos, all(-(<f32>Math.LN2)), x);
  const mantissa = mulAdd(series(r, 1, 1.0 / 2, 1.0 / 6, 1.0 / 24, 1.0 / 120, 1.0 / 720), r, all(1));
  // Adding 1.5 · 2²³ leaves the integer in the low bits, from where it is shifted into the exponent.
  return i32x4.add(mantissa, i32x4.shl(f32x4.add(twos, all(12582912)), 23));
}

/** For positive, normal x: ln m = 2 atanh((m - 1)/(m + 1)), with the mantissa m in [√½, √2). */
export function log(x: v128): v128 {
  const twos = i32x4.shr_s(i32x4.sub(x, i32x4.splat(0x3f3504f3)), 23);
  const m = i32x4.sub(x, i32x4.shl(twos, 23));
  const s = f32x4.div(f32x4.sub(m, all(1)), f32x4.add(m, all(1)));
  const atanh = series(f32x4.mul(s, s), 2, 2.0 / 3, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11);
  return mulAdd(f32x4.convert_i32x4_s(twos), all(<f32>Math.LN2), f32x4.mul(s, atanh));
}

/** For x in [0, π/2]. */
export function sin(x: v128): v128 {
  return f32x4.mul(x, series(f32x4.mul(x, x), 1, -1.0 / 6, 1.0 / 120, -1.0 / 5040, 1.0 / 362880, -1.0 / 39916800));
}

/** For x in [0, 0.5]. */
export function asin(x: v128): v128 {
  return f32x4.mul(x, series(f32x4.mul(x, x), 1, 1.0 / 6, 3.0 / 40, 15.0 / 336, 105.0 / 3456, 945.0 / 42240));
}
