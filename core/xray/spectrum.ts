import type { Companions } from "../formats/ogip/companions.ts";
import type { Pha } from "../formats/ogip/types.ts";
import type { InputFile } from "../formats/types.ts";
import type { Model } from "../network/types.ts";
import { InputError } from "../problem.ts";
import { significant } from "../result.ts";
import { sum } from "../statistics.ts";
import { curves } from "./curves.ts";
import { interval } from "./derived.ts";
import { fitObservation, wantsCurves } from "./fit.ts";
import { type Observation, observe } from "./observation.ts";
import type { XrayOptions } from "./options.ts";
import { PARAMETER_NAMES } from "./parameters.ts";
import type { Observed, XrayResult } from "./results.ts";

/** Net counts under this many sigma are not fitted. */
const DETECTION = 5;

function describe(observation: Observation, companions: Companions<InputFile>): Observed {
  const { pha, instrument, bins, counts } = observation;
  const rate = (sum(counts.source) - sum(counts.background)) / pha.exposureS;
  const error = Math.sqrt(sum(counts.variance)) / pha.exposureS;
  const named = (file?: InputFile, sha256?: string) => file && { name: file.name, path: file.path, sha256 };
  return {
    id: pha.id,
    path: pha.path,
    object: pha.object,
    mjd: pha.mjd,
    instrument: observation.mission || undefined,
    exposureS: pha.exposureS,
    netRate: interval(rate, rate - error, rate + error),
    response: instrument.builtIn ? "built-in" : "supplied",
    detectors: instrument.detectors?.count,
    files: {
      spectrum: pha.header && { name: pha.row ? pha.id.replace(/#\d+$/, "") : pha.id, path: pha.path, row: pha.row },
      background: observation.background && named(companions.background),
      arf: named(companions.arf, instrument.arf?.key),
      rmf: named(companions.rmf, instrument.rmf.key),
    },
    bins: {
      grouping: bins.grouping,
      count: bins.first.length,
      noticed: bins.noticed,
      rangeKev: [significant(bins.lowKev[0]), significant(bins.highKev[bins.first.length - 1])],
    },
    notes: observation.notes,
  };
}

/** Why there is nothing to fit, if so. A soft source may stand out in a few bins only, so each quarter is tried too. */
function lackOfSignal({ counts: { source, background, variance } }: Observation): string | undefined {
  const net = (first: number, end: number) => sum(source.subarray(first, end)) - sum(background.subarray(first, end));
  const sigmas = (first: number, end: number) => net(first, end) / Math.sqrt(sum(variance.subarray(first, end)) || 1);
  const n = source.length;
  const edge = (quarter: number) => Math.round((quarter * n) / 4);
  if (sigmas(0, n) >= DETECTION) return undefined;
  if (sigmas(0, n) > 0 && [0, 1, 2, 3].some((q) => sigmas(edge(q), edge(q + 1)) >= 2 * DETECTION)) return undefined;
  return `The ${Math.round(net(0, n))} net counts are ${sigmas(0, n).toFixed(1)} sigma; a fit needs ${DETECTION}.`;
}

/** Fits one spectrum. Throws an InputError where its files cannot be used together. */
export function fitPha(pha: Pha, companions: Companions<InputFile>, options: XrayOptions, model: Model): XrayResult {
  const observation = observe(pha, companions, options);
  const { notes, ...observed } = describe(observation, companions);
  const reason = lackOfSignal(observation);
  if (reason) {
    return {
      ...observed,
      status: "no-signal",
      reason,
      notes,
      ...(wantsCurves(options) && { curves: curves(observation) }),
    };
  }
  const free = PARAMETER_NAMES.length - options.freeze.length;
  if (observed.bins.count <= free) {
    const cure = "Widen energies, group the spectrum less, or freeze some parameters";
    throw new InputError("too-few-bins", `${observed.bins.count} bins cannot fix ${free} parameters. ${cure}.`);
  }
  return { ...observed, ...fitObservation(observation, options, model), notes };
}
