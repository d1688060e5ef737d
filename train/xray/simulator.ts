import * as z from "zod";
import type { Arf, Rmf } from "../../core/formats/ogip/types.ts";
import type { Random } from "../../core/random.ts";
import { sum } from "../../core/statistics.ts";
import type { Groups } from "../../core/xray/bins.ts";
import { type Counts, emptyBinned } from "../../core/xray/counts.ts";
import { expectedCounts } from "../../core/xray/folder.ts";
import { backgroundShare } from "../../core/xray/nicer/background.ts";
import { ALL_DETECTORS, CHANNEL_KEV } from "../../core/xray/nicer/channels.ts";
import { DEFAULT_PHYSICS } from "../../core/xray/parameters.ts";
import { type Keyed, prepareResponse } from "../../core/xray/prepared.ts";
import { createPrior, FIDUCIAL_EXPOSURE_S, MIN_COUNTS } from "./prior.ts";

const range = z.tuple([z.number(), z.number()]);

export const recipeSchema = z.strictObject({
  maxCounts: z.number().describe("Source counts are log-uniform from 1e4 to this, within 10 ks"),
  detectors: range,
  backgroundRate: range.describe("Counts/s, log-uniform; a tenth of the spectra have none"),
  distortedShare: z.number().describe("The share of spectra with what the model lacks: the next four"),
  ripple: z.number().describe("The largest rms of calibration ripples"),
  ironLine: z.number().describe("The highest iron line, over the continuum"),
  shelf: z.number().describe("The largest ln of the error at the lowest energies"),
  bend: z.number().describe("The largest ln of a smooth bend, as reflection or another absorber would make"),
});
export type Recipe = z.infer<typeof recipeSchema>;

export interface Simulated {
  point: number[];
  /** Its exposure is scaled to all 52 detectors. */
  counts: Counts;
}

/** What multiplies the model at each energy. */
function distortion(random: Random, recipe: Recipe, energyKev: number[]): number[] {
  const ripple = recipe.ripple * random.uniform() * Math.sqrt(2 / 3);
  const waves = [0, 1, 2].map(() => ({ frequency: random.logUniform(3, 25), phase: random.uniform(0, 7) }));
  const line = { height: recipe.ironLine * random.uniform() ** 2, width: random.uniform(0.2, 1.2) };
  const shelf = { size: recipe.shelf * random.uniform(-1, 1), edgeKev: random.logUniform(0.35, 1.1) };
  const bend = { size: recipe.bend * random.uniform(-1, 1) ** 3, centre: random.uniform(-0.5, 2.5) };
  return energyKev.map((energy) => {
    const y = Math.log(energy);
    let log = shelf.size / (1 + (energy / shelf.edgeKev) ** 6) + bend.size / (1 + 4 * (y - bend.centre) ** 2);
    for (const { frequency, phase } of waves) log += ripple * Math.sin(frequency * y + phase);
    return Math.exp(log) * (1 + line.height * Math.exp(-0.5 * ((energy - 6.5) / line.width) ** 2));
  });
}

/** Noisy NICER spectra on `groups`. `areaScale` turns the ARF into that of all the detectors. */
export function createSimulator(
  recipe: Recipe,
  parts: { rmf: Keyed<Rmf>; arf: Keyed<Arf> },
  areaScale: number,
  groups: Groups,
) {
  const response = prepareResponse(parts.rmf, parts.arf, groups, DEFAULT_PHYSICS);
  const drawSource = createPrior(expectedCounts(response, areaScale));
  const energyKev = groups.first.map((first, bin) => (CHANNEL_KEV * (first + groups.end[bin])) / 2);
  const skies = [1.1, 1.6, 2.2, 3].flatMap((index) =>
    [0.2, 0.45, 0.8].map((flat) =>
      groups.first.map((first, bin) => backgroundShare(first, groups.end[bin], index, flat)),
    ),
  );
  return (random: Random): Simulated => {
    const { point, rates } = drawSource(random);
    const rate = sum(rates);
    const wanted = random.logUniform(MIN_COUNTS, Math.min(recipe.maxCounts, 10 * FIDUCIAL_EXPOSURE_S * rate));
    const exposureS = wanted / rate;
    const share = random.uniform(...recipe.detectors) / ALL_DETECTORS;
    const backgroundRate = random.chance(0.1) ? 0 : random.logUniform(...recipe.backgroundRate);
    const [sky, depth] = [random.pick(skies), random.logUniform(1, 100)];
    const factors = random.chance(recipe.distortedShare) ? distortion(random, recipe, energyKev) : undefined;
    const binned = emptyBinned(rates.length);
    for (let bin = 0; bin < rates.length; bin++) {
      const background = (backgroundRate * exposureS * sky[bin]) / share;
      binned.exposureS[bin] = exposureS;
      binned.source[bin] = random.poisson(rates[bin] * exposureS * (factors?.[bin] ?? 1) + background);
      binned.backgroundVariance[bin] = background / depth;
      binned.background[bin] = background + Math.sqrt(background / depth) * random.normal();
      binned.variance[bin] = binned.source[bin] + binned.backgroundVariance[bin];
    }
    return { point, counts: { ...binned, statistic: "pgstat" } };
  };
}
