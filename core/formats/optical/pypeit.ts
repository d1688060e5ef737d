import { InputError } from "../../problem.ts";
import { sampledMedian } from "../clean/sample.ts";
import { toSigma } from "../columns/spectra.ts";
import type { Hdu } from "../fits/hdu.ts";
import { type FitsTable, readTable } from "../fits/table.ts";
import { checkLimit, LIMITS } from "../limits.ts";
import type { RawSegment } from "../types.ts";
import { factsOf } from "./fits-facts.ts";
import { eachSpectrum, type Format } from "./format.ts";

/** Best first: optimal before boxcar extraction, flux before counts. */
const CHOICES = ["OPT_FLAM", "OPT_COUNTS", "BOX_FLAM", "BOX_COUNTS"];

const isObject = (hdu: Hdu) =>
  hdu.kind === "table" && readTable(hdu).columns.some(({ name }) => /^(OPT|BOX)_WAVE$/.test(name));

/** PypeIt's spec1d: one table an object, or one an order named OBJnnnn-DETnn-ORDERnnnn. Wavelengths are in vacuum. */
export const pypeit: Format = {
  recognises: ({ hdus, hints }) => !hints.columns && hdus.some(isObject),
  read(source) {
    const byObject = Map.groupBy(
      source.hdus.filter(isObject),
      ({ name }, n) => /^(OBJ\d+)-.*ORDER/.exec(name)?.[1] ?? n,
    );
    const objects = [...byObject.values()];
    return eachSpectrum(source, objects.length, (index) => {
      const tables = objects[index].map(readTable);
      checkLimit(
        tables.reduce((sum, { rows }) => sum + rows, 0),
        LIMITS.pixels,
        "pixels in one spectrum",
      );
      const choice = CHOICES.find((name) => tables.every((table) => table.find(name)));
      if (!choice) throw new InputError("no-data", "PypeIt extracted no flux or counts for this object.");
      const message = `Took ${choice} of ${objects[index][0].name}.`;
      const facts = factsOf(objects[index][0], source.hdus);
      if (objects.length > 1 || choice !== CHOICES[0]) facts.notes.push({ code: "columns-assumed", message });
      return {
        ...facts,
        medium: "vacuum",
        fwhmA: tables.length === 1 ? spectralFwhm(tables[0], choice) : undefined,
        wavelengthUnit: "Angstrom",
        fluxUnit: "linear",
        segments: tables.map((table) => readOrder(table, choice)),
      };
    });
  },
};

/** In Å, from the arc lines. An echelle's changes from order to order, so it is left to the sampling. */
function spectralFwhm(table: FitsTable, choice: string): number | undefined {
  const widths = table.find(`${choice.slice(0, 3)}_FWHM`)?.values() ?? [];
  const fwhmA = sampledMedian(0, widths.length, (i) => widths[i] || Number.NaN);
  return fwhmA > 0 && fwhmA < 500 ? fwhmA : undefined;
}

function readOrder(table: FitsTable, choice: string): RawSegment {
  const values = (name: string) => table.find(name)?.values();
  const prefix = choice.slice(0, 3);
  const [wavelength = new Float64Array(), flux = new Float64Array()] = [values(`${prefix}_WAVE`), values(choice)];
  const inverseVariance = values(`${choice}_IVAR`);
  values(`${prefix}_MASK`)?.forEach((good, i) => {
    if (!good) flux[i] = Number.NaN;
  });
  return {
    wavelength,
    flux,
    error: inverseVariance ? toSigma(inverseVariance, "inverse-variance", flux) : values(`${choice}_SIG`),
  };
}
