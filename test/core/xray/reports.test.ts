import { describe, expect, it } from "vitest";
import { writePha } from "../../../core/formats/ogip/write.ts";
import { sum } from "../../../core/statistics.ts";
import { crossSection } from "../../../core/xray/absorption.ts";
import { createContinuum, refold } from "../../../core/xray/continuum.ts";
import { DEFAULT_PHYSICS, PARAMETER_NAMES, toPoint } from "../../../core/xray/parameters.ts";
import { toXcm } from "../../../core/xray/xcm.ts";
import { fitAll, fitted, HARD, phaOf, responses, SOFT, simulate } from "./support.ts";

const exact = (values, asked = {}) =>
  fitted(simulate({ ...values, noise: false }), {
    freeze: PARAMETER_NAMES.map((name) => `${name}=${values[name]}`),
    ...asked,
  });

function flux(values, low, high) {
  const step = (high - low) / 20_000;
  const energyKev = Array.from({ length: 20_000 }, (_, i) => low + (i + 0.5) * step);
  const rows = new Float32Array(4 * energyKev.length);
  createContinuum(DEFAULT_PHYSICS, energyKev)(toPoint(values), rows, energyKev.length);
  const passed = (energy) => Math.exp(-values.nH * crossSection("wilm", energy));
  return 1.602177e-9 * values.norm * step * sum(energyKev.map((energy, i) => energy * rows[i] * passed(energy)));
}

describe("derived values", () => {
  it("are the integrals of the model", () => {
    const { derived } = exact(SOFT);
    const bare = { ...SOFT, nH: 0 };
    expect(derived.absorbedFlux.value / flux(SOFT, 0.5, 10)).toBeCloseTo(1, 3);
    expect(derived.unabsorbedFlux.value / flux(bare, 0.5, 10)).toBeCloseTo(1, 3);
    const disc = (1 - SOFT.fsc) * flux({ ...bare, fsc: 1e-30 }, 2, 20);
    expect(derived.discFraction.value).toBeCloseTo(disc / flux(bare, 2, 20), 3);
    const { counts } = simulate({ ...SOFT, noise: false });
    expect(derived.hardness.value / (sum(counts.slice(400, 1000)) / sum(counts.slice(200, 400)))).toBeCloseTo(1, 2);
  });

  it("have intervals that hold the truth about two times in three", () => {
    const all = Array.from({ length: 200 }, (_, seed) => fitted(simulate({ ...SOFT, exposure: 100, seed })).derived);
    const truth = exact(SOFT).derived;
    for (const name of ["absorbedFlux", "unabsorbedFlux", "discFraction", "hardness"]) {
      const held = all.filter(
        (derived) => derived[name].low < truth[name].value && truth[name].value < derived[name].high,
      );
      expect(Math.abs(held.length / all.length - 0.68), name).toBeLessThan(0.1);
    }
  });

  it.each([
    ["thermal", { ...SOFT, fsc: 0.01 }],
    ["hard", HARD],
    ["steep-power-law", { ...SOFT, gamma: 2.7, fsc: 0.6 }],
    ["intermediate", { ...SOFT, gamma: 2.2, fsc: 0.2 }],
  ])("name the %s state", (state, values) => expect(fitted(simulate(values)).derived.state).toBe(state));

  it("leave the state undetermined where the allowed solutions disagree", () => {
    expect(fitted(simulate({ ...HARD, gamma: 2.1, noise: false })).derived.state).toBe("undetermined");
  });

  it("give the inner radius", () => {
    const { derived } = exact({ ...SOFT, norm: 200 }, { distance: 5, inclination: 60, colourCorrection: 2 });
    expect(derived.innerRadiusKm.value).toBeCloseTo(40, 3);
  });
});

describe("curves", () => {
  const fit = fitted(simulate(SOFT), { include: ["curves", "response", "saliency"] });
  const { curves, folding, saliency } = fit;

  it("add up to the rate and to the statistic", () => {
    const rate = sum(curves.rate.map((value, i) => value * (curves.energyHighKev[i] - curves.energyLowKev[i])));
    expect(rate / fit.netRate.value).toBeCloseTo(1, 4);
    expect(sum(curves.residualSigma.map((sigma) => sigma ** 2))).toBeCloseTo(fit.statistic.value, 0);
  });

  it("can be folded again at other parameters", () => {
    const [again, { components }] = [refold(folding, fit.physics, HARD), exact(HARD, { include: ["curves"] }).curves];
    for (const bin of [0, 20, 50]) expect(again.disc[bin] / components.disc[bin]).toBeCloseTo(1, 3);
    for (const bin of [0, 100, 239]) expect(again.scattered[bin] / components.scattered[bin]).toBeCloseTo(1, 3);
  });

  it("show that nH rests on low energies and Γ on high ones", () => {
    const meanKev = (name) => sum(saliency[name].information.map((share, i) => share * curves.energyLowKev[i]));
    expect(meanKev("nH")).toBeLessThan(2);
    expect(meanKev("gamma")).toBeGreaterThan(5);
    expect(saliency.norm.rmsResponse).toBe(1);
    expect(sum(saliency.kT.information)).toBeCloseTo(1, 3);
  });
});

describe("the .xcm file", () => {
  const script = (name, values) =>
    toXcm(fitAll([{ name, bytes: writePha(phaOf(simulate(SOFT))) }], values, responses)[0]);

  it("has our bins, abundances, grid, statistic and parameters", () => {
    const lines = script("a.pha", { energies: ["0.5-8"], abundances: "angr", freeze: ["nH=0.4"] }).split("\n");
    expect(lines.find((line) => line.startsWith("exec grppha"))).toContain(
      "group 29 247 3 248 599 4 600 989 5 990 999 10",
    );
    // 29 single channels come first, and bin 8 of the 240 starts at 0.5 keV. Bin 200 is the last to end under 8 keV.
    const expected = [
      "notice 1:37-229",
      "abund angr",
      "statistic cstat",
      "energies 0.002 200 10000 log",
      "response 1:1 built-in.rmf",
    ];
    expect(lines).toEqual(expect.arrayContaining(expected));
    const parameters = lines.slice(lines.indexOf("model TBabs(simpl*ezdiskbb)") + 1, -1);
    expect(parameters).toHaveLength(6);
    expect([parameters[0], parameters[3]]).toEqual(["0.4 -1 0.005 0.005 75 75", "0 -1"]);
  });

  it("keeps a file's name from running as Tcl", () => {
    const text = script("a [exec rm x];$b\nexit.pha", {});
    expect(text).not.toMatch(/[[\];$]|^exit/m);
    expect(text).toContain("a\\u0020\\u005bexec");
  });
});
