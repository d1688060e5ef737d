/** A folder of real NICER spectra, for fine-tuning and for comparisons. */
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { listFile } from "../../core/formats/kind.ts";
import { type Companions, matchCompanions } from "../../core/formats/ogip/companions.ts";
import type { Pha } from "../../core/formats/ogip/types.ts";
import type { InputFile } from "../../core/formats/types.ts";
import { readXray } from "../../core/formats/xray.ts";
import { sha256 } from "../../core/hash.ts";
import { openBundle } from "../../core/network/bundle.ts";
import { startRuntime } from "../../core/network/runtime.ts";
import type { Model } from "../../core/network/types.ts";
import { InputError } from "../../core/problem.ts";
import { isFailure, orFailure } from "../../core/result.ts";
import { sum } from "../../core/statistics.ts";
import { binCounts } from "../../core/xray/counts.ts";
import { encoderGroups } from "../../core/xray/encoder.ts";
import { observe } from "../../core/xray/observation.ts";
import { xrayOptionsSchema } from "../../core/xray/options.ts";
import { DEFAULT_PHYSICS } from "../../core/xray/parameters.ts";
import { prepareResponse } from "../../core/xray/prepared.ts";
import type { XrayFit } from "../../core/xray/results.ts";
import { fitPha } from "../../core/xray/spectrum.ts";
import { withOverrides } from "../../core/xray/task.ts";
import { readBundleFiles } from "../bundles.ts";
import { MIN_COUNTS } from "./prior.ts";
import { medianOf } from "./report.ts";

export interface RealSpectrum {
  pha: Pha;
  companions: Companions<InputFile>;
}

export const openFile = (path: string): InputFile => ({ name: basename(path), path, bytes: readFileSync(path) });

export async function openModel(folder: string): Promise<Model> {
  await startRuntime();
  const { manifest, weights } = await readBundleFiles(folder);
  return openBundle(manifest, weights);
}

/** Every spectrum in a folder and those below it. `rmfPath` replaces their own RMFs. */
export function readFolder(folder: string, rmfPath?: string): RealSpectrum[] {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => !entry.isDirectory())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .flatMap((path) => {
      const file = openFile(path);
      const listing = orFailure({ id: path }, () => listFile(file));
      return isFailure(listing) || listing.kind === "other" ? [] : { ...listing, ...file };
    });
  const match = matchCompanions(files);
  const rmf = rmfPath ? openFile(rmfPath) : undefined;
  return match.spectra.flatMap((file) =>
    [...readXray(file)].flatMap((pha) =>
      "counts" in pha ? { pha, companions: withOverrides<InputFile>(match.companionsOf(file, pha), { rmf }) } : [],
    ),
  );
}

export const PGSTAT = xrayOptionsSchema.parse({ statistic: "pgstat" });

/** Stares of one observation are nearly alike, so they are held out together. */
const observationOf = ({ pha }: RealSpectrum) => pha.header?.text("OBS_ID") ?? /\d{10}/.exec(pha.id)?.[0] ?? pha.id;

/** The NICER spectra with at least 1e4 net counts, with every fifth observation, in a fixed shuffled order, held out. */
export function readRealSpectra(folder: string, rmfPath?: string) {
  const usable = readFolder(folder, rmfPath).filter(({ pha, companions }) => {
    if (pha.telescope !== "NICER") return false;
    const { isNicer, counts } = observe(pha, companions, PGSTAT);
    return isNicer && sum(counts.source) - sum(counts.background) >= MIN_COUNTS;
  });
  const observations = [...new Set(usable.map((spectrum) => sha256(observationOf(spectrum))))].sort();
  if (observations.length < 2) {
    throw new InputError(
      "too-few-spectra",
      `${folder} needs NICER spectra of 1e4 counts from two observations or more.`,
    );
  }
  const isHeldOut = (spectrum: RealSpectrum) => observations.indexOf(sha256(observationOf(spectrum))) % 5 === 0;
  return { training: usable.filter((spectrum) => !isHeldOut(spectrum)), heldOut: usable.filter(isHeldOut) };
}

/** A spectrum and its own response, on the encoder's bins. */
export function encoderExample({ pha, companions }: RealSpectrum) {
  const { background, instrument } = observe(pha, companions, PGSTAT);
  return {
    counts: binCounts(pha, background, encoderGroups, instrument.offset),
    response: prepareResponse(instrument.rmf, instrument.arf, encoderGroups, DEFAULT_PHYSICS),
    areaScale: instrument.detectors?.count ?? 1,
  };
}

export function fitReal({ pha, companions }: RealSpectrum, model: Model, options = PGSTAT): XrayFit {
  const result = fitPha(pha, companions, options, model);
  if (result.status !== "ok") throw new Error(`${pha.id}: ${result.reason}`);
  return result;
}

export function scoreRealSpectra(spectra: RealSpectrum[], model: Model) {
  const statistic = (spectrum: RealSpectrum, refine: boolean) =>
    fitReal(spectrum, model, { ...PGSTAT, refine }).statistic.value;
  const ratios = spectra.map((spectrum) => statistic(spectrum, false) / statistic(spectrum, true));
  return { heldOut: spectra.length, encoderMedianRatio: medianOf(ratios) };
}
