import { all, mul, mulAdd, sub, total } from "../lanes";
import { dot } from "./statistics";

/**
 * Sums one energy's row, which holds the channels from `start` on, into `out`, and adds that to `reach`.
 * `groups` holds every bin's first channel, then every bin's end.
 */
export function group(
  values: usize,
  start: i32,
  length: i32,
  groups: usize,
  bins: i32,
  out: usize,
  reach: usize,
): void {
  for (let at = 0; at < 4 * bins; at += 4) {
    const end = min(load<i32>(groups + 4 * bins + at) - start, length);
    let sum: f32 = 0;
    for (let i = max(load<i32>(groups + at) - start, 0); i < end; i++) sum += load<f32>(values + 4 * i);
    if (sum < 1e-20) sum = 0;
    store<f32>(out + at, sum);
    store<f32>(reach + at, load<f32>(reach + at) + sum);
  }
}

/**
 * Takes `direction`, a unit vector, out of each of `count` rows, and writes their parts along it.
 * Returns the index of the row that is then longest.
 */
export function deflate(rows: usize, row: usize, count: i32, direction: usize, parts: usize): i32 {
  let longest = 0;
  let most: f64 = -1;
  for (let i = 0; i < count; i++, rows += row) {
    const part = <f32>dot(rows, direction, row);
    store<f32>(parts + 4 * i, part);
    let square = all(0);
    for (let at: usize = 0; at < row; at += 16) {
      const rest = sub(v128.load(rows + at), mul(all(part), v128.load(direction + at)));
      v128.store(rows + at, rest);
      square = mulAdd(rest, rest, square);
    }
    if (total(square) > most) {
      most = total(square);
      longest = i;
    }
  }
  return longest;
}

/** out (nodes × row) = weights (nodes × energies) · block (energies × row). `row` holds a multiple of 16 bins. */
export function project(weights: usize, nodes: i32, energies: i32, block: usize, row: usize, out: usize): void {
  for (let node = 0; node < nodes; node++, weights += 4 * energies, out += row) {
    for (let at: usize = 0; at < row; at += 64) {
      let a = all(0),
        b = a,
        c = a,
        d = a;
      for (let energy = 0, from = block + at; energy < energies; energy++, from += row) {
        const weight = v128.load32_splat(weights + 4 * energy);
        a = mulAdd(weight, v128.load(from), a);
        b = mulAdd(weight, v128.load(from, 16), b);
        c = mulAdd(weight, v128.load(from, 32), c);
        d = mulAdd(weight, v128.load(from, 48), d);
      }
      v128.store(out + at, a);
      v128.store(out + at, b, 16);
      v128.store(out + at, c, 32);
      v128.store(out + at, d, 48);
    }
  }
}
