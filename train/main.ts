import { availableParallelism } from "node:os";
import { Command, InvalidArgumentError, Option } from "commander";
import { readManifest } from "../core/network/bundle.ts";
import { BACKENDS, type Backend, startBackend } from "./backends/index.ts";
import { hasTensorflow } from "./backends/tensorflow.ts";
import { readBundleFiles, writeBundleFiles } from "./bundles.ts";
import { runCommand, wholeNumber } from "./command.ts";
import { trainModel } from "./model.ts";
import { planFor, readConfig } from "./plans.ts";
import { folderStorage } from "./storage.ts";

/** More would only wait for the trainer. */
const SPARE_CORES = Math.min(8, availableParallelism() - 1);

interface Flags {
  backend: Backend;
  seed: number;
  threads: number;
  out?: string;
  run?: string;
  fresh?: boolean;
  from?: string;
  reusePools?: boolean;
  init?: string;
  cpuSeconds?: Record<string, number>;
  evaluationSize?: number;
}

function budgets(text: string): Record<string, number> {
  if (!/^[^=,]+=\d+(,[^=,]+=\d+)*$/.test(text)) throw new InvalidArgumentError("Write stage=seconds,stage=seconds.");
  const pairs = text.split(",").map((pair) => pair.split("="));
  return Object.fromEntries(pairs.map(([stage, seconds]) => [stage, Number(seconds)]));
}

async function train(model: string, flags: Flags): Promise<void> {
  await startBackend(flags.backend);
  if (flags.backend === "auto" && !hasTensorflow())
    console.log("Training on wasm. On Linux, `npm run setup:tensorflow` makes it up to five times faster.");
  const config = readConfig(model);
  const plan = await planFor(config);
  const files = await trainModel(plan, {
    ...flags,
    config,
    storage: folderStorage(flags.run ?? `runs/${plan.name}`),
    from: flags.fresh ? plan.stages[0].name : flags.from,
    initial: flags.init === undefined ? undefined : await readBundleFiles(flags.init),
    log: console.log,
  });
  const folder = flags.out ?? `models/${plan.name}`;
  await writeBundleFiles(folderStorage(folder), files);
  console.log(`${plan.name}@${readManifest(files.manifest).version} is in ${folder}`);
}

await runCommand(
  new Command("npm run train --")
    .description("Trains, quantises and scores a model. The same command resumes an interrupted run.")
    .argument("<model>", "a name in train/configs, or a JSON file like those")
    .addOption(new Option("--backend <name>", "where to train").choices(BACKENDS).default("auto"))
    .option("--seed <n>", "seed of the weights and the simulations", wholeNumber, 1)
    .option("--threads <n>", "simulation threads; 0 simulates between steps", wholeNumber, SPARE_CORES)
    .option("--out <folder>", "where the bundle goes (default: models/<name>)")
    .option("--run <folder>", "where the checkpoints go (default: runs/<name>)")
    .addOption(new Option("--fresh", "start again from nothing").conflicts("from"))
    .option("--from <stage>", "start again from this stage, keeping the earlier ones; `end` only bundles again")
    .option("--reuse-pools", "with --from or --fresh: train on the simulations that pooled stages drew last time")
    .option("--init <folder>", "fine-tune this bundle; with --from, its earlier stages are kept as they are")
    .option("--cpu-seconds <stage=n,...>", "fit these stages' schedules to CPU time instead of steps", budgets)
    .option("--evaluation-size <n>", "simulations to score; 0 leaves the card without scores", wholeNumber)
    .action(train),
);
