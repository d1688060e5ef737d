import { expect, test } from "vitest";
import { windOf } from "../../../core/optical/wind.ts";

const line = (name, verdict, value, error = 50) => ({
  line: name,
  status: "ok",
  outflow: { verdict },
  measurements: value ? { absorptionVelocityKms: { value, low: value - error, high: value + error } } : {},
});

test.each([
  [
    "a detected line before an uncertain one",
    [line("halpha", "uncertain", -900), line("hbeta", "detected", -1500)],
    -1500,
  ],
  ["the next detected line that has one", [line("halpha", "detected"), line("hbeta", "detected", -1500)], -1500],
  [
    "lines that are detected only together",
    [line("halpha", "uncertain", -900), line("hbeta", "uncertain", -950)],
    -900,
  ],
  [
    "no doubtful trough beside a broad line",
    [line("halpha", "detected"), line("hbeta", "uncertain", -1300)],
    undefined,
  ],
  ["no trough that may be at rest", [line("halpha", "detected"), line("hgamma", "detected", -100, 110)], undefined],
  ["no line without a wind", [line("halpha", "none", -900)], undefined],
])("a spectrum's velocity is from %s", (_, lines, expected) => {
  expect(windOf({ outflow: { verdict: "detected" }, lines }, "absorptionVelocityKms")?.value).toBe(expected);
});
