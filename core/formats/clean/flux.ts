import { LIGHT_KMS, LINES } from "../../optical/lines.ts";
import { InputError } from "../../problem.ts";
import type { Note } from "../../result.ts";
import { mean } from "../../statistics.ts";
import type { Hints, RawSegment, RawSpectrum } from "../types.ts";
import { roughness, sampledMedian } from "./sample.ts";
import type { Tally } from "./tally.ts";

const PLACEHOLDERS = new Set([-99, -99.9, -99.99, -999, -999.9, -999.99, -9999, -9999.9, -9999.99, -99999]);

/** Turns infinities, zero-filled gaps and placeholders into NaN. */
export function maskFillers(flux: Float64Array, tally: Tally): void {
  let [missing, filled] = [0, 0];
  let shortestGap: number | undefined;
  for (let i = 0; i < flux.length; i++) {
    const value = flux[i];
    if (value > 0 && value < Number.POSITIVE_INFINITY) continue;
    if (value === 0) {
      // Among a few counts a pixel, zero is a measurement.
      shortestGap ??= isFewCounts(flux) ? 20 : 1;
      const start = i;
      while (i + 1 < flux.length && flux[i + 1] === 0) i++;
      if (i + 1 - start < shortestGap) continue;
      flux.fill(Number.NaN, start, i + 1);
      filled += i + 1 - start;
    } else if (!Number.isFinite(value)) {
      flux[i] = Number.NaN;
      missing++;
    } else if (value <= -99 && PLACEHOLDERS.has(value)) {
      flux[i] = Number.NaN;
      filled++;
    }
  }
  tally.add("missing-flux", missing);
  tally.add("zero-filled", filled);
}

const isFewCounts = (flux: Float64Array) =>
  flux.every((value) => Number.isInteger(value) || Number.isNaN(value)) &&
  sampledMedian(0, flux.length, (i) => flux[i] || Number.NaN) < 10;

const isLinearUnit = (unit: string) =>
  /erg|jy|jansky|count|adu|electron|photon|flam|fnu|maggie|linear|normal|\bW\b/i.test(unit);

export const isMagnitudeUnit = (unit: string) =>
  /(^|[^a-z])(ab|(ab|st|vega)?_?mag(nitude)?s?)([^a-z]|$)/i.test(unit) && !isLinearUnit(unit);

/** Magnitudes become flux densities: µJy, if they were AB. */
export function toLinearFlux(
  segments: RawSegment[],
  { fluxUnit, fluxUnlabelled }: Pick<RawSpectrum, "fluxUnit" | "fluxUnlabelled">,
  hints: Hints,
  notes: Note[],
): void {
  const unit = hints.fluxUnit ?? fluxUnit ?? "";
  if (isMagnitudeUnit(unit)) {
    const levels = segments.map(({ flux }) => Math.abs(sampledMedian(0, flux.length, (i) => flux[i])));
    if (levels.some((level) => level > 40 || level < 1e-6)) {
      throw new InputError("flux-unit", "The fluxes are said to be magnitudes, but cannot be. Set fluxUnit to linear.");
    }
    segments.forEach(fromMagnitudes);
    notes.push({ code: "magnitudes", message: "The fluxes were magnitudes, and were made linear." });
  } else if (!isLinearUnit(unit) && segments.some((one) => couldBeMagnitudes(one, hints))) {
    const doubt = "The values lie between 5 and 28 and dip at the line, as emission does in magnitudes.";
    const cure = "Set fluxUnit (--flux-unit) to mag or linear.";
    if (fluxUnlabelled || segments.some(isTooSmoothForFlux)) {
      throw new InputError("flux-unit", `${doubt} The file does not give their unit. ${cure}`);
    }
    notes.push({ code: "flux-unit", message: `${doubt} They are called flux, so were taken as linear. ${cure}` });
  }
}

/** Noise of 0.1 on a magnitude of 17 looks like an S/N of 170, which few spectra reach. */
const isTooSmoothForFlux = ({ flux }: RawSegment) =>
  sampledMedian(2, flux.length - 2, (i) => roughness(flux, i, 2) / flux[i]) < 1 / 120;

function fromMagnitudes({ flux, error }: RawSegment): void {
  for (let i = 0; i < flux.length; i++) {
    // 99 marks a non-detection.
    flux[i] = Math.abs(flux[i]) < 90 ? 10 ** (-0.4 * (flux[i] - 23.9)) : Number.NaN;
    if (error) error[i] *= 0.4 * Math.LN10 * flux[i];
  }
}

/** Whether the values have the size of magnitudes, and the first of our lines that they cover is a dip. */
function couldBeMagnitudes({ wavelength, flux }: RawSegment, { redshift = 0 }: Hints): boolean {
  const level = sampledMedian(0, flux.length, (i) => flux[i]);
  if (!(level > 5 && level < 28) || flux.some((value) => value < 2 || (value > 35 && value < 90) || value > 100))
    return false;
  for (const { airA } of Object.values(LINES)) {
    const within = (kms: number) =>
      flux.filter((value, i) => Math.abs(wavelength[i] / (airA * (1 + redshift)) - 1) < kms / LIGHT_KMS && value < 90);
    const [core, around] = [within(600), within(8000)];
    if (core.length === 0) continue;
    const depth = sampledMedian(0, around.length, (i) => around[i]) - mean(core);
    const noise = sampledMedian(2, around.length - 2, (i) => roughness(around, i, 2));
    return depth > Math.max(0.02, (4 * noise) / Math.sqrt(core.length));
  }
  return false;
}
