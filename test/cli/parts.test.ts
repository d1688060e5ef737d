import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { cutParts } from "../../cli/server/parts.ts";

const source = (path, bytes = new Uint8Array(100)) => ({ name: path, path, size: bytes.length, bytes });
const item = (n, rmf) => ({ source: source(`${n}.pha`), pairings: [{ links: {}, found: { notes: [], rmf } }] });
const paths = (parts) => parts.map((part) => [...part.keys()].join(" "));

test("each very large response goes in a part of its own, with the spectra that share it", () => {
  const [a, b] = ["a", "b"].map((name) => source(name, gzipSync(Buffer.alloc(25 * 2 ** 20))));
  const items = [a, a, source("small"), b, b].map((rmf, n) => item(n, rmf));
  expect(paths(cutParts(items, {}))).toEqual(["0.pha a 1.pha 2.pha small", "3.pha b 4.pha"]);
});

test.each([
  [0, [100, 20]],
  [400, [50, 50, 20]],
])("with %i redraws, 120 spectra go in parts of %j", (monteCarlo, sizes) => {
  const items = Array.from({ length: 120 }, (_, n) => item(n));
  expect(cutParts(items, { monteCarlo }).map(({ size }) => size)).toEqual(sizes);
});
