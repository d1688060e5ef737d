import { all, exp, mulAdd } from "../lanes";

export const MAX_PIXELS: i32 = 704;
export const MAX_ROWS: i32 = 33;
export const ROW_BYTES: i32 = MAX_PIXELS * 4;

export const FLUX = memory.data(ROW_BYTES, 16);
/** 1/σ; zero for a masked pixel and beyond the grid. */
export const WEIGHT = memory.data(ROW_BYTES, 16);
/** Row 0 is the model less 1; row i is its derivative by parameter i - 1. */
export const ROWS = memory.data(MAX_ROWS * ROW_BYTES, 16);
export const PARTS = memory.data(8 * ROW_BYTES, 16);
/** For each row, the first and the last-plus-one pixel that may be other than zero: multiples of four. */
const SPANS = memory.data(MAX_ROWS * 8, 16);

export let pixels: i32 = 0;
export let firstKms: f32 = 0;
export let stepKms: f32 = 1;
export let partStart: i32 = 0;
export let partEnd: i32 = 0;

export function grid(count: i32, first: f32, step: f32): void {
  pixels = (count + 3) & ~3;
  firstKms = first;
  stepKms = step;
}

export function rowStart(row: i32): i32 {
  return load<i32>(SPANS + row * 8);
}

export function rowEnd(row: i32): i32 {
  return load<i32>(SPANS + row * 8, 4);
}

function setSpan(row: i32, start: i32, end: i32): void {
  store<i32>(SPANS + row * 8, start);
  store<i32>(SPANS + row * 8, end, 4);
}

export function clear(rows: i32): void {
  for (let row = 0; row < rows; row++) {
    const at = ROWS + row * ROW_BYTES;
    for (let i = rowStart(row), end = rowEnd(row); i < end; i += 4) v128.store(at + i * 4, all(0));
    setSpan(row, MAX_PIXELS, 0);
  }
}

export function add(row: i32, part: i32, factor: f32): void {
  if (partEnd <= partStart) return;
  const to = ROWS + row * ROW_BYTES;
  const from = PARTS + part * ROW_BYTES;
  for (let i = partStart * 4, end = partEnd * 4; i < end; i += 16) {
    v128.store(to + i, mulAdd(v128.load(from + i), all(factor), v128.load(to + i)));
  }
  setSpan(row, min(rowStart(row), partStart), max(rowEnd(row), partEnd));
}

/** Limits the parts to the pixels between two velocities. */
export function cover(lowKms: f32, highKms: f32): void {
  partStart = min(pixels, max(0, <i32>floor((lowKms - firstKms) / stepKms))) & ~3;
  partEnd = (min(pixels, max(0, <i32>ceil((highKms - firstKms) / stepKms))) + 3) & ~3;
}

function velocities(pixel: i32): v128 {
  return mulAdd(f32x4.add(all(<f32>pixel), f32x4(0, 1, 2, 3)), all(stepKms), all(firstKms));
}

/** Parts: a Gaussian of height 1, and its derivatives by the centre and by ln σ. */
export function gaussian(centreKms: f32, sigmaKms: f32): void {
  cover(centreKms - 5.5 * sigmaKms, centreKms + 5.5 * sigmaKms);
  const inverse = all(1 / sigmaKms);
  for (let i = partStart; i < partEnd; i += 4) {
    const z = f32x4.mul(f32x4.sub(velocities(i), all(centreKms)), inverse);
    const square = f32x4.mul(z, z);
    const value = exp(f32x4.mul(f32x4.pmin(square, all(80)), all(-0.5)));
    v128.store(PARTS + i * 4, value);
    v128.store(PARTS + i * 4, f32x4.mul(f32x4.mul(value, z), inverse), ROW_BYTES);
    v128.store(PARTS + i * 4, f32x4.mul(value, square), 2 * ROW_BYTES);
  }
}

/** Parts: 1, x and x², where x is -1 at the first pixel. */
export function power(): void {
  partStart = 0;
  partEnd = pixels;
  for (let i = 0; i < pixels; i += 4) {
    const x = f32x4.mul(velocities(i), all(-1 / firstKms));
    v128.store(PARTS + i * 4, all(1));
    v128.store(PARTS + i * 4, x, ROW_BYTES);
    v128.store(PARTS + i * 4, f32x4.mul(x, x), 2 * ROW_BYTES);
  }
}
