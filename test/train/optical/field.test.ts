import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { classifySpectrum } from "../../../core/optical/classify.ts";
import { readRealSpectra, realScores } from "../../../train/optical/evaluation/real.ts";
import { opticalPlan } from "../../../train/optical/plan.ts";
import { hasSharedData, shared } from "../../support/available.ts";
import { loadModel } from "../../support/models.ts";

const model = await loadModel("field");

test("on fresh simulations, field finds most winds and invents few", () => {
  const { realSpectra, ...config } = JSON.parse(readFileSync("train/configs/field.json", "utf8"));
  const { simulated } = opticalPlan(config).evaluate(model, 99, 1000);
  for (const scores of [simulated, simulated.wholeSpectra]) {
    expect(scores.windFreeDetected).toBeLessThan(0.02);
    expect(scores.outflowsDetected).toBeGreaterThan(0.7);
  }
  expect(simulated.calibration.expectedError).toBeLessThan(0.02);
  expect(simulated.inflowsDetected).toBeLessThan(0.02);
  expect(simulated.outliers).toBeLessThan(0.02);
  expect(simulated.troughVelocityCoverage).toBeGreaterThan(0.62);
  expect(simulated.troughVelocityCoverage).toBeLessThan(0.74);
});

describe.runIf(hasSharedData())("on real spectra", () => {
  const spectra = () => readRealSpectra(shared("data/optical"));

  test("the verdicts follow the manifest", () => {
    const { outflow, "no-outflow": quiet, "no-line": stars } = realScores(spectra(), model);
    expect(outflow.byFile.detected / outflow.files).toBeGreaterThanOrEqual(0.9);
    expect((quiet.byFile.detected ?? 0) / quiet.files).toBeLessThanOrEqual(0.05);
    expect(quiet.byFile.none / quiet.files).toBeGreaterThanOrEqual(0.5);
    expect(stars.byFile).toEqual({ "no-line": stars.files });
  });

  test.each(["sample_sdss.txt", "tns_2017eaw.dat"])("%s is an outlier, in every line", (name) => {
    const real = spectra().find(({ file }) => file.endsWith(name));
    const { lines, outflow } = classifySpectrum(real.spectrum, real.options, model);
    const classified = lines.filter(({ status }) => status === "ok");
    expect(classified.map(({ line }) => line)).toEqual(expect.arrayContaining(["halpha", "hbeta"]));
    for (const line of classified) expect(line).toMatchObject({ outlier: true, outflow: { verdict: "uncertain" } });
    expect(outflow.verdict).toBe("uncertain");
  });
});
