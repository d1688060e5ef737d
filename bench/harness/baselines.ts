/** What discwind is measured against, on the same core in the same run. */
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import type { Result } from "../../core/reply.ts";
import { mean } from "../../core/statistics.ts";
import { filesIn, folderOf, hasRealData, REAL_NICER, REAL_RMF, referenceFits, shared } from "./inputs.ts";
import { runNode } from "./processes.ts";

const PYTHON = ".tools/bin/python";
const REFERENCE = shared("tools/xray_reference.py");
/** The paper's own grid: 50 km/s pixels. */
const RESNET_PIXELS = 161;

/** The forward pass of the optical paper's ResNet, for one line: alone, and in a batch of 32. */
export async function resnetMs(pixels = RESNET_PIXELS): Promise<{ alone: number; batched: number }> {
  const folder = await folderOf(`resnet-${pixels}`, (folder) =>
    runNode(["bench/harness/resnet.ts", `${pixels}`], { output: join(folder, "ms.json") }),
  );
  return JSON.parse(readFileSync(join(folder, "ms.json"), "utf8"));
}

/** The reference fitter makes 14 descents a spectrum, so it is given every sixth. */
export const referenceSample = () => referenceFits().filter((_, index) => index % 6 === 0);

/** The mean of its `one_start_ms`: one SciPy descent, files and response at hand. Undefined where it cannot run. */
export async function descentMs(): Promise<number | undefined> {
  if (!hasRealData || !existsSync(PYTHON)) {
    console.error(`The X-ray baseline needs ${REFERENCE} and ${PYTHON}, which .ci/run installs.`);
    return undefined;
  }
  const folder = await folderOf("descent", (folder) => {
    const files = [...referenceSample().map(({ path }) => path), ...filesIn(REAL_NICER, /(?<!\.jsgrp)\.gz$/)];
    for (const path of files) symlinkSync(path, join(folder, basename(path)));
    const table = shared("data/xray/tbabs/xsect_tbabs_wilm.fits.gz");
    const env = { ...process.env, OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1" };
    execFileSync(PYTHON, ["-B", REFERENCE, folder, REAL_RMF, table, join(folder, "fits.tsv")], { env });
  });
  const [names, ...rows] = readFileSync(join(folder, "fits.tsv"), "utf8").trim().split("\n");
  const column = names.split("\t").indexOf("one_start_ms");
  return mean(rows.map((row) => Number(row.split("\t")[column])));
}

/** What the baseline would take for these results: a ResNet pass for each classified line, a descent for each fit. */
export async function baselineMs(results: Result[]): Promise<number | undefined> {
  const failure = results.find((result) => "error" in result);
  if (failure) throw new Error(`${failure.id} failed: ${failure.error.detail}`);
  const lines = results.flatMap((result) => ("lines" in result ? result.lines : [])).filter((line) => "class" in line);
  if (lines.length > 0) return lines.length * (await resnetMs())[results.length > 1 ? "batched" : "alone"];
  const eachMs = await descentMs();
  return eachMs && eachMs * results.filter((result) => "parameters" in result).length;
}
