import type { Pha } from "../formats/ogip/types.ts";
import { InputError } from "../problem.ts";
import type { Note } from "../result.ts";
import { sum } from "../statistics.ts";
import type { Groups } from "./bins.ts";
import type { StatisticName, XrayOptions } from "./options.ts";

/** The data in each bin. The background is scaled to the source's exposure and area. */
export interface Binned {
  /** Times AREASCAL. */
  exposureS: Float64Array;
  source: Float64Array;
  background: Float64Array;
  backgroundVariance: Float64Array;
  /** What the background's own counts were multiplied by. */
  backgroundScale: Float64Array;
  /** Of the net counts, without systematic error. */
  variance: Float64Array;
  /** The file's systematic error, in counts. It is taken as common to a bin's channels. */
  systematic: Float64Array;
}

/** For chi2, `variance` includes the systematic error. */
export interface Counts extends Binned {
  statistic: StatisticName;
}

export function emptyBinned(bins: number): Binned {
  const all = new Float64Array(7 * bins);
  const row = (i: number) => all.subarray(i * bins, (i + 1) * bins);
  return {
    exposureS: row(0),
    source: row(1),
    background: row(2),
    backgroundVariance: row(3),
    backgroundScale: row(4).fill(1),
    variance: row(5),
    systematic: row(6),
  };
}

/** The spectrum's first channel is the response's channel `offset`. */
export function binCounts(pha: Pha, background: Pha | undefined, groups: Groups, offset: number): Binned {
  const binned = emptyBinned(groups.first.length);
  const { counts, error } = pha;
  for (let bin = 0; bin < groups.first.length; bin++) {
    const [first, end] = [groups.first[bin] - offset, groups.end[bin] - offset];
    let area = 0;
    for (let i = first; i < end; i++) {
      area += pha.areaScale[i];
      binned.source[bin] += counts[i];
      binned.variance[bin] += error ? error[i] * error[i] : counts[i];
      binned.systematic[bin] += pha.systematic[i] * counts[i];
    }
    binned.exposureS[bin] = (pha.exposureS * area) / (end - first);
    if (background) addBackground(binned, bin, pha, background, first, end);
    checkMagnitudes(binned, bin);
  }
  return binned;
}

/** The kernel works in single precision. No detector comes near these limits. */
function checkMagnitudes({ source, background, variance, exposureS }: Binned, bin: number): void {
  const isSane = Math.abs(source[bin]) + Math.abs(background[bin]) < 1e13 && variance[bin] < 1e17;
  if (isSane && exposureS[bin] < 1e13 && exposureS[bin] > 1e-9) return;
  throw new InputError(
    "implausible-values",
    "The counts, errors or exposure are beyond what any detector could record.",
  );
}

function addBackground(binned: Binned, bin: number, pha: Pha, background: Pha, first: number, end: number): void {
  const { counts, error } = background;
  let [sum, variance, sourceRegion, backgroundRegion] = [0, 0, 0, 0];
  for (let i = first; i < end; i++) {
    sum += counts[i];
    variance += (error ? error[i] * error[i] : counts[i]) + (background.systematic[i] * counts[i]) ** 2;
    sourceRegion += pha.areaScale[i] * pha.backScale[i];
    backgroundRegion += background.areaScale[i] * background.backScale[i];
  }
  const scale = (pha.exposureS * sourceRegion) / (background.exposureS * backgroundRegion);
  if (!(scale > 1e-12 && scale < 1e12)) {
    const cause = `BACKSCAL or AREASCAL is not positive near channel ${pha.firstChannel + first}`;
    throw new InputError("invalid-scaling", `The background cannot be scaled to the source: ${cause}.`);
  }
  binned.backgroundScale[bin] = scale;
  binned.background[bin] = scale * sum;
  binned.backgroundVariance[bin] = scale * scale * variance;
  binned.variance[bin] += scale * scale * variance;
}

export const backgroundShareOf = ({ source, background }: Binned) => sum(background) / sum(source);

/** The statistic that the user asked for, if the files allow it, or else the one that they call for. */
export function withStatistic(
  binned: Binned,
  pha: Pha,
  background: Pha | undefined,
  options: XrayOptions,
  notes: Note[],
) {
  const { source, systematic, variance } = binned;
  if (options.systematic !== undefined) {
    for (let bin = 0; bin < source.length; bin++) systematic[bin] = options.systematic * source[bin];
  }
  let systematicVariance = 0;
  for (let bin = 0; bin < source.length; bin++) systematicVariance += systematic[bin] ** 2;
  const poisson = !background ? "cstat" : background.error ? "pgstat" : "wstat";
  const natural = pha.error || systematicVariance > sum(variance) ? "chi2" : poisson;
  // XSPEC's cstat also turns into wstat when it is given a Poisson background.
  const statistic = options.statistic === "cstat" && poisson === "wstat" ? "wstat" : (options.statistic ?? natural);
  const note = (code: string, message: string) => notes.push({ code, message });

  if (statistic === "chi2") {
    for (let bin = 0; bin < source.length; bin++) {
      variance[bin] = (variance[bin] > 1e-12 ? variance[bin] : 1) + systematic[bin] ** 2;
    }
    if (!pha.error && source.some((count) => count < 10)) {
      note("few-counts", "Some bins have under 10 counts, for which chi2 is biased.");
    }
    if (pha.error && !options.statistic && systematicVariance === 0 && source.every(Number.isInteger)) {
      const cure = `If they are, set statistic=${background ? "wstat" : "cstat"}`;
      note("errors-not-poisson", `The file says that its errors are not Poisson. ${cure}.`);
    }
    return { ...binned, statistic } satisfies Counts;
  }
  if (source.some((count) => count < 0)) throw unsuitable(statistic, "the spectrum has negative counts");
  if (statistic === "wstat" && !background) throw unsuitable(statistic, "there is no background");
  if (statistic !== "pgstat" && binned.background.some((count) => count < 0)) {
    throw unsuitable(statistic, "the background has negative counts");
  }
  if (pha.error) note("errors-ignored", `${statistic} takes the counts as Poisson, and leaves out STAT_ERR.`);
  if (systematicVariance > 0) {
    const why = natural === "chi2" ? "" : ", which is smaller than the counting error";
    note("systematic-ignored", `${statistic} leaves out the systematic error${why}; statistic=chi2 includes it.`);
  }
  if (statistic === "cstat" && background) note("background-exact", "cstat takes the background as exact.");
  if (options.statistic === "cstat" && statistic === "wstat") {
    note("statistic-changed", "With a Poisson background, cstat is wstat, as in XSPEC.");
  }
  return { ...binned, statistic } satisfies Counts;
}

const unsuitable = (statistic: StatisticName, cause: string) =>
  new InputError("unsuitable-statistic", `${statistic} cannot be used: ${cause}. Leave the statistic option out.`);
