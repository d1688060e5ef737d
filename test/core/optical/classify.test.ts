import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CLASSES } from "../../../core/optical/lines.ts";
import { opticalOptionsSchema } from "../../../core/optical/options.ts";
import { opticalResultSchema } from "../../../core/optical/results.ts";
import { checkOpticalOptions, classifyFile } from "../../../core/optical/task.ts";
import { createRandom } from "../../../core/random.ts";
import { simulateOptical } from "../../../train/optical/example.ts";
import { loadModel } from "../../support/models.ts";
import { classify, gauss, HALPHA_A, LIGHT_KMS, observe, twoPeaks } from "./support.ts";

const field = await loadModel("field");
const halpha = (profile, instrument = {}, options = {}) =>
  classify(field, observe(profile, instrument), { lines: ["halpha"], ...options }).lines[0];
const disc = (v) => 1 + twoPeaks(v);
const windy = (v) => disc(v) - 0.2 * gauss(v, -1800, 250);

describe.each([true, false])("with refine=%s", (refine) => {
  const verdict = (profile) => {
    const line = halpha(profile, {}, { refine });
    return line.status === "ok" ? `${line.class} ${line.outflow.verdict}` : line.status;
  };
  test.each([
    ["a plain disc", disc, "disc none"],
    ["a blue trough", windy, "blue-absorption detected"],
    ["a blue trough without emission", (v) => 1 - 0.2 * gauss(v, -1500, 250), "blue-absorption detected"],
    ["a narrow core on a wide base", (v) => 1 + 3 * gauss(v, 0, 250) + 1.5 * gauss(v, 0, 1500), "broad detected"],
    ["emission in broad absorption", (v) => 1 + 0.2 * twoPeaks(v) - 0.25 * gauss(v, 0, 1600), "absorbed none"],
    ["an inflow", (v) => windy(-v), "disc none"],
    ["a star's absorption line", (v) => 1 - 0.5 / (1 + (v / 300) ** 2), "no-line"],
    ["a bare continuum", () => 1, "no-line"],
  ])("%s", (_, profile, expected) => expect(verdict(profile)).toBe(expected));
});

test("the measurements recover what was put in", () => {
  const { measurements: m, excess } = halpha((v) => windy(v - 100), { snr: 200 });
  const near = ({ value }, expected, tolerance) => expect(Math.abs(value - expected)).toBeLessThan(tolerance);
  near(m.centreKms, 100, 15);
  near(m.absorptionVelocityKms, -1800, 30);
  near(m.terminalVelocityKms, -1800 - 250 * Math.sqrt(2 * Math.LN10), 70);
  near(m.absorptionDepth, 0.2, 0.02);
  near(m.peakSeparationKms, 880, 60);
  near(m.fwhmKms, 1610, 60);
  near(m.equivalentWidthA, ((Math.sqrt(2 * Math.PI) * (900 - 50)) / LIGHT_KMS) * HALPHA_A, 1);
  expect(m.snr / 200).toBeCloseTo(1, 0);
  expect(excess.blueA).toBeLessThan(excess.redA - 2);
});

test("a trough as deep as the stated limit is found, and the limit falls with the noise", () => {
  const [rough, fine] = [20, 60].map((snr) => halpha(disc, { snr }).measurements.depthLimit);
  expect(fine).toBeLessThan(0.6 * rough);
  const found = [1, 2, 3, 4, 5, 6].filter((seed) => {
    const line = halpha((v) => disc(v) - rough * gauss(v, -1600 - 100 * seed, 250), { snr: 20, seed });
    return line.outflow.verdict === "detected";
  });
  expect(found.length).toBeGreaterThanOrEqual(5);
});

test("flux scale, wavelength unit, pixel order and a given redshift change nothing", async () => {
  const run = (wavelength, flux, options) => {
    const bytes = new TextEncoder().encode(JSON.stringify({ spectra: [{ wavelength, flux }] }));
    const [result] = classifyFile({ name: "x", bytes }, opticalOptionsSchema.parse(options), field);
    return result;
  };
  const changes = fc.record({
    exponent: fc.integer({ min: -20, max: 12 }),
    unit: fc.constantFrom(["angstrom", 1], ["nm", 0.1], ["um", 1e-4]),
    reversed: fc.boolean(),
    redshift: fc.integer({ min: 0, max: 300 }).map((i) => i / 1000),
  });
  const property = fc.property(fc.constantFrom(...CLASSES), fc.nat(1000), changes, (profileClass, seed, change) => {
    const { wavelengthA, flux } = simulateOptical({ profileClass, seed, snr: 60 });
    const ordered = (values) => (change.reversed ? [...values].reverse() : [...values]);
    const plain = run([...wavelengthA], [...flux], {});
    const changed = run(
      ordered(wavelengthA.map((value) => value * change.unit[1] * (1 + change.redshift))),
      ordered(flux.map((value) => value * 1e14 * 10 ** change.exponent)),
      { wavelengthUnit: change.unit[0], redshift: change.redshift },
    );
    const verdicts = ({ outflow, lines }) => [
      outflow.verdict,
      ...lines.map((line) => line.outflow?.verdict ?? line.status),
    ];
    expect(verdicts(changed)).toEqual(verdicts(plain));
    expect(Math.abs(changed.outflow.probability - plain.outflow.probability)).toBeLessThan(0.01);
  });
  await fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a line's own threshold moves its verdict alone, and several lines are held to theirs", () => {
  const verdicts = (thresholds) => {
    const model = { ...field, settings: { ...field.settings, thresholds: { none: 0.2, misfit: 30, ...thresholds } } };
    const { wavelengthA, flux } = observe(windy);
    const hbeta = { wavelengthA: wavelengthA.map((value) => (value * 4861.33) / HALPHA_A), flux };
    const { outflow, lines } = classify(model, [hbeta, { wavelengthA, flux }], { lines: ["halpha", "hbeta"] });
    return [...lines.map((line) => line.outflow.verdict), outflow.verdict];
  };
  expect(verdicts({ detected: 0.8 })).toEqual(["detected", "detected", "detected"]);
  expect(verdicts({ detected: 0.8, byLine: { hbeta: 1 } })).toEqual(["detected", "uncertain", "detected"]);
  expect(verdicts({ detected: 0.8, together: 1 })).toEqual(["detected", "detected", "uncertain"]);
});

test("vacuum wavelengths, said to be so, give the same centre", () => {
  const segment = observe(disc, { snr: 300 });
  segment.wavelengthA = segment.wavelengthA.map((value) => value * 1.000276);
  const centre = (medium) => classify(field, segment, { medium }).lines[0].measurements.centreKms.value;
  expect(Math.abs(centre("vacuum"))).toBeLessThan(8);
  expect(centre("air") - centre("vacuum")).toBeCloseTo(83, -1);
});

test("a subtracted continuum gives the same class, without the numbers that need a continuum", () => {
  const { lines, notes } = classify(
    field,
    observe((v) => windy(v) - 1),
  );
  expect(lines[0]).toMatchObject({ class: "blue-absorption", outflow: { verdict: "detected" } });
  expect(lines[0].measurements).not.toHaveProperty("equivalentWidthA");
  expect(notes.map(({ code }) => code)).toContain("no-continuum");
});

test("the Monte Carlo repeats, and the curves add up", () => {
  const [first, second] = [0, 1].map(() => halpha(windy, {}, { monteCarlo: 20, include: ["curves"] }));
  expect(second).toEqual(first);
  expect(first.monteCarlo["blue-absorption"] + first.monteCarlo["p-cygni"]).toBe(1);
  const { model, components, flux } = first.curves;
  model.forEach((value, i) => {
    expect(Object.values(components).reduce((sum, part) => sum + part[i], 1)).toBeCloseTo(value, 3);
    expect(Math.abs(value - flux[i])).toBeLessThan(0.12);
  });
});

test("any flux at all gives a valid result, with finite numbers", async () => {
  const models = [field, await loadModel("paper-r1000b")];
  const shapes = [
    () => 1,
    () => -1,
    (v) => v,
    (v) => (v > 0 ? 1e30 : 1e-30),
    (v) => Math.exp(v / 200),
    (v) => 1 + 1e9 * gauss(v, 0, 300),
    (v) => (Math.abs(v) < 1600 ? disc(v) : Number.NaN),
    (v) => (Math.round(v / 300) % 3 ? disc(v) : Number.NaN),
    (v) => Math.sin(v / 100),
    (v) => createRandom(Math.round(v)).logUniform(1e-9, 1e9),
  ];
  const cases = fc.record({
    shape: fc.constantFrom(...shapes),
    pixelKms: fc.constantFrom(7, 50, 130, 440),
    snr: fc.constantFrom(1, 100, Infinity),
    model: fc.constantFrom(0, 1),
    normalised: fc.boolean(),
    fwhm: fc.constantFrom(undefined, 1, 5000),
  });
  const property = fc.property(cases, ({ shape, model, normalised, fwhm, ...instrument }) => {
    const result = classify(models[model], observe(shape, instrument), { normalised, fwhm, include: ["curves"] });
    expect(opticalResultSchema.safeParse(result).error?.issues).toBeUndefined();
  });
  await fc.assert(property, { seed: 1, numRuns: 600 });
});

test("a model refuses a line that it was not trained on, and another preparation", async () => {
  const model = await loadModel("paper-r2500r");
  expect(() => checkOpticalOptions({ lines: ["hbeta"] }, model)).toThrow(/does not know hbeta/);
  expect(() => checkOpticalOptions({}, { ...model, preparation: 0 })).toThrow(/preparation/);
});
