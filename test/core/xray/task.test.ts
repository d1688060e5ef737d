import { describe, expect, it } from "vitest";
import { writeArf, writePha } from "../../../core/formats/ogip/write.ts";
import { readXray } from "../../../core/formats/xray.ts";
import { sum } from "../../../core/statistics.ts";
import { binCounts } from "../../../core/xray/counts.ts";
import { builtInArf } from "../../../core/xray/nicer/response.ts";
import { checkXrayOptions } from "../../../core/xray/task.ts";
import { hasSharedData } from "../../support/available.ts";
import {
  codes,
  fitAll,
  fitted,
  jsonFile,
  model,
  options,
  phaOf,
  responses,
  SOFT,
  sharedSet,
  simulate,
} from "./support.ts";

const spectrum = simulate(SOFT);
const everywhere = (value) => new Float64Array(1501).fill(value);
const phaFile = (name, more = {}, counts = spectrum) => ({ name, bytes: writePha(phaOf(counts, more)) });

describe("the statistic", () => {
  const sky = phaOf({ counts: everywhere(8), exposure: 4000 });
  it.each([
    ["cstat", {}, {}],
    ["wstat", { background: sky }, {}],
    ["wstat", { background: sky }, { statistic: "cstat" }],
    ["pgstat", { background: { ...sky, error: everywhere(1) } }, {}],
    ["chi2", { error: Float64Array.from(spectrum.counts, Math.sqrt) }, {}],
    ["chi2", { systematic: everywhere(0.02) }, {}],
    ["cstat", { systematic: everywhere(0.02) }, { systematic: 0 }],
    ["cstat", {}, { systematic: 0.001 }],
  ])("is %s where the files and options call for it (%#)", (name, more, asked) => {
    expect(fitted(spectrum, asked, more).statistic.name).toBe(name);
  });

  it("scales the background by exposure, BACKSCAL and AREASCAL", () => {
    const background = { ...sky, backScale: everywhere(5), areaScale: everywhere(0.5) };
    const [without, net] = [{}, { background }].map((more) => fitted(spectrum, {}, more).netRate.value);
    expect(without - net).toBeCloseTo((971 * 8) / 4000 / 2.5, 1);
  });
});

describe("the bins", () => {
  it("follow the file's groups, QUALITY and XSPEC's rule for a range", () => {
    const grouping = everywhere(-1).map((flag, i) => (i % 10 === 0 ? 1 : flag));
    const quality = everywhere(0).fill(5, 203, 206);
    const { bins } = fitted(spectrum, { grouping: "file", energies: ["1-3"] }, { grouping, quality });
    expect(bins).toMatchObject({ noticed: "11-21,23-31", count: 20, rangeKev: [1, 2.9] });
  });

  it("are too few in a narrow band, and none outside the detector's", () => {
    expect(() => fitted(spectrum, { energies: ["1-1.15"] })).toThrow(/cannot fix 5 parameters/);
    expect(() => fitted(spectrum, { energies: ["20-30"] })).toThrow(/Nothing is left/);
  });
});

describe("the built-in response", () => {
  const { detectors, ...unstated } = simulate({ ...SOFT, detectors: 26 });

  it("takes the detector count from the input or the option, and says when it guesses", () => {
    const [stated, guessed] = fitAll([jsonFile({ ...unstated, detectors }, unstated)]);
    expect(stated).toMatchObject({ response: "built-in", detectors: 26 });
    expect(stated.parameters.norm.value / SOFT.norm).toBeCloseTo(1, 1);
    expect(guessed.parameters.norm.value / SOFT.norm).toBeCloseTo(0.5, 1);
    expect(codes(guessed)).toContain("detectors-assumed");
    expect(fitAll([jsonFile(unstated)], { detectors })[0].parameters).toEqual(stated.parameters);
  });

  it("adds its own error to the intervals", () => {
    const bright = simulate({ ...SOFT, exposure: 1e5 });
    const width = ({ parameters: { nH } }) => nH.high - nH.low;
    expect(width(fitAll([jsonFile(bright)])[0])).toBeGreaterThan(3 * width(fitted(bright)));
  });

  it("is never used for another instrument, or for rebinned channels", () => {
    const files = [
      phaFile("swift.pha", { telescope: "SWIFT" }),
      jsonFile({ counts: spectrum.counts.slice(0, 240), exposure: 1 }),
    ];
    expect(fitAll(files).map(({ error }) => error.code)).toEqual(["missing-response", "missing-response"]);
  });
});

describe("a set of files", () => {
  it("gives each spectrum its result, and each unused or bad file its error", () => {
    const results = fitAll([
      phaFile("a.pha", { links: { arf: "half.arf" } }),
      { name: "half.arf", bytes: writeArf(builtInArf(26)) },
      { name: "empty.pha", bytes: new Uint8Array() },
      phaFile("dark.pha", { links: { arf: "half.arf" } }, { counts: everywhere(0), exposure: 10 }),
      { name: "spare.arf", bytes: writeArf(builtInArf(3)) },
    ]);
    expect(results.map(({ id, status, error }) => [id, status ?? error.code])).toEqual([
      ["a.pha", "ok"],
      ["empty.pha", "empty-file"],
      ["dark.pha", "no-signal"],
      ["spare.arf", "unused-file"],
    ]);
    expect(results[0].parameters.norm.value / SOFT.norm).toBeCloseTo(2, 1);
  });

  it("lets an override win, and names a companion that is damaged or does not match", () => {
    const files = [phaFile("a.pha", { links: { arf: "theirs.arf" } })];
    expect(fitAll(files, {}, responses)[0]).toMatchObject({
      response: "supplied",
      files: { arf: { name: "built-in.arf" } },
    });
    const cut = { name: "cut.rmf", bytes: responses.rmf.bytes.subarray(0, 50_000) };
    expect(fitAll(files, {}, { rmf: cut })[0].error.detail).toMatch(/cut\.rmf.*truncated/);
    const grid = { energyLowKev: Float64Array.of(1, 2), energyHighKev: Float64Array.of(2, 3) };
    const arf = { name: "other.arf", bytes: writeArf(builtInArf(52, grid)) };
    expect(fitAll(files, {}, { ...responses, arf })[0].error.code).toBe("mismatched-response");
  });

  it.each([{ freeze: ["nH=100"] }, { freeze: ["kT=1", "kT=2"] }, { energies: ["5-2"] }, { distance: 8 }])(
    "refuses %o",
    (values) => {
      expect(() => checkXrayOptions(options(values), model)).toThrow(expect.objectContaining({ status: 400 }));
    },
  );

  it.each([{ preparation: 0 }, { settings: {} }, { task: "optical" }])("refuses a model with %o", (change) => {
    expect(() => checkXrayOptions(options(), { ...model, ...change })).toThrow(/The model nicer/);
  });
});

describe.runIf(hasSharedData())("other missions and pipelines", () => {
  it.each([
    ["fmt-chandra-3c273", "chi2", "supplied"],
    ["fmt-exosat", "chi2", "supplied"],
    ["fmt-rxte-grs1915", "chi2", "supplied"],
    ["fmt-swift-xrt", "cstat", "supplied"],
    ["fmt-xmm-pn", "wstat", "supplied"],
    ["nicer-l3-3c50", "pgstat", "built-in"],
    ["nicer-maxij1820", "chi2", "built-in"],
    ["nicer-not-bh", "cstat", "built-in"],
  ])("%s fits, with %s", (folder, name, response) => {
    const results = fitAll(sharedSet(folder));
    expect(results).toMatchObject([{ status: "ok", response, statistic: { name } }]);
    expect(results[0].quality.reducedStatistic).toBeLessThan(6);
  });

  it.each([
    ["2.1-6.9", "3-15", 2238, 3.965],
    ["13-59.2", "33-98", 193.4, 0.3206],
  ])("RXTE's net rate in %s keV is XSPEC's", (range, noticed, rate, error) => {
    const [{ bins, netRate }] = fitAll(sharedSet("fmt-rxte-grs1915"), { energies: [range] });
    expect(bins.noticed).toBe(noticed);
    expect(netRate.value / rate).toBeCloseTo(1, 3);
    expect((netRate.high - netRate.value) / error).toBeCloseTo(1, 1);
  });

  it("EXOSAT has the bins and the net rate of XSPEC's manual", () => {
    const files = sharedSet("fmt-exosat");
    expect(fitAll(files)[0].bins.count).toBe(45);
    const [pha] = readXray(files.find(({ name }) => name.includes(".pha")));
    const { source, variance } = binCounts(pha, undefined, { first: [0], end: [125] }, 0);
    expect(sum(source) / pha.exposureS).toBeCloseTo(3.783, 3);
    expect(Math.sqrt(sum(variance)) / pha.exposureS).toBeCloseTo(0.1367, 4);
  });
});
