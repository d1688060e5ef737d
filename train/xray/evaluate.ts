/** Scores a model, and the fit behind it, on simulations that go through the same steps as a user's files. */
import { plainPha } from "../../core/formats/ogip/nicer-json.ts";
import type { Pha } from "../../core/formats/ogip/types.ts";
import { writeArf, writeRmf } from "../../core/formats/ogip/write.ts";
import type { InputFile } from "../../core/formats/types.ts";
import type { Model } from "../../core/network/types.ts";
import { createRandom, type Random } from "../../core/random.ts";
import { significant } from "../../core/result.ts";
import { mean } from "../../core/statistics.ts";
import type { Counts } from "../../core/xray/counts.ts";
import { Folder } from "../../core/xray/folder.ts";
import { descend } from "../../core/xray/likelihood.ts";
import { ALL_DETECTORS, CHANNELS, standardGroups } from "../../core/xray/nicer/channels.ts";
import { builtInArf, builtInRmf } from "../../core/xray/nicer/response.ts";
import { xrayOptionsSchema } from "../../core/xray/options.ts";
import { byParameter, DEFAULT_PHYSICS, LOWER, toValue, UPPER } from "../../core/xray/parameters.ts";
import { openArf, openRmf, prepareResponse } from "../../core/xray/prepared.ts";
import type { XrayFit } from "../../core/xray/results.ts";
import { polish } from "../../core/xray/search.ts";
import { fitPha } from "../../core/xray/spectrum.ts";
import type { Evaluation } from "../types.ts";
import { medianOf } from "./report.ts";
import { createSimulator, type Recipe } from "./simulator.ts";

const MANY_STARTS = 40;
const WHOLE = { lower: LOWER, upper: UPPER };

/** The best of the truth and many random starts, each followed to its end. */
function manyStartSearch(folder: Folder, truth: number[], random: Random): number {
  const starts = Array.from({ length: MANY_STARTS }, () => LOWER.map((low, i) => random.uniform(low, UPPER[i])));
  const ends = [truth, ...starts].map((start) => descend(folder, WHOLE, start, { maxEvaluations: 80 }));
  return polish(folder, WHOLE, ends.reduce((a, b) => (b.cost < a.cost ? b : a)).point).cost;
}

/** The best fit counts as reached within 1% plus 1. */
export const reaches = (statistic: number, best: number) => statistic <= best + 0.01 * Math.abs(best) + 1;

/** Each standard bin's counts go into its first channel. */
function toPha({ source, background, backgroundVariance, exposureS }: Counts): Pha {
  const spread = (values: Float64Array) => {
    const channels = new Float64Array(CHANNELS);
    for (const [bin, first] of standardGroups.first.entries()) channels[first] = values[bin];
    return channels;
  };
  const about = { id: "simulated", telescope: "NICER", instrument: "XTI" };
  const error = spread(backgroundVariance).map(Math.sqrt);
  return {
    ...plainPha(about, spread(source), exposureS[0]),
    background: { ...plainPha(about, spread(background), exposureS[0]), error },
  };
}

/** As files, it counts as the user's own response, so that the intervals leave out its systematic error. */
export const builtInFiles = () => ({
  rmf: { name: "built-in.rmf", bytes: writeRmf(builtInRmf()) },
  arf: { name: "built-in.arf", bytes: writeArf(builtInArf(ALL_DETECTORS)) },
});

export interface Trial {
  truth: number[];
  fit: XrayFit;
  proposal: XrayFit;
  /** The lowest statistic that anything found. */
  best: number;
}

export function* trials(
  model: Model,
  recipe: Recipe,
  files: Record<"rmf" | "arf", InputFile>,
  seed: number,
  size: number,
) {
  const parts = { rmf: openRmf(files.rmf), arf: openArf(files.arf) };
  const simulate = createSimulator(recipe, parts, 1, standardGroups);
  const response = prepareResponse(parts.rmf, parts.arf, standardGroups, DEFAULT_PHYSICS);
  const modes = [true, false].map((refine) => xrayOptionsSchema.parse({ refine }));
  for (let index = 0; index < size; index++) {
    const random = createRandom(seed, index);
    const { point, counts } = simulate(random);
    const [fit, proposal] = modes.map((options) => fitPha(toPha(counts), { ...files, notes: [] }, options, model));
    if (fit.status !== "ok" || proposal.status !== "ok") throw new Error("A simulation had no signal.");
    const best = Math.min(fit.statistic.value, manyStartSearch(new Folder(response, counts), point, random));
    yield { truth: point, fit, proposal, best } satisfies Trial;
  }
}

const share = <T>(items: T[], test: (item: T) => boolean) => significant(items.filter(test).length / items.length, 4);

export function summarise(all: Trial[]) {
  return {
    spectra: all.length,
    reached: share(all, ({ fit, best }) => reaches(fit.statistic.value, best)),
    encoderMedianRatio: medianOf(all.map(excess).map(Math.exp)),
  };
}

export const coverage = (all: Trial[]) =>
  byParameter((name, i) => {
    const covers = ({ fit, truth }: Trial) => {
      const [{ low, high }, value] = [fit.parameters[name], toValue(name, truth[i])];
      return value >= low && value <= high;
    };
    const constrained = all.filter(({ fit }) => fit.parameters[name].constrained);
    return { constrained: constrained.length, covered: constrained.length > 0 ? share(constrained, covers) : 0 };
  });

/** ln of the encoder's statistic over the best. Empty bins can make pgstat small, hence the floor. */
const excess = ({ proposal, best }: Trial) => Math.log(1 + (proposal.statistic.value - best) / Math.max(best, 50));

/** Half of the spectra follow the model exactly, and give the intervals' coverage. The others are distorted. */
export function evaluate(recipe: Recipe, model: Model, seed: number, size: number): Evaluation {
  const files = builtInFiles();
  const [exact, distorted] = [0, 1].map((distortedShare) => [
    ...trials(model, { ...recipe, distortedShare }, files, 2 * seed + distortedShare, Math.ceil(size / 2)),
  ]);
  const excesses = [...exact, ...distorted].map(excess);
  const error = mean(excesses);
  const standardError = Math.hypot(...excesses.map((value) => value - error)) / excesses.length;
  return {
    headline: { name: "mean ln(encoder's pgstat / best pgstat)", error, standardError },
    exact: { ...summarise(exact), coverage: coverage(exact) },
    distorted: summarise(distorted),
  };
}
