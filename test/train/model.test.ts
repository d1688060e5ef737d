import { beforeAll, expect, test } from "vitest";
import { openBundle, readManifest, readWeights } from "../../core/network/bundle.ts";
import { startBackend } from "../../train/backends/index.ts";
import { trainModel } from "../../train/model.ts";
import { bumps, locator, memoryStorage, toyPlan } from "./toy.ts";

beforeAll(() => startBackend("wasm"));

const short = (first = {}, second = {}) => toyPlan({ steps: 20, ...first }, { steps: 12, ...second });
const train = (plan, options = {}) =>
  trainModel(plan, { config: {}, seed: 1, storage: memoryStorage(), log() {}, ...options });
const versionOf = (files) => readManifest(files.manifest).version;
const weightsOf = (files, index) => readWeights(readManifest(files.manifest), files.weights)[index].decode();
const forbidden = { simulator: () => () => expect.unreachable("This stage must not simulate again") };

test("the card holds the served model's score, and what quantisation cost", async () => {
  const files = await train(toyPlan());
  const model = openBundle(files.manifest, files.weights);
  const { seed, size, quantised, quantisation } = model.card.scores;
  expect(toyPlan().evaluate(model, seed, size)).toEqual(quantised);
  expect(quantised.headline.error).toBeLessThan(0.1);
  expect(quantisation.cost).not.toBe(0);
  expect(Math.abs(quantisation.cost)).toBeLessThan(0.005);
});

test.each([
  [9, "locate: resuming at step 7"],
  [25, "double: starting"],
  [34, "double: resuming at step 6"],
])("a run cut off at write %i ends with the weights of an unbroken one", async (cut, line) => {
  const [storage, lines] = [memoryStorage(), []];
  let writes = 0;
  const failing = {
    ...storage,
    write: (...args) => (++writes < cut ? storage.write(...args) : Promise.reject(new Error("cut"))),
  };
  await expect(train(short(), { storage: failing, checkpointSeconds: 0 })).rejects.toThrow("cut");
  const resumed = await train(short(), { storage, log: (text) => lines.push(text) });
  expect(lines).toContain(line);
  expect(versionOf(resumed)).toBe(versionOf(await train(short())));
});

test("a checkpoint of another network is refused", async () => {
  const storage = memoryStorage();
  const breaking = {
    simulator: () => (random, rows) => (++drawn < 9 ? bumps(random, rows) : expect.unreachable("cut")),
  };
  let drawn = 0;
  await expect(train(short(breaking), { storage, checkpointSeconds: 0 })).rejects.toThrow("cut");
  const shallow = short({ network: { ...locator, layers: locator.layers.slice(2) } });
  await expect(train(shallow, { storage })).rejects.toThrow("is of another network. Give --fresh");
});

test("another config is refused, and costs the run nothing", async () => {
  const storage = memoryStorage();
  const first = await train(short(), { storage });
  await expect(train(short(), { storage, config: { changed: true } })).rejects.toThrow("--fresh");
  await expect(train(short(), { storage, from: "typo" })).rejects.toThrow("Its stages are locate, double");
  const wider = short({ network: { ...locator, context: 2 } });
  await expect(train(wider, { storage, from: "double" })).rejects.toThrow("no finished locate");
  expect(versionOf(await train(short(forbidden, forbidden), { storage }))).toBe(versionOf(first));
});

test("a later stage is trained again alone, under a changed config, and can keep its pool", async () => {
  const storage = memoryStorage();
  await train(short(), { storage });
  const expected = versionOf(await train(short({}, { steps: 30 })));
  const again = { storage, config: { steps: 30 }, from: "double" };
  expect(versionOf(await train(short(forbidden, { steps: 30 }), again))).toBe(expected);
  const kept = await train(short(forbidden, { ...forbidden, steps: 30 }), { ...again, reusePools: true });
  expect(versionOf(kept)).toBe(expected);
  const resized = short(forbidden, { batchSize: 8 });
  await expect(train(resized, { ...again, reusePools: true })).rejects.toThrow("another batch size");
});

test("fine-tuning starts from a bundle's weights, and says so", async () => {
  const initial = await train(toyPlan());
  const gentle = { learningRate: 1e-4 };
  const { scores, training } = readManifest((await train(short(gentle, gentle), { initial })).manifest);
  expect(scores.quantised.headline.error).toBeLessThan(0.1);
  expect(training.stages[0].startedFrom).toBe(`toy@${versionOf(initial)}`);
  const shallow = { ...gentle, network: { ...locator, layers: locator.layers.slice(2) } };
  expect(readManifest((await train(short(shallow, gentle), { initial })).manifest).networks[0].architecture).toEqual(
    locator,
  );
  const lastOnly = await train(short(forbidden), { initial, from: "double" });
  expect(weightsOf(lastOnly, 0)).toEqual(weightsOf(initial, 0));
  expect(readManifest(lastOnly.manifest).scores.quantisation).toBeUndefined();
});
