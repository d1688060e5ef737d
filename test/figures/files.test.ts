import { execFileSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { toPng } from "../../core/figures/png.ts";
import { resultFigures } from "../../core/figures/result.ts";
import { toSvg } from "../../core/figures/svg.ts";
import { opticalResult, xrayResult } from "./results.ts";

const xpath = (svg, path) =>
  execFileSync("xmllint", ["--xpath", path, "-"], { input: svg, encoding: "utf8" }).trimEnd();

test("a hostile name stays text in an SVG, as libxml2 reads it", () => {
  const id = `</text><script>alert("x")</script>&amp;'`;
  const svg = toSvg(resultFigures(opticalResult({ id, object: "a\u0000\ud800b" }))[0]);
  expect(xpath(svg, "count(//*[local-name()='script'])")).toBe("0");
  expect(xpath(svg, "string(//*[local-name()='title'])")).toBe(`Hα in ${id} (a\\x00\\ud800b)`);
});

test("any counts give finite coordinates", async () => {
  const fit = xrayResult();
  const rates = fc.array(fc.constantFrom(0, -3, 1e-30, 1, 1e12), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.property(rates, (pattern) => {
      const rate = fit.curves.rate.map((_, i) => pattern[i % pattern.length]);
      const [figure] = resultFigures({ ...fit, curves: { ...fit.curves, rate, error: rate.map(Math.abs) } });
      expect(toSvg(figure)).not.toMatch(/NaN|Infinity|undefined/);
    }),
    { seed: 7, numRuns: 60 },
  );
});

test("a PNG has its text drawn, Greek included", async () => {
  const [figure] = resultFigures(xrayResult());
  const render = async (title) => Buffer.from(await toPng({ ...figure, title }));
  const png = await render("α");
  expect(png.subarray(1, 4).toString()).toBe("PNG");
  expect(png.readUInt32BE(16)).toBe(1.5 * Number(xpath(toSvg(figure), "string(/*/@width)")));
  // Letters that the font lacked would all be the same box, and without a font they would all be blank.
  const others = await Promise.all(["β", "Γ", "Å", "σ", "∂", "−", "×", "±", ""].map(render));
  expect(new Set([png, ...others].map((bytes) => bytes.toString("base64"))).size).toBe(10);
});
