/** Comparisons with independent fits of real spectra: SciPy's, and those that the data's owners made with XSPEC. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import Papa from "papaparse";
import * as z from "zod";
import type { Model } from "../../core/network/types.ts";
import { sum } from "../../core/statistics.ts";
import { Folder } from "../../core/xray/folder.ts";
import { observe } from "../../core/xray/observation.ts";
import { xrayOptionsSchema } from "../../core/xray/options.ts";
import { NORM, toPoint } from "../../core/xray/parameters.ts";
import { prepareResponse } from "../../core/xray/prepared.ts";
import { fitReal, readFolder } from "./real.ts";

const number = z.number();
const scipyRow = z.object({
  file: z.string(),
  nH: number,
  gamma: number,
  fsc: number,
  kT: number,
  norm: number,
  pgstat: number,
});
const xspecRow = scipyRow
  .pick({ file: true, nH: true, norm: true, pgstat: true })
  .extend({ noticed: z.string(), bins: number, model_rate: number, Gamma: number, FracSctr: number, Tin: number });

const DEFAULTS = xrayOptionsSchema.parse({});
const XSPEC_SETTINGS = xrayOptionsSchema.parse({
  grouping: "file",
  energies: ["0.5-1.5", "2.3-10"],
  disc: "diskbb",
  scattering: "up",
  abundances: "angr",
});

export const referenceRmf = (data: string) => join(data, "nicer-response/nicer_reconstructed.rmf.gz");

/** `data` holds the two tables, the spectra of MAXI J1535-571 and the RMF. */
export function openReferences(data: string, model: Model) {
  const spectra = readFolder(join(data, "nicer-maxij1535"), referenceRmf(data));
  const rows = <T extends { file: string }>(name: string, schema: z.ZodType<T>) =>
    Papa.parse(readFileSync(join(data, name), "utf8").trim(), { header: true, dynamicTyping: true }).data.map(
      (cells) => {
        const row = schema.parse(cells);
        return { row, spectrum: spectra.filter(({ pha }) => pha.id === row.file)[0] };
      },
    );

  return {
    spectra,

    scipy: () =>
      rows("reference-fits.tsv", scipyRow).map(({ row, spectrum }) => ({
        row,
        fit: fitReal(spectrum, model, DEFAULTS),
        proposal: fitReal(spectrum, model, { ...DEFAULTS, refine: false }),
        builtIn: fitReal({ ...spectrum, companions: { background: spectrum.companions.background, notes: [] } }, model),
      })),

    /** Our model at XSPEC's parameters, and our fit with its settings. */
    xspec: () =>
      rows("xspec-angr.tsv", xspecRow).map(({ row, spectrum }) => {
        const { instrument, bins, counts } = observe(spectrum.pha, spectrum.companions, XSPEC_SETTINGS);
        const folder = new Folder(prepareResponse(instrument.rmf, instrument.arf, bins, XSPEC_SETTINGS), counts);
        const { cost, jacobian } = folder.predict(
          toPoint({ ...row, gamma: row.Gamma, fsc: row.FracSctr, kT: row.Tin }),
        );
        return {
          row,
          rateRatio: sum(jacobian[NORM]) / spectrum.pha.exposureS / row.model_rate,
          statisticRatio: cost / row.pgstat,
          fit: fitReal(spectrum, model, { ...XSPEC_SETTINGS, freeze: [`nH=${row.nH}`] }),
        };
      }),
  };
}
