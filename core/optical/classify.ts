import type { OpticalSpectrum } from "../formats/types.ts";
import type { Model } from "../network/types.ts";
import { significant } from "../result.ts";
import { type Assessment, assess } from "./assess.ts";
import { isAbsent, isForeign } from "./classes.ts";
import { combine } from "./combine.ts";
import { LINES } from "./lines.ts";
import { notesOf } from "./notes.ts";
import type { OpticalOptions } from "./options.ts";
import { type Prepared, prepare } from "./prepare.ts";
import { reportLine } from "./report.ts";
import type { LineResult, OpticalResult, Outflow } from "./results.ts";
import { linesOf, type Setup, setupOf } from "./setup.ts";
import { outflowOf, probabilityOfAny } from "./verdict.ts";

/** An object whose main line is foreign is no disc, whatever its other lines resemble. */
function spreadForeign(assessed: Assessment[], setup: Setup): Assessment[] {
  const [main] = assessed.toSorted((a, b) => LINES[b.prepared.line].height - LINES[a.prepared.line].height);
  if (!main || !isForeign(main.probabilities)) return assessed;
  return assessed.map((line) =>
    isAbsent(line.probabilities, setup) ? line : { ...line, probabilities: main.probabilities },
  );
}

/** All lines together. It is never `none` beside an outlier or a line that more likely shows a wind than not. */
function wholeOutflow(
  lines: LineResult[],
  assessed: Assessment[],
  setup: Setup,
  { networks }: Model,
  refine: boolean,
): Outflow {
  const classified = lines.filter((line) => line.status === "ok");
  if (classified.length === 1 && assessed.length === 1) return classified[0].outflow;
  const prior = setup.prior.spectrum;
  if (assessed.every(({ probabilities }) => isAbsent(probabilities, setup) || isForeign(probabilities))) {
    return outflowOf(prior, prior, setup.thresholds, false);
  }
  const mean = classified.reduce((sum, { outflow }) => sum + outflow.bayesFactor, 0) / classified.length;
  const probability =
    refine && networks.combiner ? combine(assessed, setup, networks.combiner) : probabilityOfAny(mean, prior);
  const mayBeNone = classified.every(({ outlier, outflow }) => !outlier && outflow.probability < 0.5);
  const { detected, together = detected, none } = setup.thresholds;
  return outflowOf(probability, prior, { detected: together, none }, mayBeNone);
}

export function classifySpectrum(spectrum: OpticalSpectrum, options: OpticalOptions, model: Model): OpticalResult {
  const setup = setupOf(model);
  const candidates = [...new Set(options.lines ?? linesOf(setup))].map((line) =>
    prepare(spectrum, line, setup, options),
  );
  const prepared = candidates.filter((line): line is Prepared => !("status" in line));
  const assessed = spreadForeign(assess(prepared, setup, model.networks, options.refine), setup);
  const lines = candidates.map((line) =>
    "status" in line ? line : reportLine(assessed[prepared.indexOf(line)], setup, model, options),
  );

  const { id, path, object, mjd, segments } = spectrum;
  const covered = lines.filter(({ status }) => status !== "not-covered");
  const bluest = Math.min(...segments.map(({ wavelengthA }) => wavelengthA[0]));
  const reddest = Math.max(...segments.map(({ wavelengthA }) => wavelengthA[wavelengthA.length - 1]));
  return {
    id,
    path,
    object,
    mjd,
    wavelengthRangeA: [significant(bluest, 9), significant(reddest, 9)],
    outflow: wholeOutflow(lines, assessed, setup, model, options.refine),
    lines: options.lines || covered.length === 0 ? lines : covered,
    notes: notesOf(spectrum, prepared, setup, options),
  };
}
