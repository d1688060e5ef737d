import { readOptical } from "../formats/optical.ts";
import type { InputFile } from "../formats/types.ts";
import type { Model } from "../network/types.ts";
import { InputError } from "../problem.ts";
import { type Failure, isFailure, untilFailure } from "../result.ts";
import { classifySpectrum } from "./classify.ts";
import type { OpticalOptions } from "./options.ts";
import type { OpticalResult } from "./results.ts";
import { linesOf, setupOf } from "./setup.ts";

/** Throws if the options cannot suit any input. */
export function checkOpticalOptions(options: OpticalOptions, model: Model): void {
  const known = linesOf(setupOf(model));
  const unknown = options.lines?.find((line) => !known.includes(line));
  if (unknown) {
    throw new InputError(
      "line-not-in-model",
      `The model ${model.name} does not know ${unknown}. It has ${known.join(", ")}.`,
      400,
    );
  }
}

/** One result for each spectrum in a file. A file that cannot be read, or that breaks off, ends in a failure. */
export function* classifyFile(
  file: InputFile,
  options: OpticalOptions,
  model: Model,
): Generator<OpticalResult | Failure> {
  for (const spectrum of untilFailure({ id: file.name, path: file.path }, () => readOptical(file, options)))
    yield isFailure(spectrum) ? spectrum : classifySpectrum(spectrum, options, model);
}
