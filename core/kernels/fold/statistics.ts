import { add, all, div, ifPositive, larger, mul, mulAdd, smaller, sub, total } from "../lanes";

const PGSTAT = 0;
const WSTAT = 1;

/** μ - n + n ln(n / μ). It is given μ - n as well, so that nothing cancels when the counts are many. */
function deviance(counts: v128, mean: v128, excess: v128): v128 {
  const inverse = div(all(1), larger(counts, all(1e-15)));
  const ratio = larger(mul(mean, inverse), all(1e-35));
  const r = mul(excess, inverse);
  const exponent = i32x4.shr_s(i32x4.sub(ratio, all(<f32>Math.SQRT1_2)), 23);
  const nearOne = i32x4.eq(exponent, i32x4.splat(0));
  const m = v128.bitselect(r, sub(i32x4.sub(ratio, i32x4.shl(exponent, 23)), all(1)), nearOne);
  // ln(1 + m) = 2u + 2u³/3 + …, and m - 2u = m u.
  const u = div(m, add(m, all(2)));
  const u2 = mul(u, u);
  const series = mulAdd(u2, mulAdd(u2, mulAdd(u2, all(2.0 / 9), all(2.0 / 7)), all(0.4)), all(2.0 / 3));
  const rest = mulAdd(f32x4.convert_i32x4_s(exponent), all(-(<f32>Math.LN2)), sub(r, m));
  return ifPositive(counts, mul(counts, add(rest, mul(u, sub(m, mul(u2, series))))), mean);
}

export function dot(a: usize, b: usize, row: usize): f64 {
  let sum = all(0);
  for (let at: usize = 0; at < row; at += 16) sum = mulAdd(v128.load(a + at), v128.load(b + at), sum);
  return total(sum);
}

/**
 * Returns the statistic. `data` holds four rows: exposure, source counts S, background B, and V, which is the
 * background's variance (pgstat), its scale (wstat; B is then raw), or the whole variance (chi2).
 * `out` gets three rows: each bin's term, and half its first and expected second derivatives by the model's counts.
 */
export function score(kind: i32, rate: usize, data: usize, row: usize, norm: f32, out: usize): f64 {
  let sum = all(0);
  for (let at: usize = 0; at < row; at += 16) {
    const m = smaller(larger(mul(mul(v128.load(rate + at), all(norm)), v128.load(data + at)), all(1e-12)), all(1e15));
    const s = v128.load(data + row + at),
      b = v128.load(data + 2 * row + at),
      v = v128.load(data + 3 * row + at);
    let term: v128, slope: v128, variance: v128;
    if (kind === PGSTAT) {
      // With the background f at its best, μ = m + f is the larger root of μ² - (m + B - V) μ - S V = 0.
      const expected = add(m, b),
        a = sub(expected, v),
        twiceSV = mul(add(s, s), v);
      const root = add(f32x4.sqrt(mulAdd(a, a, add(twiceSV, twiceSV))), f32x4.abs(a));
      const mean = larger(ifPositive(a, mul(root, all(0.5)), div(twiceSV, larger(root, all(1e-12)))), all(1e-12));
      slope = div(add(sub(m, s), b), add(mean, v));
      const half = deviance(s, mean, mul(slope, mean));
      term = ifPositive(s, mulAdd(mul(v, slope), slope, add(half, half)), add(expected, a));
      slope = ifPositive(s, slope, all(1));
      variance = add(cautious(ifPositive(s, mean, larger(expected, m)), s), v);
    } else if (kind === WSTAT) {
      // With k = 1 + 1/V, the best f is the larger root of k f² - (S + B - k m) f - B m = 0.
      const k = add(all(1), div(all(1), v)),
        a = sub(add(s, b), mul(k, m)),
        twiceBM = mul(add(b, b), m);
      const root = add(f32x4.sqrt(mulAdd(a, a, mul(add(k, k), twiceBM))), f32x4.abs(a));
      const f = ifPositive(a, div(root, add(k, k)), div(twiceBM, larger(root, all(1e-12))));
      const mean = add(m, f),
        excess = add(sub(m, s), f),
        raw = div(f, v);
      term = mul(all(2), add(deviance(s, mean, excess), deviance(b, raw, sub(raw, b))));
      slope = div(excess, mean);
      variance = mulAdd(f, v, cautious(mean, s));
    } else {
      const excess = add(sub(m, s), b);
      slope = div(excess, v);
      term = mul(slope, excess);
      variance = v;
    }
    sum = add(sum, term);
    v128.store(out + at, term);
    v128.store(out + row + at, slope);
    v128.store(out + 2 * row + at, div(all(1), variance));
  }
  return total(sum);
}

/** Far below the counts, a variance of μ would send a step far past them. There it becomes 2μ²/S. */
function cautious(mean: v128, counts: v128): v128 {
  return mul(mean, smaller(all(1), div(mulAdd(mean, all(2), all(5)), larger(counts, all(1)))));
}
