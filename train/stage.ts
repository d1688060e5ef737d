import * as tf from "@tensorflow/tfjs-core";
import type { StageRecord } from "../core/network/manifest.ts";
import { createNetwork } from "../core/network/runtime.ts";
import type { Network } from "../core/network/types.ts";
import { type Batches, echoedBatches, pooledBatches, simulatedBatches, stream } from "./batches.ts";
import { gradientsOf, valuesOf } from "./gradients.ts";
import { adamW, oneCycle, type Parameter } from "./optimiser.ts";
import { trainable } from "./trainable.ts";
import type { Batch, CustomNetwork, Stage } from "./types.ts";

const MAX_BAD_STEPS_IN_A_ROW = 20;
const EVALUATION_ROWS = 64;

export interface Progress {
  phase: "simulating" | "training";
  /** The share of the phase that is done. */
  done: number;
  step: number;
  /** A running mean over about 50 steps. */
  loss: number;
}

/** All that is needed to go on exactly as an unbroken run would. */
export interface Checkpoint {
  step: number;
  done: number;
  loss: number;
  cpuSeconds: number;
  weights: Float32Array[];
  parameters: Parameter[];
}

export interface StageOptions {
  seed: number;
  /** The finished stages that this one's simulator needs. */
  earlier?: Record<string, Network>;
  /** Replaces `steps`: the schedule is fitted to this much CPU time, simulation included. Such a run is not repeatable. */
  cpuSeconds?: number;
  /** Weights to start from. */
  initial?: Float32Array[];
  /** Replaces simulation in this thread. */
  batches?: Batches;
  /** The part of the pool that is already drawn. It is filled up in place. */
  pool?: Batch[];
  resume?: Checkpoint;
  /** Called after each batch. */
  onProgress?(progress: Progress, checkpoint?: () => Promise<Checkpoint>): void | Promise<void>;
}

export interface TrainedStage {
  record: StageRecord;
  weights: Float32Array[];
  /** With float weights. */
  network: Network;
}

function cpuClock(alreadySeconds: number): () => number {
  const start = process.cpuUsage();
  return () => {
    const { user, system } = process.cpuUsage(start);
    return alreadySeconds + (user + system) / 1e6;
  };
}

function assign(variables: tf.Variable[], values: Float32Array[]): void {
  tf.tidy(() => {
    for (const [index, variable] of variables.entries()) variable.assign(tf.tensor(values[index], variable.shape));
  });
}

function runnable(network: CustomNetwork): Network {
  const { inputs } = network;
  const pass = (rows: Float32Array) =>
    tf.tidy(() => network.forward(tf.tensor2d(rows, [rows.length / inputs, inputs])).dataSync<"float32">());
  const outputs = pass(new Float32Array(inputs)).length;
  const run = (rows: Float32Array) => {
    const result = new Float32Array((rows.length / inputs) * outputs);
    for (let first = 0; first * inputs < rows.length; first += EVALUATION_ROWS) {
      result.set(pass(rows.slice(first * inputs, (first + EVALUATION_ROWS) * inputs)), first * outputs);
    }
    return result;
  };
  return { inputs, outputs, run };
}

async function batchesFor(stage: Stage, { seed, earlier = {}, batches, pool = [], onProgress }: StageOptions) {
  const fresh = batches ?? simulatedBatches(stage, seed, earlier);
  if (!stage.poolBatches) return echoedBatches(fresh, stage.echoes ?? 1, Math.min(200, Math.ceil(stage.steps / 100)));
  while (pool.length < stage.poolBatches) {
    pool.push(await fresh(pool.length));
    await onProgress?.({ phase: "simulating", done: pool.length / stage.poolBatches, step: pool.length, loss: 0 });
  }
  return pooledBatches(stage, seed, pool.slice(0, stage.poolBatches));
}

/** Trains one network on the back end that `startBackend` chose. */
export async function trainStage(stage: Stage, options: StageOptions): Promise<TrainedStage> {
  const { seed, resume, cpuSeconds: budget, onProgress } = options;
  const cpuSeconds = cpuClock(resume?.cpuSeconds ?? 0);
  const batches = await batchesFor(stage, options);
  const random = stream(seed, stage, "weights");
  const network = typeof stage.network === "function" ? stage.network(random) : trainable(stage.network, random);
  const start = resume?.weights ?? options.initial;
  if (start) assign(network.variables, start);

  const variables = network.variables.filter((variable) => variable.trainable);
  const newParameter = async (variable: tf.Variable): Promise<Parameter> => ({
    values: (await valuesOf(variable)).slice(),
    mean: new Float32Array(variable.size),
    square: new Float32Array(variable.size),
    decays: variable.rank > 1,
  });
  const parameters = resume?.parameters ?? (await Promise.all(variables.map(newParameter)));
  const weights = () => Promise.all(network.variables.map(async (variable) => (await valuesOf(variable)).slice()));

  let { step, done, loss } = resume ?? { step: 0, done: 0, loss: 0 };
  const [doneAtStart, cpuAtStart] = [done, cpuSeconds()];
  if (budget !== undefined && done < 1 && cpuAtStart >= budget) {
    throw new Error(`The ${budget} CPU-seconds of ${stage.name} ran out before its first step.`);
  }
  const checkpoint = async () => ({ step, done, loss, cpuSeconds: cpuSeconds(), weights: await weights(), parameters });
  for (let badSteps = 0; done < 1; ) {
    const batch = await batches(step);
    const result = await gradientsOf(stage, network, batch, () => stream(seed, stage, "dropout", step));
    step++;
    const rates = { step, learningRate: stage.learningRate * oneCycle(done), weightDecay: stage.weightDecay ?? 0 };
    if (Number.isFinite(result.loss) && adamW(parameters, result.gradients, rates)) {
      const updated = parameters.map(({ values }) => values);
      assign(variables, updated);
      loss += (result.loss - loss) / Math.min(step, 50);
      badSteps = 0;
    } else if (++badSteps >= Math.min(MAX_BAD_STEPS_IN_A_ROW, stage.steps)) {
      throw new Error(
        `The loss or gradient of ${stage.name} has not been finite for ${badSteps} steps, at step ${step}.`,
      );
    }
    done =
      budget === undefined
        ? step / stage.steps
        : doneAtStart + ((1 - doneAtStart) * (cpuSeconds() - cpuAtStart)) / (budget - cpuAtStart);
    await onProgress?.({ phase: "training", done: Math.min(done, 1), step, loss }, checkpoint);
  }

  const trained = await weights();
  const record = {
    name: stage.name,
    backend: tf.getBackend(),
    steps: step,
    samples: step * stage.batchSize,
    cpuSeconds: Math.round(10 * cpuSeconds()) / 10,
    loss,
  };
  if (typeof stage.network === "function") return { record, weights: trained, network: runnable(network) };
  tf.dispose(network.variables);
  return { record, weights: trained, network: createNetwork(stage.network, () => trained) };
}
