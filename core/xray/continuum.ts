/**
 * The unabsorbed spectrum: a disc, of whose photons a share fsc is scattered (Steiner et al. 2009). With y = ln E and
 * s the disc's photons per unit y,
 *
 *     E N(E) = (1 - fsc) s + fsc A (U + D)
 *     U(y) = ∫^y s(y₀) exp(-(Γ - 1)(y - y₀)) dy₀       D(y) = ∫_y s(y₀) exp(-(Γ + 2)(y₀ - y)) dy₀
 *
 * where A = (Γ - 1)(Γ + 2) / (1 + 2Γ) conserves photons. Up-scattering alone has D = 0 and A = Γ - 1.
 */
import { SEED_FIRST, SEED_STEP, seedTable } from "./disc.ts";
import { FSC, GAMMA, KT, type Physics, type Point, toPoint, type Values } from "./parameters.ts";
import type { Folding } from "./results.ts";

/** Seed photons come from this range, as in Tregidga et al. (2024). The lower end matters for cold discs. */
export const SEED_RANGE_KEV = [0.002, 200] as const;
const FIRST = Math.log(SEED_RANGE_KEV[0]);
const STEP = 0.1;

/** Writes four rows, `stride` apart: photons/cm²/s/keV for norm = 1, and its derivatives by Γ, ln fsc and ln kT. */
export type Continuum = (point: Point, out: Float32Array, stride: number) => void;

export function createContinuum({ disc, scattering }: Physics, energyKev: ArrayLike<number>): Continuum {
  const table = seedTable(disc);
  const logs = Float64Array.from(energyKev, (energy) => Math.max(FIRST, Math.log(energy)));
  const cells = Int32Array.from(logs, (y) => Math.floor((y - FIRST) / STEP));
  const offsets = logs.map((y, i) => (y - FIRST) / STEP - cells[i]);
  const inverses = logs.map((y) => Math.exp(-y));
  const [low, high] = [Math.min(...cells), Math.max(0, ...cells) + 1];
  const size = Math.max(high + 1, Math.ceil((Math.log(SEED_RANGE_KEV[1]) - FIRST) / STEP));
  const seeds = new Float64Array(2 * size);
  const sums = new Float64Array(6 * size);
  const energies = { logs, inverses, cells, offsets, table, sums };

  return (point, out, stride) => {
    const logT = point[KT];
    const gamma = point[GAMMA];
    const emitting = sampleSeeds(table, logT, seeds);
    scatterUp(seeds, gamma - 1, low, high, sums);
    let amplitude = gamma - 1;
    let amplitudeSlope = 1;
    if (scattering === "two-sided") {
      scatterDown(seeds, gamma + 2, low, high, emitting, sums);
      amplitude *= (gamma + 2) / (1 + 2 * gamma);
      amplitudeSlope = 1 - (2 * amplitude) / (1 + 2 * gamma);
    }
    writeRows(energies, point, amplitude, amplitudeSlope, out, stride);
  };
}

/** Where each energy lies on the grid, and the tables to read there. */
interface Energies {
  logs: Float64Array;
  inverses: Float64Array;
  cells: Int32Array;
  offsets: Float64Array;
  table: Float64Array;
  sums: Float64Array;
}

/** The hot loop. As part of the closure, it would be optimised again for each response. */
function writeRows(
  { logs, inverses, cells, offsets, table, sums }: Energies,
  point: Point,
  amplitude: number,
  amplitudeSlope: number,
  out: Float32Array,
  stride: number,
): void {
  const logT = point[KT];
  const fsc = Math.exp(point[FSC]);
  const cube = Math.exp(3 * logT);
  for (let i = 0; i < logs.length; i++) {
    const position = (logs[i] - logT - SEED_FIRST) * (1 / SEED_STEP);
    const entry = position | 0;
    const k = 4 * entry;
    let seed = 0;
    let seedSlope = 0;
    if (k < table.length) {
      const u = position - entry;
      seed = table[k] + u * (table[k + 1] + u * (table[k + 2] + u * table[k + 3]));
      seedSlope = (table[k + 1] + u * (2 * table[k + 2] + 3 * u * table[k + 3])) * (1 / SEED_STEP);
    }
    const j = 6 * cells[i];
    const t = offsets[i];
    const wb = t * t * (3 - 2 * t);
    const wa = 1 - wb;
    const wda = STEP * t * (1 - t) * (1 - t);
    const wdb = STEP * t * t * (t - 1);
    const sum = wa * sums[j] + wda * sums[j + 1] + wb * sums[j + 6] + wdb * sums[j + 7];
    const byGamma = wa * sums[j + 2] + wda * sums[j + 3] + wb * sums[j + 8] + wdb * sums[j + 9];
    const byLogT = wa * sums[j + 4] + wda * sums[j + 5] + wb * sums[j + 10] + wdb * sums[j + 11];
    const scale = cube * inverses[i];
    const photons = (1 - fsc) * seed + fsc * amplitude * sum;
    out[i] = scale * photons;
    out[stride + i] = scale * fsc * (amplitudeSlope * sum + amplitude * byGamma);
    out[2 * stride + i] = scale * fsc * (amplitude * sum - seed);
    out[3 * stride + i] = scale * (3 * photons - (1 - fsc) * seedSlope + fsc * amplitude * byLogT);
  }
}

/** Writes pairs of s and ds/dy on the grid, and returns how many of its points the disc reaches. */
function sampleSeeds(table: Float64Array, logT: number, seeds: Float64Array): number {
  const position = (FIRST - logT - SEED_FIRST) / SEED_STEP;
  const entry = position | 0;
  const t = position - entry;
  const skip = 4 * Math.round(STEP / SEED_STEP);
  let j = 0;
  for (let k = 4 * entry; k < table.length && j < seeds.length; k += skip, j += 2) {
    seeds[j] = table[k] + t * (table[k + 1] + t * (table[k + 2] + t * table[k + 3]));
    seeds[j + 1] = (table[k + 1] + t * (2 * table[k + 2] + 3 * t * table[k + 3])) * (1 / SEED_STEP);
  }
  for (let rest = j; rest < seeds.length; rest++) seeds[rest] = 0;
  return j / 2;
}

/** Euler-Maclaurin's end correction, which makes the trapezium rule of the running sums good to fourth order. */
const END = STEP ** 2 / 12;

/** Writes six numbers a grid point: U, ∂U/∂Γ and ∂U/∂ln kT, each followed by its slope in y. */
function scatterUp(seeds: Float64Array, index: number, low: number, high: number, sums: Float64Array): void {
  const decay = Math.exp(-index * STEP);
  let running = (STEP / 2) * seeds[0] + END * (seeds[1] + index * seeds[0]);
  let runningByGamma = END * seeds[0];
  let lowestSeed = seeds[0];
  for (let j = 0; j <= high; j++) {
    const seed = seeds[2 * j];
    if (j > 0) {
      runningByGamma = decay * (runningByGamma - STEP * running);
      running = decay * running + STEP * seed;
      lowestSeed *= decay;
    }
    if (j < low) continue;
    const seedSlope = seeds[2 * j + 1];
    const sum = running - (STEP / 2) * seed - END * (seedSlope + index * seed);
    const slope = seed - index * sum;
    const byGamma = runningByGamma - END * seed;
    sums[6 * j] = sum;
    sums[6 * j + 1] = slope;
    sums[6 * j + 2] = byGamma;
    sums[6 * j + 3] = -sum - index * byGamma;
    sums[6 * j + 4] = lowestSeed - slope;
    sums[6 * j + 5] = index * (slope - lowestSeed) - seedSlope;
  }
}

/** Adds the same six numbers for D. */
function scatterDown(seeds: Float64Array, index: number, low: number, high: number, end: number, sums: Float64Array) {
  const decay = Math.exp(-index * STEP);
  let running = 0;
  let runningByGamma = 0;
  for (let j = end - 1; j >= low; j--) {
    const seed = seeds[2 * j];
    runningByGamma = decay * (runningByGamma - STEP * running);
    running = decay * running + STEP * seed;
    if (j > high) continue;
    const seedSlope = seeds[2 * j + 1];
    const sum = running - (STEP / 2) * seed + END * (seedSlope - index * seed);
    const slope = index * sum - seed;
    const byGamma = runningByGamma - END * seed;
    sums[6 * j] += sum;
    sums[6 * j + 1] += slope;
    sums[6 * j + 2] += byGamma;
    sums[6 * j + 3] += sum + index * byGamma;
    sums[6 * j + 4] -= slope;
    sums[6 * j + 5] += seedSlope - index * slope;
  }
}

/** The unscattered part of anything that is linear in the spectrum, from its value and its derivative by ln fsc. */
export const discPart = (total: number, byLogFsc: number, fsc: number) => Math.max(0, (1 - fsc) * (total - byLogFsc));

/** The components, in counts/s/keV, that other parameters would give in the bins of a fit. */
export function refold({ energyKev, crossSection, matrix }: Folding, physics: Physics, values: Values) {
  const n = energyKev.length;
  const rows = new Float32Array(4 * n);
  createContinuum(physics, energyKev)(toPoint(values), rows, n);
  const passed = crossSection.map((sigma) => values.norm * Math.exp(-values.nH * sigma));
  const fold = (row: number) =>
    matrix.map((weights) => weights.reduce((sum, weight, i) => sum + weight * passed[i] * rows[row * n + i], 0));
  const [total, byLogFsc] = [fold(0), fold(2)];
  const disc = total.map((rate, bin) => discPart(rate, byLogFsc[bin], values.fsc));
  return { disc, scattered: total.map((rate, bin) => Math.max(0, rate - disc[bin])) };
}
