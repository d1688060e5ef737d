import type { Tensor, Tensor2D, Variable } from "@tensorflow/tfjs-core";
import type { Architecture, Model, Network, Task } from "../core/network/types.ts";
import type { Random } from "../core/random.ts";

/** Examples, one a row: what the network sees, and whatever the loss needs. */
export interface Batch {
  inputs: Float32Array;
  targets: Float32Array;
}

/** A network that is trained for comparison and never served, such as the papers' own. */
export interface CustomNetwork {
  inputs: number;
  /** Everything that a checkpoint must hold; only the trainable ones get gradients. */
  variables: Variable[];
  /** `random` is given while training, for dropout, and absent otherwise. */
  forward(rows: Tensor2D, random?: Random): Tensor2D;
}

/** The training of one network. */
export interface Stage {
  /** The network's name in the bundle. */
  name: string;
  network: Architecture | ((random: Random) => CustomNetwork);
  batchSize: number;
  steps: number;
  /** The peak of the one-cycle schedule. */
  learningRate: number;
  weightDecay?: number;
  /** For costly simulations: draw only this many batches, and train on their rows, shuffled, for all the steps. */
  poolBatches?: number;
  /** For simulations that cost more than a step: train on each batch this many times, far apart. */
  echoes?: number;
  /** Makes a simulator, in any thread. `earlier` holds the finished stages, quantised as they will be served. */
  simulator(earlier: Record<string, Network>): (random: Random, rows: number) => Batch;
  /** The mean loss. `targets` has one row an example. */
  loss(outputs: Tensor2D, targets: Float32Array): Tensor;
}

export interface Evaluation {
  /** One number for the publishing gate, lower being better, with its standard error. */
  headline: { name: string; error: number; standardError: number };
  /** Everything else for the model's card, as JSON. */
  [section: string]: unknown;
}

/** All that is needed to train, bundle and judge one model. It is built from JSON, so that any thread can build it. */
export interface Plan {
  name: string;
  task: Task;
  preparation: number;
  /** JSON that describes the simulations. */
  recipe: unknown;
  /** JSON that the analysis reads back as `Model.settings`. */
  settings: unknown;
  stages: Stage[];
  /** Scores a model of this task on `size` simulations. The same seed gives the same simulations for any model. */
  evaluate(model: Model, seed: number, size: number): Evaluation;
  /** The `size` for a model's card. */
  evaluationSize: number;
}
