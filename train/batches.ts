import { crc32 } from "node:zlib";
import type { Network } from "../core/network/types.ts";
import { createRandom, type Random } from "../core/random.ts";
import type { Batch, Stage } from "./types.ts";

/** The batch of a step. It depends only on the seed, the stage and the step, however it is made. */
export type Batches = (step: number) => Batch | Promise<Batch>;

const PURPOSES = ["weights", "simulation", "shuffle", "dropout"] as const;

export function stream(seed: number, stage: Stage, purpose: (typeof PURPOSES)[number], index = 0): Random {
  return createRandom(seed, crc32(stage.name), PURPOSES.indexOf(purpose), index);
}

export function simulatedBatches(
  stage: Stage,
  seed: number,
  earlier: Record<string, Network>,
): (step: number) => Batch {
  const simulate = stage.simulator(earlier);
  return (step) => simulate(stream(seed, stage, "simulation", step), stage.batchSize);
}

/**
 * Gives each fresh batch `echoes` times, `lag` fresh ones apart (data echoing; Choi et al. 2019). Steps must be asked
 * for in order, from any step.
 */
export function echoedBatches(fresh: Batches, echoes: number, lag: number): Batches {
  const kept: Batch[] = [];
  const span = (echoes - 1) * lag + 1;
  let drawn = 0;
  return async (step) => {
    const newest = Math.floor(step / echoes);
    for (drawn = Math.max(drawn, newest + 1 - span); drawn <= newest; drawn++) kept[drawn % span] = await fresh(drawn);
    const wanted = newest - (step % echoes) * lag;
    return kept[(wanted < 0 ? Math.floor(newest / 2) : wanted) % span];
  };
}

function shuffled(length: number, random: Random): Uint32Array {
  const order = new Uint32Array(length);
  for (let i = 0; i < length; i++) {
    const j = Math.floor(random.uniform(0, i + 1));
    order[i] = order[j];
    order[j] = i;
  }
  return order;
}

/** Goes through the pool's rows again and again, in a new order each time. */
export function pooledBatches(stage: Stage, seed: number, pool: Batch[]): Batches {
  const rows = stage.batchSize;
  let epoch = -1;
  let order: Uint32Array;
  return (step) => {
    if (epoch !== Math.floor(step / pool.length)) {
      epoch = Math.floor(step / pool.length);
      order = shuffled(pool.length * rows, stream(seed, stage, "shuffle", epoch));
    }
    const first = (step % pool.length) * rows;
    const gather = (part: keyof Batch) => {
      const width = pool[0][part].length / rows;
      const values = new Float32Array(rows * width);
      order.subarray(first, first + rows).forEach((source, row) => {
        const start = (source % rows) * width;
        values.set(pool[Math.floor(source / rows)][part].subarray(start, start + width), row * width);
      });
      return values;
    };
    return { inputs: gather("inputs"), targets: gather("targets") };
  };
}
