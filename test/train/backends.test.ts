import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { promisify } from "node:util";
import * as tf from "@tensorflow/tfjs-core";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { startBackend } from "../../train/backends/index.ts";
import { hasTensorflow } from "../../train/backends/tensorflow.ts";
import { available, tool } from "../support/available.ts";

async function lossesOn(backend, env = {}) {
  const options = { env: { ...process.env, XDG_RUNTIME_DIR: tmpdir(), ...env } };
  const { stdout } = await promisify(execFile)(process.execPath, ["test/train/losses.ts", backend], options);
  const run = JSON.parse(stdout.trim().split("\n").at(-1));
  expect(run.backend).toBe(backend);
  return run.losses;
}

async function expectLossesOfWasm(backend, env) {
  const [losses, onWasm] = [await lossesOn(backend, env), await lossesOn("wasm")];
  expect(losses).toHaveLength(30);
  expect(losses).toEqual(onWasm.map((loss) => expect.closeTo(loss, 5)));
}

test("the wasm kernels give the convolution gradients of tfjs's plain JavaScript back end", async () => {
  await startBackend("wasm");
  const upTo = (max) => fc.integer({ min: 1, max });
  const shapes = fc.tuple(upTo(3), upTo(4), upTo(9), upTo(3), upTo(3), upTo(6), upTo(4), upTo(3));
  const property = fc.asyncProperty(shapes, async ([images, height, width, channels, tall, wide, filters, stride]) => {
    fc.pre(stride <= Math.min(tall, wide));
    const gradientsOn = async (backend) => {
      await tf.setBackend(backend);
      const x = tf.randomNormal([images, height, width, channels], 0, 1, "float32", 1);
      const filter = tf.randomNormal([tall, wide, channels, filters], 0, 1, "float32", 2);
      const gradients = tf.grads((a, b) => tf.sum(tf.sin(tf.conv2d(a, b, stride, "same"))))([x, filter]);
      return gradients.flatMap((gradient) => [...gradient.dataSync()]);
    };
    expect(await gradientsOn("wasm")).toEqual((await gradientsOn("cpu")).map((value) => expect.closeTo(value, 3)));
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test.runIf(available("tfjs-node", hasTensorflow()))("tfjs-node's losses match wasm's", () =>
  expectLossesOfWasm("tensorflow"),
);

const lavapipe = tool("../share/vulkan/icd.d/lvp_icd.x86_64.json");

describe.runIf(available("the lavapipe Vulkan driver", existsSync(lavapipe)))("WebGPU", () => {
  test("on the software driver, its losses match wasm's", () =>
    expectLossesOfWasm("webgpu", { VK_ICD_FILENAMES: lavapipe, DISCWIND_SOFTWARE_GPU: "1" }));

  test("a software driver does not pass for a GPU", async () => {
    await expect(lossesOn("webgpu", { VK_ICD_FILENAMES: lavapipe })).rejects.toThrow(/found only .*software/);
  });

  test("no driver is an error", async () => {
    await expect(lossesOn("webgpu", { VK_ICD_FILENAMES: `${lavapipe}.absent` })).rejects.toThrow(
      "InputError: WebGPU found no GPU",
    );
  });
});
