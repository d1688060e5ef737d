import * as fc from "fast-check";
import { expect, it } from "vitest";
import { createRandom } from "../../../core/random.ts";
import { sum } from "../../../core/statistics.ts";
import { crossSection } from "../../../core/xray/absorption.ts";
import { createContinuum } from "../../../core/xray/continuum.ts";
import { emptyBinned } from "../../../core/xray/counts.ts";
import { expectedCounts, Folder } from "../../../core/xray/folder.ts";
import { builtInParts } from "../../../core/xray/instrument.ts";
import { standardGroups } from "../../../core/xray/nicer/channels.ts";
import { centresKev } from "../../../core/xray/nodes.ts";
import { DEFAULT_PHYSICS, LOWER, NORM, toPoint, UPPER } from "../../../core/xray/parameters.ts";
import { prepareResponse } from "../../../core/xray/prepared.ts";
import { SOFT } from "./support.ts";

const { rmf, arf } = builtInParts();
const response = prepareResponse(rmf, arf, standardGroups, DEFAULT_PHYSICS);

it("folds any spectrum as the whole matrix does, to well within the noise of 1e7 counts", () => {
  const energyKev = centresKev(rmf.value);
  const matrix = Array.from(energyKev, (_, energy) => {
    const { values } = rmf.value.row(energy);
    const scale = arf.value.areaCm2[energy] * (rmf.value.energyHighKev[energy] - rmf.value.energyLowKev[energy]);
    return standardGroups.first.map((first, bin) => scale * sum(values.subarray(first, standardGroups.end[bin])));
  });
  const [continuum, rows] = [createContinuum(DEFAULT_PHYSICS, energyKev), new Float32Array(4 * energyKev.length)];
  const random = createRandom(1);
  for (let trial = 0; trial < 60; trial++) {
    const point = LOWER.map((low, i) => (i === NORM ? 0 : random.uniform(low, UPPER[i])));
    continuum(point, rows, energyKev.length);
    const absorbed = energyKev.map(
      (energy, i) => rows[i] * Math.exp(-Math.exp(point[0]) * crossSection("wilm", energy)),
    );
    const direct = standardGroups.first.map((_, bin) => sum(absorbed.map((value, i) => value * matrix[i][bin])));
    const ours = expectedCounts(response, 1)(point);
    expect((1e7 * sum(direct.map((count, bin) => (ours[bin] - count) ** 2 / count))) / sum(direct)).toBeLessThan(1);
  }
});

const xlogy = (x, y) => (x > 0 ? x * Math.log(y) : 0);
const cash = (m, s) => m - s + xlogy(s, s / m);

/** Half of each bin's term, as the XSPEC manual writes it, in double precision. */
const TERMS = {
  cstat: cash,
  chi2: (m, s, b, v) => (s - b - m) ** 2 / (2 * (s + v + 1)),
  pgstat(m, s, b, v) {
    if (s === 0) return m + b - v / 2;
    if (v === 0) return cash(m + b, s);
    const [p, c] = [v - b + m, v * m - s * v - b * m];
    const q = -(p + (p < 0 ? -1 : 1) * Math.sqrt(p * p - 4 * c)) / 2;
    const f = q < 0 ? c / q : q;
    return cash(m + f, s) + (b - f) ** 2 / (2 * v);
  },
  wstat(y, s, scaled) {
    const [b, tb, t] = [4 * scaled, 4, 5];
    if (s === 0) return y - b * Math.log(tb / t);
    if (b === 0) return y <= s / t ? -tb * y - s * Math.log(1 / t) : cash(y, s);
    const f = (s + b - t * y + Math.sqrt((t * y - s - b) ** 2 + 4 * t * b * y)) / (2 * t);
    return cash(y + f, s) + cash(tb * f, b);
  },
};

function observed(statistic, exposureS, backgroundLevel, seed) {
  const random = createRandom(seed);
  const counts = { ...emptyBinned(240), statistic };
  counts.exposureS.fill(exposureS);
  counts.backgroundScale.fill(0.25);
  expectedCounts(
    response,
    exposureS,
  )(toPoint(SOFT)).forEach((mean, bin) => {
    const level = statistic === "cstat" ? 0 : backgroundLevel;
    counts.source[bin] = random.poisson(mean + level);
    counts.background[bin] = random.poisson(4 * level) / 4;
    counts.backgroundVariance[bin] = counts.background[bin] / 4;
    counts.variance[bin] = counts.source[bin] + counts.backgroundVariance[bin] + 1;
  });
  return counts;
}

it.each(Object.keys(TERMS))("gives %s and its gradient, from empty bins to 1e8 counts", async (statistic) => {
  const power = (min, max) => fc.double({ min, max, noNaN: true }).map((exponent) => 10 ** exponent);
  const check = (exposureS, level, miss, seed) => {
    const counts = observed(statistic, exposureS, level, seed);
    const folder = new Folder(response, counts);
    const { cost, jacobian } = folder.predict(toPoint({ ...SOFT, kT: SOFT.kT * (1 + miss) }));
    const exact = (model) =>
      2 *
      sum(
        model.map((m, bin) =>
          TERMS[statistic](m, counts.source[bin], counts.background[bin], counts.backgroundVariance[bin]),
        ),
      );
    const model = jacobian[NORM];
    expect(Math.abs(cost - exact(model))).toBeLessThan(0.03 + 2e-5 * Math.abs(cost));
    for (const [i, column] of jacobian.entries()) {
      const [below, above] = [-1e-5, 1e-5].map((h) => exact(model.map((m, bin) => m + h * column[bin])));
      const slope = (above - below) / 4e-5;
      expect(Math.abs(folder.sums[i] - slope)).toBeLessThan(
        0.01 * Math.sqrt(folder.sums[5 + 6 * i]) + 1e-3 * Math.abs(slope),
      );
    }
  };
  await fc.assert(fc.property(power(-1, 6.3), power(-2, 3), power(-4, 0), fc.nat(), check), { seed: 2, numRuns: 40 });
});

it("lets two spectra share the kernel's memory in turn", () => {
  const [a, b] = [1, 2].map((seed) => new Folder(response, observed("pgstat", 1000, 1, seed)));
  const [first, other, again] = [a, b, a].map((folder) => folder.predict(toPoint(SOFT)).cost);
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});
