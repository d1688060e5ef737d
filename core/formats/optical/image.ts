import { InputError } from "../../problem.ts";
import type { Note } from "../../result.ts";
import { meaningOfName } from "../columns/names.ts";
import { applyMask, toSigma } from "../columns/spectra.ts";
import { joinOrders } from "../columns/split.ts";
import type { Hdu } from "../fits/hdu.ts";
import { hasPixels, pixelCount, readPixels } from "../fits/image.ts";
import { checkLimit, checkSpectra, maxRows } from "../limits.ts";
import { mjdFromDays } from "../time.ts";
import type { RawSpectrum } from "../types.ts";
import { attributes, factsOf, sigmaBand } from "./fits-facts.ts";
import { allOf, eachSpectrum, type Format } from "./format.ts";
import { hasWavelengths, readWcs, spectralAxis } from "./wcs.ts";

const isScience = (hdu: Hdu) =>
  hasPixels(hdu) &&
  hasWavelengths(hdu) &&
  !["error", "mask", "other", "wavelength"].includes(meaningOfName(hdu.name).role ?? "");

/** An image with a linear or logarithmic wavelength axis: IRAF, MIDAS, ESO's pipelines, BeSS. */
export const image: Format = {
  recognises: ({ hdus }) => hdus.some(isScience),
  read(source) {
    const science = source.hdus.filter(isScience);
    if (science.length === 1) {
      const { count, load } = rowsOf(science[0], source.hdus);
      return eachSpectrum(source, count, load);
    }
    checkLimit(
      science.reduce((sum, hdu) => sum + pixelCount(hdu), 0),
      maxRows(),
      "pixels in one file",
    );
    const units = science.map((hdu) => rowsOf(hdu, source.hdus));
    checkSpectra(units.reduce((sum, { count }) => sum + count, 0));
    return allOf(
      source,
      joinOrders(units.flatMap(({ count, load }) => Array.from({ length: count }, (_, row) => load(row)))),
    );
  },
};

function rowsOf(hdu: Hdu, hdus: Hdu[]) {
  const { header } = hdu;
  const { wavelengths, ...wcs } = readWcs(hdu);
  const pixels = hdu.axes[spectralAxis(hdu) - 1];
  const { rows, bands, notes } = shapeOf(hdu);
  const sigma = sigmaBand(header, bands);
  const [errors, mask] = (["error", "mask"] as const).map((role) => companion(hdu, hdus, role));
  const facts = factsOf(hdu, hdus);
  const load = (row: number): RawSpectrum => {
    const read = (from: Hdu, band = 0) => readPixels(from, (band * rows + row) * pixels, pixels);
    const flux = read(hdu);
    const error = sigma ? read(hdu, sigma) : errors && toSigma(read(errors), meaningOfName(errors.name).form, flux);
    return {
      ...facts,
      object: (rows > 1 ? header.text(`APID${row + 1}`) : undefined) ?? facts.object,
      mjd: (rows > 1 ? rowMjd(hdu, row) : undefined) ?? facts.mjd,
      medium: facts.medium ?? wcs.medium,
      wavelengthUnit: wcs.wavelengthUnit,
      fluxUnit: header.text("BUNIT"),
      fluxUnlabelled: !header.has("BANDID1") && meaningOfName(hdu.name).role !== "flux",
      notes: [...facts.notes, ...(wcs.notes ?? []), ...notes, ...(mask ? applyMask(flux, read(mask)) : [])],
      segments: [{ wavelength: wavelengths(), flux, error }],
    };
  };
  return { count: rows, load };
}

/** The extension of errors or flags that follows a spectrum's own, before the next spectrum. */
function companion(hdu: Hdu, hdus: Hdu[], role: "error" | "mask"): Hdu | undefined {
  const at = hdus.indexOf(hdu);
  for (const other of hdus.slice(at + 1, at + 6)) {
    if (isScience(other)) return undefined;
    if (hasPixels(other) && meaningOfName(other.name).role === role && other.axes.join() === hdu.axes.join())
      return other;
  }
  return undefined;
}

const isTimeAxis = ({ header }: Hdu) => /^(TIME|[MHB]?JD|UTC|PHASE)/i.test(header.text("CTYPE2") ?? "");

function rowMjd(hdu: Hdu, row: number): number | undefined {
  const [start, step, reference = 1] = ["CRVAL2", hdu.header.has("CD2_2") ? "CD2_2" : "CDELT2", "CRPIX2"].map((key) =>
    hdu.header.number(key),
  );
  const inDays = /^d/i.test(hdu.header.text("CUNIT2") ?? "d");
  return isTimeAxis(hdu) && inDays && start && step ? mjdFromDays(start + (row + 1 - reference) * step) : undefined;
}

/** Rows are apertures or times, and bands are IRAF's versions of each: spectrum, raw, sky, sigma. */
function shapeOf(hdu: Hdu): { rows: number; bands: number; notes: Note[] } {
  const { header, axes } = hdu;
  const axis = spectralAxis(hdu);
  if (pixelCount(hdu) === axes[axis - 1]) return { rows: 1, bands: 1, notes: [] };
  const [pixels, rows, bands = 1] = axes;
  const hasApertures = header.has(`APNUM${Math.min(rows, 999)}`) || isTimeAxis(hdu);
  if (axis === 1 && bands === 1 && !hasApertures && header.has(`BANDID${rows}`))
    return { rows: 1, bands: rows, notes: [] };
  const isExtracted = hasApertures || header.has("BANDID1") || /equispec/.test(attributes(header, 0));
  const isStack =
    rows <= 8 || (bands === 1 && !["CTYPE2", "CRVAL2", "DISPAXIS", "INSTRUME"].some((key) => header.has(key)));
  if (axis !== 1 || pixels * rows * bands !== pixelCount(hdu) || !(isExtracted || isStack)) {
    throw new InputError(
      "not-extracted",
      `The image is a frame or cube of ${axes.join(" × ")} pixels. Extract a 1-D spectrum from it first.`,
    );
  }
  const message = `The header does not say what the image's ${rows} rows are: took each as a spectrum, though some may be sky or errors.`;
  const notes = rows > 1 && !isExtracted ? [{ code: "rows-assumed", message }] : [];
  if (bands > 1 && !header.has("BANDID1"))
    notes.push({ code: "rows-assumed", message: `Took the first of ${bands} unnamed bands as the spectrum.` });
  return { rows, bands, notes };
}
