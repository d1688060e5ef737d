/** `discwind classify` and `discwind fit`. */
import type { Command } from "commander";
import * as z from "zod";
import { opticalOptionsSchema } from "../../core/optical/options.ts";
import { REPLY_FORMATS, replyWriter } from "../../core/reply.ts";
import { xrayOptionsSchema } from "../../core/xray/options.ts";
import { addFlags, readFlags, wrongUsage } from "../flags.ts";
import { report } from "../report.ts";
import { runLocally } from "../run/local.ts";
import { machineSchema } from "../run/machine.ts";
import type { Inputs } from "../run/plan.ts";
import { findOverrides, findSources, type Source } from "../run/sources.ts";
import type { Request, Setup } from "../run/work.ts";
import { counted, createProgress, say } from "../terminal.ts";

const path = (placeholder: string, description: string) =>
  z.string().min(1).optional().meta({ placeholder, description });

const runSchema = machineSchema.extend({
  format: z
    .enum(["table", ...REPLY_FORMATS])
    .default("table")
    .describe("table is for people; json is the HTTP reply"),
  plot: path("folder", "Write a figure for each result, and those of the whole set"),
  plotFormat: z.enum(["svg", "png"]).default("svg").describe("The figures' format"),
  server: path("url", "Run as a job on this service, with the key in $DISCWIND_API_KEY"),
  resume: path("job", "Carry on with this job, which the same command started"),
  quiet: z.boolean().default(false).describe("Show no progress"),
});

const xrayFilesSchema = z.object({
  rmf: path("file", "The RMF for all spectra (default: each one's own, else NICER's built-in)"),
  arf: path("file", "The ARF for all spectra"),
  background: path("file", "The background for all spectra"),
  xcm: path("folder", "Write an XSPEC start file for each fit"),
});

/** A folder holds what it holds, but whoever names a file expects it to be used. */
function warnOfUnused(files: Source[], given: Set<string | undefined>): void {
  const [first, ...others] = files.filter((file) => given.has(file.path));
  const more = others.length > 0 ? ` or ${counted(others.length, "other file")}` : "";
  if (first) say(`No spectrum uses ${first.path}${more}. To impose a file, give --rmf, --arf or --background.`);
}

async function analyse(request: Request, paths: string[], command: Command): Promise<void> {
  const { format, plot, plotFormat, server, resume, quiet, threads, modelsDir } = readFlags(command, runSchema);
  const { xcm, ...companions } = readFlags(command, xrayFilesSchema);
  if (resume && !server) throw wrongUsage("--resume needs --server.");
  if (modelsDir && server) throw wrongUsage("A server uses its own models: leave out --models-dir.");

  const hideCurves = plot !== undefined && !request.options.include.includes("curves");
  if (hideCurves) request.options.include.push("curves");
  const setup: Setup = { ...request, modelsDir, pictures: plot ? plotFormat : undefined };
  const outputs = [plot, xcm].filter((folder) => folder !== undefined);
  const progress = createProgress();
  const inputs: Inputs = {
    overrides: findOverrides(companions),
    entries: findSources(paths, outputs),
    progress: quiet ? undefined : progress.show,
    onUnused: (files) => warnOfUnused(files, new Set(paths)),
  };
  const names = inputs.entries.flatMap((entry) => entry.path ?? []);
  const sideFiles =
    outputs.length > 0
      ? (await import("../side-files.ts")).createSideFiles({ plot, plotFormat, xcm }, names)
      : undefined;

  const run = server
    ? await (await import("../server/job.ts")).runOnServer(setup, inputs, { server, resume })
    : await runLocally(setup, inputs, threads);
  const writer = replyWriter(format, request.task, run.provenance);
  const { results, failures } = await report(run, { writer, sideFiles, hideCurves }).finally(progress.end);
  if (failures === 0) return;
  process.exitCode = 1;
  say(`${failures.toLocaleString("en")} of ${counted(results, "input")} could not be read; the results say why.`);
}

export function addAnalyses(program: Command): void {
  const add = (name: string, description: string) =>
    program.command(name).description(description).argument("<path...>", "Files, or folders to search");

  addFlags(
    add("classify", "Look for winds in optical and near-infrared spectra"),
    opticalOptionsSchema,
    runSchema,
  ).action((paths, _, command) =>
    analyse({ task: "optical", options: readFlags(command, opticalOptionsSchema) }, paths, command),
  );
  addFlags(add("fit", "Fit a disc and corona to X-ray spectra"), xrayOptionsSchema, xrayFilesSchema, runSchema).action(
    (paths, _, command) => analyse({ task: "xray", options: readFlags(command, xrayOptionsSchema) }, paths, command),
  );
}
