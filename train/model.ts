import { isDeepStrictEqual } from "node:util";
import {
  type BundleFiles,
  createBundle,
  type NetworkWeights,
  openBundle,
  readManifest,
  readWeights,
} from "../core/network/bundle.ts";
import { sizeOf, weightShapes, widths } from "../core/network/forward.ts";
import type { Architecture } from "../core/network/types.ts";
import { dequantise, quantise } from "../core/network/weights.ts";
import { InputError } from "../core/problem.ts";
import { every, progressLogger } from "./progress.ts";
import { type FinishedStage, openRun, type Run } from "./run.ts";
import { networksOf, startSimulators } from "./simulators.ts";
import { type Checkpoint, trainStage } from "./stage.ts";
import type { Storage } from "./storage.ts";
import type { Batch, Plan, Stage } from "./types.ts";

/** The seed of a card's simulations. No training batch shares its stream. */
export const CARD_SEED = 1915;

export interface TrainingOptions {
  /** The JSON that the plan was built from. */
  config: unknown;
  seed: number;
  storage: Storage;
  /** Simulation threads; with none, simulation and training take turns. */
  threads?: number;
  /** Starts again from this stage, keeping those before it. `end` keeps them all. */
  from?: string;
  /** Trains on the pools that the run drew before it was started again. */
  reusePools?: boolean;
  /** The bundle to fine-tune. Its networks keep their own layers. */
  initial?: BundleFiles;
  /** CPU budgets, by stage. */
  cpuSeconds?: Record<string, number>;
  checkpointSeconds?: number;
  evaluationSize?: number;
  log(line: string): void;
}

function architectureOf({ name, network }: Stage): Architecture {
  if (typeof network === "function") throw new Error(`${name} is a custom network, which no bundle can hold.`);
  return network;
}

function stagesOf(files: BundleFiles): FinishedStage[] {
  const manifest = readManifest(files.manifest);
  return readWeights(manifest, files.weights).map(({ name, architecture, decode }, index) => {
    const record = { ...manifest.training.stages[index], startedFrom: `${manifest.name}@${manifest.version}` };
    return { name, architecture, weights: decode(), record };
  });
}

function matching(stage: Stage, candidates: FinishedStage[], source: string): FinishedStage {
  const found = candidates.find(({ name }) => name === stage.name);
  if (found && isDeepStrictEqual(widths(found.architecture), widths(architectureOf(stage)))) return found;
  throw new InputError(
    "other-network",
    `${source} has no finished ${stage.name} with the inputs and outputs that the config asks for.`,
  );
}

function position(plan: Plan, stage: string): number {
  const names = plan.stages.map(({ name }) => name);
  if (names.includes(stage)) return names.indexOf(stage);
  throw new InputError("unknown-stage", `${plan.name} has no stage ${stage}. Its stages are ${names.join(", ")}.`);
}

const asServed = ({ name, architecture, weights }: NetworkWeights): NetworkWeights => ({
  name,
  architecture,
  weights: dequantise(architecture, quantise(architecture, weights)),
});

async function trainInRun(stage: Stage, run: Run, initial: FinishedStage | undefined, options: TrainingOptions) {
  const { config, seed, threads = 0, log } = options;
  const [checkpointKey, poolKey] = [`${stage.name}.checkpoint.bin`, `${stage.name}.pool.bin`];
  const resume = await run.load<Checkpoint>(checkpointKey);
  const sizes = weightShapes(architectureOf(stage)).map(sizeOf);
  if (
    resume &&
    !isDeepStrictEqual(
      resume.weights.map(({ length }) => length),
      sizes,
    )
  )
    throw new InputError("other-run", `The checkpoint of ${stage.name} is of another network. Give --fresh.`);
  const pool = (await run.load<Batch[]>(poolKey, { anyAttempt: options.reusePools })) ?? [];
  if (pool.length > 0 && pool[0].inputs.length !== stage.batchSize * widths(architectureOf(stage)).inputs) {
    throw new InputError("other-pool", `The pool of ${stage.name} was drawn for another batch size or input.`);
  }
  log(resume ? `${stage.name}: resuming at step ${resume.step}` : `${stage.name}: starting`);

  const earlier = run.finished.map(asServed);
  const simulators = threads > 0 ? startSimulators({ config, stage: stage.name, seed, earlier }, threads) : undefined;
  const [report, checkpointDue] = [progressLogger(stage, log), every(options.checkpointSeconds ?? 60)];
  try {
    const { record, weights } = await trainStage(stage, {
      seed,
      resume,
      pool,
      earlier: networksOf(earlier),
      batches: simulators?.batches,
      initial: initial?.weights,
      cpuSeconds: options.cpuSeconds?.[stage.name],
      async onProgress(progress, checkpoint) {
        report(progress);
        if (checkpoint && checkpointDue()) await run.save(checkpointKey, await checkpoint());
        if (!checkpoint && (progress.done === 1 || checkpointDue())) await run.save(poolKey, pool);
      },
    });
    log(`${stage.name}: loss ${record.loss.toPrecision(4)} after ${record.steps} steps, ${record.cpuSeconds} CPU-s`);
    const startedFrom = initial?.record.startedFrom;
    await run.finish({
      name: stage.name,
      architecture: architectureOf(stage),
      weights,
      record: { ...record, startedFrom },
    });
  } finally {
    await simulators?.stop();
  }
}

function bundle(plan: Plan, finished: FinishedStage[], options: TrainingOptions) {
  const { config, seed, evaluationSize, initial, from, log } = options;
  const { name, task, preparation, settings, recipe } = plan;
  const training = { config, recipe, seed, stages: finished.map(({ record }) => record) };
  const description = { name, task, preparation, settings, training };
  const unscored = createBundle(description, finished);
  const size = evaluationSize ?? plan.evaluationSize;
  if (size === 0) return unscored;

  log(`scoring the model on ${size} simulations`);
  const model = openBundle(unscored.manifest, unscored.weights);
  const quantised = plan.evaluate(model, CARD_SEED, size);
  const scores = { seed: CARD_SEED, size, quantised };
  // Stages kept from a bundle have no float weights to compare with.
  if (initial && from && from !== plan.stages[0].name) return createBundle({ ...description, scores }, finished);
  const floatError = plan.evaluate({ ...model, networks: networksOf(finished) }, CARD_SEED, size).headline.error;
  const { name: score, error, standardError } = quantised.headline;
  const quantisation = { seed: CARD_SEED, size, floatError, quantisedError: error, cost: error - floatError };
  log(
    `${score}: ${error.toPrecision(4)} ± ${standardError.toPrecision(2)} quantised, ${floatError.toPrecision(4)} float`,
  );
  return createBundle({ ...description, scores: { ...scores, quantisation } }, finished);
}

/** Trains the stages that the run has not finished, then quantises, scores and bundles them all. */
export async function trainModel(plan: Plan, options: TrainingOptions): Promise<BundleFiles> {
  const { config, seed, from, cpuSeconds = {}, log } = options;
  for (const stage of Object.keys(cpuSeconds)) position(plan, stage);
  const initial = options.initial && stagesOf(options.initial);
  const keep = (finished: FinishedStage[]) =>
    plan.stages
      .slice(0, from === "end" || from === undefined ? undefined : position(plan, from))
      .map((stage) => matching(stage, initial ?? finished, initial ? "The initial model" : "The run"));
  const inputs = [config, seed, cpuSeconds, initial?.[0].record.startedFrom];
  const run = await openRun(options.storage, inputs, from === undefined ? undefined : keep);

  for (const { name } of run.finished) log(`${name}: already trained`);
  const remaining = plan.stages.slice(run.finished.length);
  const starts = remaining.map((stage) => initial && matching(stage, initial, "The initial model"));
  for (const [index, stage] of remaining.entries())
    await trainInRun({ ...stage, network: starts[index]?.architecture ?? stage.network }, run, starts[index], options);
  return bundle(plan, run.finished, options);
}
