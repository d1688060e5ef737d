/**
 * Fits the built-in response, core/xray/nicer/calibration.json, and measures its error.
 * Usage: node train/xray/calibrate/nicer.ts RMF ARF:DETECTORS...
 */
import { writeFileSync } from "node:fs";
import { readArf, readRmf } from "../../../core/formats/ogip/response.ts";
import type { Arf, Rmf } from "../../../core/formats/ogip/types.ts";
import { factorise } from "../../../core/linear.ts";
import { minimise } from "../../../core/optimise.ts";
import { significant } from "../../../core/result.ts";
import { mean } from "../../../core/statistics.ts";
import { expectedCounts } from "../../../core/xray/folder.ts";
import calibration from "../../../core/xray/nicer/calibration.json" with { type: "json" };
import { CHANNEL_KEV, CHANNELS, standardGroups } from "../../../core/xray/nicer/channels.ts";
import { type Redistribution, redistribute } from "../../../core/xray/nicer/redistribution.ts";
import { builtInArf, builtInRmf } from "../../../core/xray/nicer/response.ts";
import { distortions } from "../../../core/xray/nicer/systematics.ts";
import { centresKev } from "../../../core/xray/nodes.ts";
import { DEFAULT_PHYSICS, toPoint } from "../../../core/xray/parameters.ts";
import { binMatrix, compress, gridNodes } from "../../../core/xray/response.ts";
import { openFile } from "../real.ts";
import { fitPiecewise, leastSquares } from "./piecewise.ts";

const FIRST_GUESS: Redistribution = {
  offset: [0.004, 0.001, -0.0005, 0.0003],
  variance: [1.1e-3, 4e-4, 1e-6],
  tailShape: [0.13, 0.08],
  tailBelow: [0.003, -1.9],
  tailAbove: [0.05, -1.9],
  shelfBelow: [2e-5, -2],
  shelfAbove: [6e-5, -2.2],
  shelfAboveEscape: [4e-5, -1.8],
  escape: [0.02, -1.5],
  siliconLine: [1e-3, -2],
  oxygenLine: [1e-4, -2],
  trigger: [0.24, 0.04],
};
const ORDERS = 6;

function fitRedistribution(rmf: Rmf): Redistribution {
  const energyKev = centresKev(rmf);
  const rows = Array.from({ length: 90 }, (_, i) => {
    const energy = energyKev.findIndex((centre) => centre > 0.2 * 55 ** (i / 89));
    const { start, values } = rmf.row(energy);
    const channels = new Float64Array(CHANNELS);
    channels.set(values, start);
    return { energyKev: energyKev[energy], channels };
  });
  const shapeOf = (factors: ArrayLike<number>) => {
    const shape = structuredClone(FIRST_GUESS);
    let at = 0;
    for (const numbers of Object.values(shape)) for (const i of numbers.keys()) numbers[i] *= factors[at++];
    return shape;
  };
  const scratch = new Float64Array(CHANNELS);
  // Nearly Poisson weights, but heavier on the shelf, which makes an absorbed source's counts at low energies.
  const residuals = (factors: number[]) => {
    const shape = shapeOf(factors);
    return rows.flatMap(({ energyKev, channels }) => {
      const { values } = redistribute(shape, energyKev, scratch);
      const misses = Array.from(values, (value, i) => (300 * (value - channels[i])) / (channels[i] + 3e-6) ** 0.6);
      return misses.slice(standardGroups.first[0], Math.floor((energyKev + 0.15) / CHANNEL_KEV));
    });
  };
  const start = Object.values(FIRST_GUESS).flatMap((numbers) => numbers.map(() => 1));
  const n = start.length;
  const evaluate = (x: Float64Array, gradient: Float64Array, curvature: Float64Array) => {
    const factors = [...x.subarray(0, n)];
    const base = residuals(factors);
    const columns = factors.map((factor, i) =>
      residuals(factors.with(i, factor + 1e-5)).map((value, k) => (value - base[k]) / 1e-5),
    );
    const dot = (a: number[], b: number[]) => a.reduce((total, value, k) => total + value * b[k], 0);
    for (const [i, column] of columns.entries()) {
      gradient[i] = dot(column, base);
      for (const [j, other] of columns.entries()) curvature[i * n + j] = dot(column, other);
    }
    return dot(base, base);
  };
  const { x } = minimise({ lower: start.map(() => -20), upper: start.map(() => 20), evaluate }, start, {
    maxEvaluations: 25,
    relativeTolerance: 1e-4,
  });
  return shapeOf(x);
}

/** The mean area of one detector, in steps of at least 2 eV. */
function fitArea(arfs: Arf[]) {
  const centres = [...centresKev(arfs[0])];
  const steps = Map.groupBy(centres.keys(), (i) => Math.floor(centres[i] / 0.002));
  const samples = [...steps.values()]
    .map((step) => ({
      energyKev: mean(step.map((i) => centres[i])),
      areaCm2: mean(step.flatMap((i) => arfs.map(({ areaCm2 }) => areaCm2[i]))),
    }))
    .filter(({ energyKev }) => energyKev > 0.12);
  return fitPiecewise(
    samples.map(({ energyKev }) => energyKev),
    samples.map(({ areaCm2 }) => areaCm2),
    (energyKev) => (energyKev > 11 ? 0.1 : energyKev < 0.25 || (energyKev > 2.2 && energyKev < 3.5) ? 0.012 : 0.004),
  );
}

/**
 * What turns our counts into the real responses', over hard and soft spectra, as independent modes: the columns of the
 * Cholesky factor of the distortions' second moments.
 */
function measureError(rmf: Rmf, arfs: Arf[]): number[][] {
  const folds = (matrix: Rmf, areas: Arf[]) => {
    const [binned, nodes] = [binMatrix(matrix, standardGroups), gridNodes(matrix, "wilm")];
    return areas.map(({ areaCm2 }) => expectedCounts(compress(binned, nodes, DEFAULT_PHYSICS, areaCm2), 1));
  };
  const [ours] = folds(builtInRmf(), [builtInArf(1)]);
  const { first, end } = standardGroups;
  const design = first.map((channel, bin) => distortions((CHANNEL_KEV * (channel + end[bin])) / 2, ORDERS));
  const points = [0.1, 0.7, 3, 10].flatMap((nH) => [
    toPoint({ nH, gamma: 1.7, fsc: 0.4, kT: 0.2, norm: 1 }),
    toPoint({ nH, gamma: 2.4, fsc: 0.05, kT: 1, norm: 1 }),
  ]);
  const fits = folds(rmf, arfs).flatMap((theirs) =>
    points.map((point) => {
      const real = theirs(point);
      const peak = Math.max(...real);
      // Bins count as they would in a fit, with a floor that keeps the polynomials tame where there are no counts.
      const weights = real.map((count) => Math.sqrt(count / peak + 0.01));
      return leastSquares(
        design.map((row, bin) => row.map((value) => value * weights[bin])),
        [...ours(point).map((count, bin) => weights[bin] * Math.log(real[bin] / count))],
      );
    }),
  );
  const moments = Float64Array.from({ length: ORDERS ** 2 }, (_, at) => {
    const [i, j] = [Math.floor(at / ORDERS), at % ORDERS];
    return fits.reduce((total, terms) => total + terms[i] * terms[j], 0) / fits.length;
  });
  factorise(moments, ORDERS);
  return design[0].map((_, mode) => design[0].map((_, order) => (order < mode ? 0 : moments[order * ORDERS + mode])));
}

const rmf = readRmf(openFile(process.argv[2]));
const arfs = process.argv.slice(3).map((argument) => {
  const [name, detectors] = argument.split(":");
  const arf = readArf(openFile(name));
  return { ...arf, areaCm2: arf.areaCm2.map((area) => area / Number(detectors)) };
});
// The built-in response reads this same object, so the error is that of the new fit.
calibration.redistribution = fitRedistribution(rmf);
calibration.detectorAreaCm2 = fitArea(arfs);
calibration.errorModes = measureError(rmf, arfs);
console.log(`${calibration.detectorAreaCm2.coefficients.length} pieces of area`);
const text = JSON.stringify(calibration, (_, value) => (typeof value === "number" ? significant(value) : value));
writeFileSync(new URL("../../../core/xray/nicer/calibration.json", import.meta.url), text);
