import { directoryModels } from "../../api/directory.ts";
import { simulationReply } from "../../api/simulation.ts";
import { plainPha } from "../../core/formats/ogip/nicer-json.ts";
import { writeArf, writePha, writeRmf } from "../../core/formats/ogip/write.ts";
import { createRandom } from "../../core/random.ts";
import { significant } from "../../core/result.ts";
import { clamp, sum } from "../../core/statistics.ts";
import { ALL_DETECTORS } from "../../core/xray/nicer/channels.ts";
import { builtInArf, builtInRmf } from "../../core/xray/nicer/response.ts";
import type { XraySimulation } from "../../core/xray/options.ts";
import { PARAMETER_NAMES, PARAMETERS, type Values } from "../../core/xray/parameters.ts";
import { simulateXray } from "../../core/xray/simulate.ts";
import { wrongUsage } from "../flags.ts";
import { createProgress, print } from "../terminal.ts";
import { timeOf, type XraySetOptions } from "./options.ts";
import { createOutput, indices, type Output, writeJson } from "./output.ts";

const ORIGIN = { ORIGIN: "discwind simulate" };
const NICER = { telescope: "NICER", instrument: "XTI" };

/** An X-ray binary in outburst, at 100 to 10,000 counts/s. */
function vary(request: XraySimulation, given: Partial<Values>): XraySimulation {
  const random = createRandom(request.seed, 1);
  const shape = {
    nH: significant(random.logUniform(0.05, 6), 3),
    gamma: significant(random.uniform(1.4, 3), 3),
    fsc: significant(random.logUniform(0.01, 0.9), 3),
    kT: significant(random.logUniform(0.15, 1.5), 3),
  };
  const unit = simulateXray({ ...request, ...shape, ...given, norm: 1, exposure: 1, backgroundRate: 0, noise: false });
  const norm = random.logUniform(100, 10_000) / sum(unit.counts);
  const { min, max } = PARAMETERS.norm;
  return { ...request, ...shape, norm: significant(clamp(norm, min, max), 3), ...given };
}

/** The true parameters go in the header, as SIM_NH, SIM_GAMM, SIM_FSC, SIM_KT and SIM_NORM. */
function writeSpectrum(output: Output, index: number, request: XraySimulation, options: XraySetOptions): void {
  const { id, counts, exposure, detectors, background, backgroundError = [] } = simulateXray(request);
  const about = { object: "SIMULATED", mjd: timeOf(options, index) };
  const links = {
    background: background && output.name("bkg", index),
    ...(options.response && { arf: output.name("arf"), rmf: output.name("rmf") }),
  };
  const truth = PARAMETER_NAMES.map((name) => [`SIM_${name.toUpperCase().slice(0, 4)}`, request[name]]);
  const cards = { ...ORIGIN, EXPT52: (exposure * detectors) / ALL_DETECTORS, ...Object.fromEntries(truth) };
  const pha = { ...plainPha({ id, ...NICER }, counts, exposure), ...about, links };
  output.write(output.name("pha", index), writePha(pha, cards));
  if (!background) return;
  const sky = {
    ...plainPha(pha, background, exposure),
    ...about,
    links: {},
    error: Float64Array.from(backgroundError),
  };
  output.write(output.name("bkg", index), writePha({ ...sky, content: "background" }, ORIGIN));
}

function writeOgip(output: Output, requestOf: (index: number) => XraySimulation, options: XraySetOptions): void {
  const { backgroundRate, detectors } = requestOf(0);
  const kinds = backgroundRate > 0 ? ["pha", "bkg"] : ["pha"];
  output.claim([
    ...indices(options.count).flatMap((index) => kinds.map((kind) => output.name(kind, index))),
    ...(options.response ? [output.name("arf"), output.name("rmf")] : []),
  ]);
  if (options.response) {
    output.write(output.name("arf"), writeArf(builtInArf(detectors), { INSTRUME: NICER.instrument, ...ORIGIN }));
    output.write(output.name("rmf"), writeRmf(builtInRmf(), ORIGIN));
  }
  const progress = createProgress();
  for (const index of indices(options.count)) {
    writeSpectrum(output, index, requestOf(index), options);
    progress.show("Simulating spectra", index + 1, options.count);
  }
  progress.end();
}

/** `given` are the parameters that the user chose, which `--vary` leaves alone. */
export async function simulateXraySet(request: XraySimulation, given: Partial<Values>, options: XraySetOptions) {
  function requestOf(index: number): XraySimulation {
    const next = { ...request, seed: request.seed + index };
    return options.vary ? vary(next, given) : next;
  }
  const output = options.output ? createOutput(options.output, ["pha", "json"], options) : undefined;
  if (options.response && output?.ending !== "pha") throw wrongUsage("--response needs --output NAME.pha.");
  if (options.count > 1 && !request.noise && !options.vary)
    throw wrongUsage("The spectra would all be the same. Give --noise or --vary with --count.");

  if (!output) {
    if (options.count > 1 || options.mjd !== undefined || options.vary)
      throw wrongUsage("--count, --vary and --mjd need --output.");
    return print(`${JSON.stringify(await simulationReply(directoryModels(), request))}\n`);
  }
  if (output.ending === "pha") return writeOgip(output, requestOf, options);
  writeJson(output, options.count, (index) => {
    const next = requestOf(index);
    const id = `simulated-${next.seed} ${PARAMETER_NAMES.map((name) => `${name}=${next[name]}`).join(" ")}`;
    return { ...simulateXray(next), id, time: timeOf(options, index) };
  });
}
