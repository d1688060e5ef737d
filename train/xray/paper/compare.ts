/** `npm run compare:xray`: the tables of Tregidga et al. (2024), on a folder of real spectra, beside our model. */
import { Command } from "commander";
import type { Model, Network } from "../../../core/network/types.ts";
import { clamp } from "../../../core/statistics.ts";
import { Folder } from "../../../core/xray/folder.ts";
import { descend } from "../../../core/xray/likelihood.ts";
import { ALL_DETECTORS } from "../../../core/xray/nicer/channels.ts";
import { statedDetectors } from "../../../core/xray/nicer/response.ts";
import { observe } from "../../../core/xray/observation.ts";
import { byParameter, LOWER, PARAMETER_NAMES, toCoordinate, toPoint, UPPER } from "../../../core/xray/parameters.ts";
import { prepareResponse } from "../../../core/xray/prepared.ts";
import type { XrayFit } from "../../../core/xray/results.ts";
import { startBackend } from "../../backends/index.ts";
import { runCommand, wholeNumber } from "../../command.ts";
import { fitReal, openModel, PGSTAT, type RealSpectrum, readRealSpectra } from "../real.ts";
import { medianOf, printHead, printRow } from "../report.ts";
import { fromLatent, scaleSpectrum, stack, syntheticExamples, toLatent } from "./examples.ts";
import { DECODER_DROPOUT } from "./networks.ts";
import { METHODS, trainDecoder, trainEncoder } from "./stages.ts";

const SYNTHETIC = 20_000;
const WHOLE = { lower: LOWER, upper: UPPER };
const XSPEC_DEFAULTS = toPoint({ nH: 1, gamma: 2.5, fsc: 0.02, kT: 1, norm: 1 });

const pointOf = ({ parameters }: XrayFit) => toPoint(byParameter((name) => parameters[name].value));

/** Our fit gives the label. */
function labelled(spectrum: RealSpectrum, model: Model) {
  const { instrument, bins, counts } = observe(spectrum.pha, spectrum.companions, PGSTAT);
  const response = prepareResponse(instrument.rmf, instrument.arf, bins, PGSTAT);
  const fit = fitReal(spectrum, model);
  return {
    fit,
    proposal: pointOf(fitReal(spectrum, model, { ...PGSTAT, refine: false })),
    folder: new Folder(response, counts, instrument.detectors?.count),
    spectrum: scaleSpectrum(counts, statedDetectors(spectrum.pha) ?? ALL_DETECTORS),
    latent: toLatent(pointOf(fit)),
  };
}
type Labelled = ReturnType<typeof labelled>;

const encode = (network: Network, test: Labelled[]) =>
  test.map(({ spectrum }) =>
    fromLatent(network.run(Float32Array.from(spectrum))).map((value, i) => clamp(value, LOWER[i], UPPER[i])),
  );

/** The median reduced pgstat at these points, or after some steps downhill from them. */
function reduced(test: Labelled[], points: number[][], steps = 0): number {
  const cost = (folder: Folder, point: number[]) =>
    steps > 0 ? descend(folder, WHOLE, point, { maxEvaluations: steps + 1 }).cost : folder.predict(point).cost;
  return medianOf(test.map(({ folder, fit }, i) => cost(folder, points[i]) / fit.statistic.dof));
}

/** For each parameter, the median distance from the best fit in units of its error, where it is constrained. */
const agreement = (test: Labelled[], points: number[][]) =>
  PARAMETER_NAMES.map((name, k) =>
    medianOf(
      test.flatMap(({ fit }, i) => {
        const { value, low, high, constrained } = fit.parameters[name];
        const error = (toCoordinate(name, high) - toCoordinate(name, low)) / 2;
        return constrained ? Math.abs(points[i][k] - toCoordinate(name, value)) / error : [];
      }),
    ),
  );

async function compare(folder: string, options: { rmf?: string; model: string; cpuSeconds: number }): Promise<void> {
  const model = await openModel(options.model);
  const { training, heldOut } = readRealSpectra(folder, options.rmf);
  const [real, test] = [training, heldOut].map((spectra) => spectra.map((spectrum) => labelled(spectrum, model)));
  await startBackend();
  const budget = { steps: 1e9, cpuSeconds: options.cpuSeconds };
  console.log(
    `${real.length} real spectra to train on, ${test.length} held out; ${options.cpuSeconds} CPU-s a network.`,
  );

  printHead("Decoder, on real spectra", "Spectra seen", "Held-out mean square error");
  for (const [name, dropout] of DECODER_DROPOUT) {
    const { network, record } = await trainDecoder(name, dropout, real, budget);
    const truth = stack(test, "spectrum");
    const squares = network.run(stack(test, "latent")).reduce((total, y, i) => total + (y - truth[i]) ** 2, 0);
    printRow(name, record.samples, (squares / truth.length).toExponential(1));
  }

  const long = { ...budget, cpuSeconds: 3 * options.cpuSeconds };
  const decoder = await trainDecoder("recurrent", 0.001, syntheticExamples(SYNTHETIC, 1, false), long);
  const synthetic = syntheticExamples(SYNTHETIC, 2, true);
  let chosen: number[][] = [];
  printHead("Encoder: median reduced pgstat", "Synthetic spectra", "Real spectra");
  for (const method of METHODS) {
    const onSynthetic = await trainEncoder(method, 0.01, synthetic, decoder.forward, budget);
    chosen = encode((await trainEncoder(method, 0.1, real, decoder.forward, budget)).network, test);
    printRow(method, reduced(test, encode(onSynthetic.network, test)), reduced(test, chosen));
  }

  const methods = {
    "XSPEC's default values": test.map(() => XSPEC_DEFAULTS),
    "The paper's encoder (semi-supervised, real)": chosen,
    "discwind's encoder (simulations only)": test.map(({ proposal }) => proposal),
  };
  printHead("Start", "Reduced pgstat", "After 10 steps", ...PARAMETER_NAMES);
  for (const [name, points] of Object.entries(methods)) {
    printRow(name, reduced(test, points), reduced(test, points, 10), ...agreement(test, points));
  }
  const best = test.map(({ fit }) => pointOf(fit));
  printRow("discwind's fit", reduced(test, best), "", ...PARAMETER_NAMES.map(() => ""));
}

await runCommand(
  new Command("compare:xray")
    .argument("<folder>", "real NICER spectra, with their backgrounds and responses")
    .option("--rmf <file>", "the RMF for all of them")
    .option("--model <folder>", "our bundle", "models/nicer")
    .option(
      "--cpu-seconds <n>",
      "for each network; the decoder that trains the encoders gets three times this",
      wholeNumber,
      20,
    )
    .action(compare),
);
