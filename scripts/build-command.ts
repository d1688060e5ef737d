/**
 * Bundles the command and the library into dist/, with every dependency inside. What is imported dynamically is still
 * evaluated only when it is used. dist/ is flat, so `../models/` is the same place from it as from api/.
 */
import { copyFileSync, globSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { sha256 } from "../core/hash.ts";

const shared: BuildOptions = {
  outdir: "dist",
  bundle: true,
  format: "esm",
  platform: "node",
  target: "node22.12",
  mainFields: ["module", "main"],
  // tfjs names it, and never calls it.
  external: ["node-fetch"],
  minify: true,
  // Node prints the line of an uncaught error.
  lineLimit: 200,
};

const { metafile } = await build({
  ...shared,
  entryPoints: ["cli/program.ts"],
  metafile: true,
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  define: { "import.meta.url": "PROGRAM_URL" },
  supported: { "dynamic-import": false },
  banner: { js: '"use strict";' },
});
const hash = sha256(readFileSync("dist/program.cjs")).slice(0, 16);
await build({
  ...shared,
  entryPoints: { discwind: "cli/bin.ts", thread: "cli/thread.ts" },
  define: { PROGRAM_HASH: JSON.stringify(hash) },
});
await build({
  ...shared,
  entryPoints: ["cli/index.ts"],
  // Bundled CommonJS packages still require Node's own modules.
  banner: {
    js: 'import{createRequire as __requireFrom}from"node:module";const require=__requireFrom(import.meta.url);',
  },
});
for (const path of globSync("core/wasm/*.wasm")) copyFileSync(path, `dist/${basename(path)}`);

const bundled = Object.keys(metafile.inputs).flatMap(
  (path) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const notices = [...new Set(bundled)].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const texts = globSync(`${folder}/{LICEN,licen}*`).map((path) => readFileSync(path, "utf8"));
  return [`== ${name} ${version} (${license})`, ...texts].join("\n\n");
});
writeFileSync("dist/LICENSES.txt", `The packages that are bundled in discwind.\n\n${notices.join("\n\n")}`);
