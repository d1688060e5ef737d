import { contentSize } from "../core/formats/bytes.ts";
import { checkLimit, maxFileBytes } from "../core/formats/limits.ts";
import { readOptical } from "../core/formats/optical.ts";
import { BundleError } from "../core/network/bundle.ts";
import type { Model, Task } from "../core/network/types.ts";
import { type OpticalOptions, opticalOptionsSchema } from "../core/optical/options.ts";
import { checkOpticalOptions, classifyFile } from "../core/optical/task.ts";
import { parseOptions } from "../core/options.ts";
import { type Provenance, provenanceOf, type Result } from "../core/reply.ts";
import { orFailure } from "../core/result.ts";
import { xrayOptionsSchema } from "../core/xray/options.ts";
import { checkXrayOptions, fitFiles, type XrayInputs } from "../core/xray/task.ts";
import type { ModelStore } from "./models/store.ts";

export type Inputs = XrayInputs;

/** A task with checked options and its model at hand. */
export interface Analysis {
  provenance: Provenance;
  options: { model: string };
  /** Throws if the inputs are more work than one request may ask for. */
  checkWork(inputs: Inputs): void;
  run(inputs: Inputs): Iterable<Result>;
}

/** Each redrawn copy costs as much as a spectrum: these take about 30 s of CPU. */
const MAX_REDRAWS = 5000;

export const checkRedraws = (redraws: number): void =>
  checkLimit(redraws, MAX_REDRAWS, "redrawn spectra (monteCarlo times their number) in one request");

function checkFileRedraws({ files }: Inputs, options: OpticalOptions): void {
  if (options.monteCarlo === 0) return;
  let redraws = 0;
  for (const file of files) {
    orFailure({ id: file.name }, () => {
      for (const _ of readOptical(file, options)) redraws += options.monteCarlo;
    });
    checkRedraws(redraws);
  }
}

export async function opticalAnalysis(models: ModelStore, values: Record<string, unknown>) {
  const options = parseOptions(opticalOptionsSchema, values);
  const model = await models.get(options.model, "optical");
  checkOpticalOptions(options, model);
  return {
    provenance: provenanceOf(model),
    options,
    model,
    checkWork: (inputs: Inputs) => checkFileRedraws(inputs, options),
    *run({ files }: Inputs) {
      for (const file of files) yield* classifyFile(file, options, model);
    },
  };
}

/** An inflated response is dropped after use, but the collector lags by about three, and a Worker has room for one. */
export function checkLargeResponses(inputs: Inputs): void {
  const sizes = [...inputs.files, inputs.rmf ?? []].flat().map(({ bytes }) => contentSize(bytes));
  const large = sizes.filter((size) => size > maxFileBytes() / 2);
  checkLimit(large.length, 1, `files of over ${maxFileBytes() / 2 ** 21} MiB, decompressed, in one request`);
}

export async function xrayAnalysis(models: ModelStore, values: Record<string, unknown>) {
  const options = parseOptions(xrayOptionsSchema, values);
  const model = await models.get(options.model, "xray");
  checkXrayOptions(options, model);
  return {
    provenance: provenanceOf(model),
    options,
    checkWork: checkLargeResponses,
    run: (inputs: Inputs) => fitFiles(inputs, options, model),
  };
}

/** A bundle may open and still be of no use, such as one trained on a preparation that this release does not have. */
export function checkUsable(model: Model): void {
  try {
    if (model.task === "optical") checkOpticalOptions(opticalOptionsSchema.parse({}), model);
    else checkXrayOptions(xrayOptionsSchema.parse({}), model);
  } catch (cause) {
    throw new BundleError(`This release cannot use it. ${cause instanceof Error ? cause.message : ""}`);
  }
}

export const ANALYSES: Record<Task, (models: ModelStore, values: Record<string, unknown>) => Promise<Analysis>> = {
  optical: opticalAnalysis,
  xray: xrayAnalysis,
};
