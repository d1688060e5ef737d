import { type Listing, listFile } from "../formats/kind.ts";
import { type Companions, matchCompanions } from "../formats/ogip/companions.ts";
import { COMPANION_KINDS, type CompanionKind, type Pha } from "../formats/ogip/types.ts";
import type { InputFile } from "../formats/types.ts";
import { readXray } from "../formats/xray.ts";
import type { Model } from "../network/types.ts";
import { InputError } from "../problem.ts";
import { type Failure, isFailure, orFailure, untilFailure } from "../result.ts";
import { headsOf } from "./encoder.ts";
import type { XrayOptions } from "./options.ts";
import { checkRequest } from "./request.ts";
import type { XrayResult } from "./results.ts";
import { fitPha } from "./spectrum.ts";

/** Spectra and their companions in any order, and the files that every spectrum is to use in place of its own. */
export interface XrayInputs extends Partial<Record<CompanionKind, InputFile>> {
  files: InputFile[];
}

/** Throws an InputError where the request is wrong as a whole. */
export function checkXrayOptions(options: XrayOptions, model: Model): void {
  if (model.task !== "xray" || !headsOf(model)) {
    const why = model.task === "xray" ? "was trained for another release" : "is not an X-ray model";
    throw new InputError("wrong-model", `The model ${model.name} ${why}.`, 400);
  }
  checkRequest(options);
}

export function withOverrides<T>(
  companions: Companions<T>,
  overrides: Partial<Record<CompanionKind, T>>,
): Companions<T> {
  const merged = { ...companions };
  for (const kind of COMPANION_KINDS.filter((kind) => overrides[kind])) {
    merged[kind] = overrides[kind];
    merged.notes = merged.notes.filter(({ code }) => code !== `${kind}-assumed`);
  }
  return merged;
}

/** One result for each spectrum in the file. Whatever is wrong with the file or its companions becomes a Failure. */
export function* fitFile(
  file: InputFile,
  companionsOf: (pha: Pha) => Companions<InputFile>,
  options: XrayOptions,
  model: Model,
): Generator<XrayResult | Failure> {
  for (const pha of untilFailure({ id: file.name, path: file.path }, () => readXray(file))) {
    // A Pha has an `error` too: its STAT_ERR.
    yield "counts" in pha ? orFailure(pha, () => fitPha(pha, companionsOf(pha), options, model)) : pha;
  }
}

/** A file that cannot be listed is read as a spectrum, which gives its error, unless a header names it. */
function list(file: InputFile): Listing & InputFile {
  const listing = orFailure({ id: file.name }, () => listFile(file));
  return { ...(isFailure(listing) ? { kind: "other", links: [] } : listing), ...file };
}

/** Fits files that came together, in their order. Each companion that nothing used then gets a Failure. */
export function* fitFiles(inputs: XrayInputs, options: XrayOptions, model: Model): Generator<XrayResult | Failure> {
  const match = matchCompanions(inputs.files.map(list));
  for (const file of match.spectra) {
    yield* fitFile(file, (pha) => withOverrides<InputFile>(match.companionsOf(file, pha), inputs), options, model);
  }
  for (const { name, path, kind } of match.unused()) {
    const what = kind === "background" ? "a background" : `an ${kind.toUpperCase()}`;
    yield orFailure({ id: name, path }, () => {
      throw new InputError("unused-file", `${name} is ${what} that no spectrum here uses.`);
    });
  }
}
