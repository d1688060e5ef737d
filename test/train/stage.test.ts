import * as tf from "@tensorflow/tfjs-core";
import { beforeAll, expect, test } from "vitest";
import { createRandom } from "../../core/random.ts";
import { startBackend } from "../../train/backends/index.ts";
import { echoedBatches, pooledBatches } from "../../train/batches.ts";
import { trainStage } from "../../train/stage.ts";
import { bumps, locate } from "./toy.ts";

beforeAll(() => startBackend("wasm"));

test("a network learns, and no tensor is left behind", async () => {
  const before = tf.memory().numTensors;
  const { network, record } = await trainStage(locate, { seed: 1 });
  const { inputs, targets } = bumps(createRandom(99), 200);
  expect(Math.max(...network.run(inputs).map((value, i) => Math.abs(value - targets[i])))).toBeLessThan(0.2);
  expect(record).toMatchObject({ backend: "wasm", steps: 200, samples: 3200 });
  expect(tf.memory().numTensors).toBe(before);
});

test("echoes draw each batch once, use it far apart, and give the same from any first step", async () => {
  async function used(first) {
    const [drawn, given] = [[], []];
    const batches = echoedBatches((n) => drawn[drawn.push(n) - 1], 3, 5);
    for (let step = first; step < 300; step++) given[step] = await batches(step);
    return { drawn, given };
  }
  const { drawn, given } = await used(0);
  expect(drawn).toEqual([...Array(100).keys()]);
  expect([...given.keys()].filter((step) => given[step] === 40)).toEqual([120, 136, 152]);
  for (const first of [1, 17, 200]) expect((await used(first)).given.slice(first)).toEqual(given.slice(first));
});

test("the seed decides the weights", async () => {
  const weights = async (seed) => (await trainStage({ ...locate, steps: 5 }, { seed })).weights;
  expect(await weights(1)).toEqual(await weights(1));
  expect(await weights(1)).not.toEqual(await weights(2));
});

test("a CPU budget replaces the number of steps, and the schedule runs to its end", async () => {
  let last = 0;
  const onProgress = ({ done }) => {
    last = done;
  };
  const { record } = await trainStage({ ...locate, steps: 1e9 }, { seed: 1, cpuSeconds: 0.5, onProgress });
  expect(last).toBe(1);
  expect(record.cpuSeconds).toBeGreaterThanOrEqual(0.5);
});

test("a custom network trains its trainable variables only", async () => {
  const network = () => {
    const [gain, offset] = [tf.variable(tf.zeros([1, 1])), tf.variable(tf.ones([1]), false)];
    return { inputs: 1, variables: [gain, offset], forward: (rows) => tf.add(tf.matMul(rows, gain), offset) };
  };
  const simulator = () => (random, rows) => {
    const inputs = Float32Array.from({ length: rows }, random.normal);
    return { inputs, targets: inputs.map((x) => 3 * x + 1) };
  };
  const trained = await trainStage({ ...locate, learningRate: 0.2, network, simulator }, { seed: 1 });
  expect(trained.weights[1][0]).toBe(1);
  expect(trained.network.run(new Float32Array(100).fill(2))[99]).toBeCloseTo(7, 2);
});

test.each([3, 200])("a loss that stays NaN stops a run of %i steps", async (steps) => {
  const loss = (outputs) => tf.mul(tf.mean(outputs), Number.NaN);
  await expect(trainStage({ ...locate, steps, loss }, { seed: 1 })).rejects.toThrow("has not been finite");
});

test("each pass through a pool has every row once, with its own target, in a new order", () => {
  const pool = [0, 4, 8].map((first) => {
    const targets = Float32Array.of(first, first + 1, first + 2, first + 3);
    return { targets, inputs: Float32Array.from([...targets].flatMap((id) => [id, -id])) };
  });
  const batches = pooledBatches({ ...locate, batchSize: 4 }, 1, pool);
  const pass = (first) => [0, 1, 2].flatMap((step) => [...batches(first + step).targets]);
  expect(pass(3).toSorted((a, b) => a - b)).toEqual([...Array(12).keys()]);
  expect(pass(3)).not.toEqual(pass(0));
  expect([...batches(4).inputs]).toEqual([...batches(4).targets].flatMap((id) => [id, -id]));
});
