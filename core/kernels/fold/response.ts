import { all, exp, larger, mul, mulAdd } from "../lanes";

/**
 * `nodes` holds six rows: the spectrum and its derivatives by Γ, ln fsc and ln kT; room for that by ln nH; and σ.
 * Multiplies the first five by exp(-nH σ). What would be too small for a normal float becomes 0.
 */
export function absorb(nodes: usize, row: usize, nH: f32): void {
  for (let at = nodes; at < nodes + row; at += 16) {
    const depth = mul(v128.load(at + 5 * row), all(-nH));
    let passed = exp(larger(depth, all(-75)));
    passed = v128.and(passed, f32x4.gt(mul(passed, v128.load(at)), all(1e-28)));
    for (let i: usize = 0; i < 4; i++) v128.store(at + i * row, mul(passed, v128.load(at + i * row)));
    v128.store(at + 4 * row, mul(depth, v128.load(at)));
  }
}

/**
 * Folds those five rows into five rows of `out`, ordered as the parameters are: by ln nH, Γ, ln fsc, ln kT, ln norm.
 * The matrix comes in blocks of 8 bins; `spans` gives each block's first and end node.
 */
export function fold(nodes: usize, nodeRow: usize, matrix: usize, spans: usize, out: usize, row: usize): void {
  for (let to = out; to < out + row; to += 32, spans += 8) {
    let a0 = all(0),
      a1 = a0,
      b0 = a0,
      b1 = a0,
      c0 = a0,
      c1 = a0,
      d0 = a0,
      d1 = a0,
      e0 = a0,
      e1 = a0;
    const end = nodes + 4 * load<u32>(spans, 4);
    for (let at = nodes + 4 * load<u32>(spans); at < end; at += 4, matrix += 32) {
      const low = v128.load(matrix),
        high = v128.load(matrix, 16);
      let x = v128.load32_splat(at + 4 * nodeRow);
      a0 = mulAdd(low, x, a0);
      a1 = mulAdd(high, x, a1);
      x = v128.load32_splat(at + nodeRow);
      b0 = mulAdd(low, x, b0);
      b1 = mulAdd(high, x, b1);
      x = v128.load32_splat(at + 2 * nodeRow);
      c0 = mulAdd(low, x, c0);
      c1 = mulAdd(high, x, c1);
      x = v128.load32_splat(at + 3 * nodeRow);
      d0 = mulAdd(low, x, d0);
      d1 = mulAdd(high, x, d1);
      x = v128.load32_splat(at);
      e0 = mulAdd(low, x, e0);
      e1 = mulAdd(high, x, e1);
    }
    v128.store(to, a0);
    v128.store(to, a1, 16);
    v128.store(to + row, b0);
    v128.store(to + row, b1, 16);
    v128.store(to + 2 * row, c0);
    v128.store(to + 2 * row, c1, 16);
    v128.store(to + 3 * row, d0);
    v128.store(to + 3 * row, d1, 16);
    v128.store(to + 4 * row, larger(e0, all(0)));
    v128.store(to + 4 * row, larger(e1, all(0)), 16);
  }
}
