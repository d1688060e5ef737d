import { gzipSync } from "node:zlib";
import * as fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { parseJson } from "../../../core/formats/json.ts";
import { mediumIn } from "../../../core/formats/keywords.ts";
import { LIMITS } from "../../../core/formats/limits.ts";
import { NumberScanner } from "../../../core/formats/text/numbers.ts";
import { mjdFromTime } from "../../../core/formats/time.ts";
import { CLEAN, lines, ROWS, read, TEXT_SAMPLES, UNLABELLED_MAGNITUDES } from "./samples.ts";
import { XRAY_SAMPLES } from "./xray-samples.ts";

const rows = (change, delimiter = " ") =>
  lines(
    ROWS.map(([w, f, e], i) => change(w, f, e, i)),
    delimiter,
  );
const fits = TEXT_SAMPLES["our own FITS"].content;
const image = (cards, pixels = 2880) => {
  const all = { SIMPLE: "T", BITPIX: 8, NAXIS: 1, NAXIS1: pixels, ...cards };
  const header = Object.entries(all).map(([key, value]) => `${key.padEnd(8)}= ${value}`.padEnd(80));
  return Buffer.concat([Buffer.from(`${header.join("")}END`.padEnd(2880)), Buffer.alloc(pixels, 7)]);
};
const wcs = { CRVAL1: 6000, CDELT1: 1, CRPIX1: 1 };

function problemOf(content, hints) {
  try {
    return read(content, hints)[0].error;
  } catch ({ code, message, status }) {
    return { code, detail: message, status };
  }
}

describe("a file that cannot be read names the cause, and the cure where there is one", () => {
  test.each([
    ["nothing", "", "empty-file", /empty/],
    ["a picture", Buffer.from("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "latin1"), "unknown-format", /not FITS/],
    ["UTF-16", Buffer.from(lines(ROWS), "utf16le"), "unknown-format", /UTF-8/],
    ["prose", "Dear all,\nthe 3 spectra of 2 nights follow.\n", "unknown-format", /no table/],
    ["a web page", "<!doctype html><title>404</title>", "unknown-format", /no table/],
    ["an X-ray spectrum", XRAY_SAMPLES.spectrum, "wrong-kind", /use fit/],
    ["half a FITS file", fits.subarray(0, 7000), "truncated-file", /truncated/],
    ["half a FITS header", fits.subarray(0, 200), "truncated-file", /header/],
    ["half a gzip", gzipSync(fits).subarray(0, 900), "truncated-file", /gzip/],
    ["half a JSON", TEXT_SAMPLES.JSON.content.slice(0, 900), "invalid-json", /truncated/],
    ["half a VOTable", "<VOTABLE><RESOURCE><TABLE>", "truncated-file", /VOTable/],
    ["XML entities", '<!DOCTYPE a [<!ENTITY b "c">]><VOTABLE>&b;</VOTABLE>', "damaged-file", /entities/],
    ["an uncalibrated image", image({}), "no-wavelengths", /CRVAL1/],
    ["a long-slit frame", image({ NAXIS: 2, NAXIS1: 96, NAXIS2: 30, ...wcs, DISPAXIS: 1 }), "not-extracted", /Extract/],
    ["a tabulated axis", image({ ...wcs, CTYPE1: "'WAVE-TAB'" }), "no-wavelengths", /WAVE-TAB/],
    ["pixel numbers", rows((_, f, __, i) => [i + 1, f]), "no-wavelengths", /pixel numbers/],
    ["velocities", `wave(km/s) flux\n${rows((w, f) => [w, f])}`, "no-wavelengths", /velocity/],
    ["infrared nm or ultraviolet Å", rows((w, f) => [w / 5, f]), "wavelength-unit", /wavelengthUnit/],
    ["µm or logarithms", rows((w, f) => [Math.log10(w), f]), "wavelength-unit", /loglam/],
    ["Å called nm", `wave(nm) flux\n${rows((w, f) => [w, f])}`, "wavelength-unit", /wavelengthUnit/],
    ["unlabelled magnitudes", UNLABELLED_MAGNITUDES, "flux-unit", /fluxUnit/],
    ["magnitudes in a column called flux", `wave flux err\n${UNLABELLED_MAGNITUDES}`, "flux-unit", /fluxUnit/],
    [
      "two kinds of flux",
      `wave flux_raw flux_dered\n${rows((w, f) => [w, f, f])}`,
      "ambiguous-columns",
      /flux_raw.*--columns/,
    ],
    [
      "commas for both",
      rows((w, f) => [w.toFixed(1), f.toFixed(2)], ",").replaceAll(".", ","),
      "ambiguous-columns",
      /semicolons/,
    ],
    ["a word among the fluxes", rows((w, f, _, i) => [w, i === 99 ? "1O2.5" : f]), "bad-row", /Line 100 has "1O2.5"/],
    ["text among the rows", rows((w, f, _, i) => (i === 99 ? ["second night"] : [w, f])), "bad-row", /Line 100/],
    ["a row too wide", rows((w, f, e, i) => (i === 99 ? [w, e, f] : [w, f])), "bad-row", /3 columns/],
    ["a change of delimiter", rows((w, f, _, i) => (i > 300 ? [`${w};${f}`] : [w, f])), "bad-row", /Line 302/],
    ["rounded wavelengths", rows((w, f) => [10 * Math.round(w / 10), f]), "repeated-wavelengths", /digits/],
    ["only zeros", rows((w) => [w, 0]), "no-data", /zero/],
    ["arrays of unequal length", JSON.stringify({ ...CLEAN, flux: [1] }), "unequal-lengths", /520, 1, 520/],
    ["strings for numbers", JSON.stringify({ ...CLEAN, flux: CLEAN.flux.map(String) }), "invalid-json", /"flux"/],
    ["a time that is none", JSON.stringify({ ...CLEAN, time: "01/02/2024" }), "invalid-json", /ISO 8601/],
  ])("%s", (_, content, code, detail) =>
    expect(problemOf(content)).toMatchObject({ code, detail: expect.stringMatching(detail) }),
  );

  test("the options that the errors name settle them", () => {
    const [infrared] = read(
      rows((w, f) => [w / 5, f]),
      { wavelengthUnit: "nm" },
    );
    expect(infrared.segments[0].wavelengthA[0]).toBe(12_600);
    for (const columns of [
      ["wave", "FLUX_DERED"],
      ["1", "3"],
    ]) {
      const [{ segments }] = read(`wave flux_raw flux_dered\n${rows((w, f) => [w, 1, f])}`, { columns });
      expect([...segments[0].flux]).toEqual(CLEAN.flux);
    }
    expect(read(UNLABELLED_MAGNITUDES, { fluxUnit: "linear" })[0].segments[0].flux[0]).toBeCloseTo(18.9, 1);
  });

  test("one bad spectrum spares the others in its file", () => {
    const spectra = read(JSON.stringify({ spectra: [CLEAN, { id: "b", flux: [] }, 7, CLEAN] }));
    expect(spectra.map(({ id, error }) => [id, error?.status])).toEqual([
      ["spectrum#1", undefined],
      ["b", 422],
      ["spectrum#3", 422],
      ["spectrum#4", undefined],
    ]);
  });
});

describe("limits", () => {
  const long = (pixels) => Array.from({ length: pixels }, (_, i) => `${4000 + i / 250} ${1 + (i % 7)}\n`).join("");

  test("a million pixels are read, and more than the limit are refused", () => {
    expect(read(long(1e6))[0].segments[0].flux).toHaveLength(1e6);
    expect(problemOf(image(wcs, LIMITS.pixels + 1))).toMatchObject({
      status: 413,
      detail: expect.stringMatching(/1,200,000/),
    });
  });

  test.each([
    ["size after decompression", gzipSync(Buffer.alloc(LIMITS.workerFileBytes + 1, 32), { level: 1 })],
    ["rows", "1 2\n".repeat(2e6)],
    ["a line's length", "x".repeat(LIMITS.lineLength + 1)],
    ["lines above a table", "# x\n".repeat(LIMITS.preambleLines + 1)],
    ["nesting", `{"spectra":${"[".repeat(40)}${"]".repeat(40)}}`],
    ["entries", `{"spectra":[${"{},".repeat(LIMITS.spectraInFile)}{}]}`],
  ])("%s, in the Worker", (_, content) => {
    vi.stubGlobal("navigator", { userAgent: "Cloudflare-Workers" });
    expect(problemOf(content)).toMatchObject({ code: "too-large", status: 413 });
    vi.unstubAllGlobals();
  });

  test("a size that a header claims is checked against the file before anything is allocated", () => {
    expect(problemOf(image({ ...wcs, NAXIS1: 1e15 })).code).toBe("truncated-file");
    expect(problemOf(image({ ...wcs, NAXIS1: -5 })).code).toBe("damaged-file");
  });

  test("JSON that would swell in memory is refused unparsed", () => {
    expect(() => parseJson(Buffer.from(`[${"[],".repeat(5e6)}[]]`))).toThrow(/values in one JSON/);
  });
});

test("the number scanner agrees with Number", () => {
  const double = fc.double({ min: 1e-200, max: 1e200, noNaN: true });
  fc.assert(
    fc.property(double, fc.integer({ min: 1, max: 21 }), fc.constantFrom("", "-", "+"), (value, digits, sign) => {
      const text = sign + value.toPrecision(digits);
      const scanner = new NumberScanner(Buffer.from(`${text},`));
      expect(Math.abs(scanner.read(0) / Number(text) - 1)).toBeLessThan(1e-15);
      expect(scanner.end).toBe(text.length);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test.each([
  ["wave_vac", "vacuum"],
  ["Air wavelength", "air"],
  ["wavelengths converted from vacuum to air", "air"],
  ["wavelengths are not in vacuum", undefined],
  ["air mass 1.2, airmass corrected, pair of wavelengths", undefined],
])("the medium in '%s' is %s", (text, medium) => expect(mediumIn(text)).toBe(medium));

test("a heliocentric date that the other time cards cannot explain gets a note", () => {
  const codes = (cards) => read(image({ ...wcs, JD: 2453965.534, ...cards }))[0].notes.map(({ code }) => code);
  expect(codes({ HJD: 2453965.554, EXPTIME: 5 })).toContain("times-disagree");
  for (const cards of [
    {},
    { HJD: 2453965.529 },
    { HJD: 2453965.554, EXPTIME: 3000 },
    { JD: 2453965.5, BJD: 2453966.3 },
  ])
    expect(codes(cards)).not.toContain("times-disagree");
});

test("a time is an MJD, a JD or a date", () => {
  const times = [57190.25, "2457190.75", "2015-06-17 06:00:00.000", "2015-06-17T08:00+02:00"];
  expect(times.map(mjdFromTime)).toEqual(times.map(() => 57190.25));
  expect(["23/10/96", 12, "June"].map(mjdFromTime)).toEqual([50379, undefined, undefined]);
});
