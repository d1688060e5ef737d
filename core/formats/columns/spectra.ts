import { InputError } from "../../problem.ts";
import type { Note } from "../../result.ts";
import { type Facts, mediumIn } from "../keywords.ts";
import { checkLimit, maxRows } from "../limits.ts";
import { mjdFromTime } from "../time.ts";
import type { Hints, RawSpectrum } from "../types.ts";
import { chooseColumns, withRole } from "./choose.ts";
import { type Meaning, meaningOf } from "./names.ts";
import { rowSplitter } from "./split.ts";
import type { Field, Table } from "./types.ts";

/** Whether a table names both a wavelength and a flux. */
export function namesSpectrum(fields: Field[]): boolean {
  const roles = fields.map((field) => meaningOf(field).role);
  return roles.includes("wavelength") && roles.includes("flux");
}

/** The spectra in a table: one, several side by side, or several one below another. */
export function tableSpectra(table: Table, header: Omit<RawSpectrum, "segments">, hints: Hints): RawSpectrum[] {
  const meanings = table.fields.map(meaningOf);
  const { wavelength, fluxes, notes } = chooseColumns(table, meanings, hints);
  const [mask] = withRole(meanings, "mask");
  const wanted = [...new Set([wavelength, ...fluxes.flatMap(({ flux, error }) => [flux, error]), mask])].filter(
    (index) => index !== undefined,
  );
  const read = table.numbers(wanted);
  const rows = read[0].length;
  checkLimit(rows * fluxes.length, maxRows(), "pixels in one table");
  const column = (index: number) => read[wanted.indexOf(index)];
  const grid = fromLog(column(wavelength), meanings[wavelength]);
  const split = rowSplitter(table, meanings);

  const spectra = fluxes.flatMap(({ flux, error }) => {
    const values = fromLog(column(flux), meanings[flux]);
    const segment = {
      wavelength: fluxes.length > 1 ? grid.slice() : grid,
      flux: values,
      error: error === undefined ? undefined : toSigma(column(error), meanings[error].form, values),
    };
    const about = {
      ...header,
      ...(fluxes.length > 1 && columnFacts(table.fields[flux].name, header)),
      medium: mediumOf(table.fields[wavelength]) ?? mediumByContrast(table, meanings) ?? header.medium,
      wavelengthUnit: meanings[wavelength].unit ?? header.wavelengthUnit ?? (meanings[wavelength].form && "Angstrom"),
      fluxUnit: meanings[flux].unit ?? header.fluxUnit,
      fluxUnlabelled: meanings[flux].role !== "flux",
      notes: [...(header.notes ?? []), ...notes, ...(mask === undefined ? [] : applyMask(values, column(mask)))],
    };
    return split(segment).map((part) => ({
      ...about,
      ...part,
      notes: [...about.notes, ...(part.notes ?? [])],
    }));
  });
  if (spectra.length === 0) throw new InputError("no-wavelengths", "No row of the table has a wavelength.");
  return spectra;
}

/** In the IVOA's words, and so in ESO's, obs.atmos marks wavelengths in air. */
const mediumOf = ({ name, unit = "", description, ucd = "" }: Field) =>
  mediumIn(`${name} ${unit}`) ?? mediumIn(description) ?? (ucd.includes("obs.atmos") ? "air" : undefined);

/** Beside a WAVE_AIR, a plain WAVE is in vacuum, and the other way round. */
function mediumByContrast({ fields }: Table, meanings: Meaning[]): Facts["medium"] {
  const other = withRole(meanings, "wavelength")
    .map((index) => mediumOf(fields[index]))
    .find(Boolean);
  return other && (other === "air" ? "vacuum" : "air");
}

function columnFacts(name: string, header: Partial<Facts>): Partial<Facts> {
  const mjd = mjdFromTime(/\d{5,7}(\.\d+)?/.exec(name)?.[0]);
  return mjd === undefined ? { object: header.object ?? name } : { mjd };
}

function fromLog(values: Float64Array, { form }: Meaning): Float64Array {
  if (form === "log")
    for (let i = 0; i < values.length; i++) values[i] = values[i] === 0 ? Number.NaN : 10 ** values[i];
  return values;
}

/** One sigma, in place. An inverse variance of 0 means no data, unless the whole column is empty. */
export function toSigma(values: Float64Array, form: Meaning["form"], flux: Float64Array): Float64Array {
  const masks = form === "inverse-variance" && values.some((value) => value > 0);
  if (form === undefined || form === "log") return values;
  for (let i = 0; i < values.length; i++) {
    if (masks && values[i] === 0) flux[i] = Number.NaN;
    if (form === "snr") values[i] = Math.abs(flux[i] / values[i]);
    else values[i] = Math.sqrt(form === "variance" ? values[i] : 1 / values[i]);
  }
  return values;
}

/** Some masks mark the bad pixels and some the good, so the rarer of zero and non-zero is taken as bad. */
export function applyMask(flux: Float64Array, mask: Float64Array): Note[] {
  const marked = mask.reduce((count, value, i) => count + (Number.isNaN(flux[i]) ? 0 : value ? 1 : -1), 0);
  let count = 0;
  for (let i = 0; i < flux.length; i++) {
    if (Boolean(mask[i]) === marked > 0 || Number.isNaN(flux[i])) continue;
    flux[i] = Number.NaN;
    count++;
  }
  return count > 0 ? [{ code: "flagged-pixels", message: `The file's mask flags ${count} pixels.` }] : [];
}
