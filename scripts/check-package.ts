/**
 * Installs the package in empty folders, from `npm pack` and from the last commit by git URL, on the oldest Node that
 * `engines` allows, and uses it there. It needs the npm registry, so it is not among the tests.
 */
import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import manifest from "../package.json" with { type: "json" };

const OLDEST = `${manifest.engines.node.replace(">=", "")}.0`;
const EXAMPLES = "node_modules/discwind/examples";

const USE = `import { classify, fit, isFailure } from "discwind";
const [optical] = (await classify("${EXAMPLES}/optical-p-cygni.fits", { lines: ["halpha"] })).results;
const [xray] = (await fit("${EXAMPLES}/xray-soft.pha")).results;
if (!isFailure(optical) && !isFailure(xray)) console.log(optical.outflow.verdict, xray.status);
// @ts-expect-error: the types know the options.
() => classify([], { lines: ["lyman"] });
// @ts-expect-error: and the results.
optical.outflow;
`;

const scratch = mkdtempSync(join(tmpdir(), "discwind-package-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A user's shell has neither this checkout's programs nor its npm settings. */
const oldNode = join(scratch, "node/node_modules/.bin");
const path = (process.env.PATH ?? "").split(delimiter).filter((entry) => !entry.includes("node_modules"));
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("npm_"))),
  PATH: [oldNode, ...path].join(delimiter),
};

const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, env, encoding: "utf8", maxBuffer: Infinity });

function install(name: string, what: string): string {
  const folder = join(scratch, name);
  mkdirSync(folder);
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module", allowScripts: { node: true } }));
  run(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", what);
  return folder;
}

async function checkServe(folder: string, expected: { results: { lines: object }[] }): Promise<void> {
  const server = spawn("node_modules/.bin/discwind", ["serve", "--port", "0"], { cwd: folder, env });
  try {
    const [url] = /http:\S+/.exec((await once(server.stdout, "data")).join()) ?? [];
    const body = readFileSync(join(folder, EXAMPLES, "optical-p-cygni.fits"));
    const answer = await (await fetch(`${url}/v1/optical/classify`, { method: "POST", body })).json();
    assert.deepEqual(answer.results[0].lines, expected.results[0].lines);
    for (const page of ["/", "/widget.js", "/openapi.json"]) assert.equal((await fetch(url + page)).status, 200);
  } finally {
    server.kill();
  }
}

async function check(name: string, what: string): Promise<void> {
  const folder = install(name, what);
  const installed = readdirSync(join(folder, "node_modules")).filter((entry) => !entry.startsWith("."));
  assert.deepEqual(installed, ["discwind", "zod"]);

  const discwind = (...args: string[]) =>
    JSON.parse(run(folder, "npx", "--no", "--", "discwind", ...args, "--format", "json"));
  const optical = discwind("classify", `${EXAMPLES}/optical-p-cygni.fits`, "--plot", ".", "--plot-format", "png");
  assert.equal(optical.results[0].outflow.verdict, "detected");
  const xray = discwind("fit", ...Array(400).fill(`${EXAMPLES}/xray-soft.pha`), "--threads", "2");
  assert.equal(xray.results.at(-1).status, "ok");
  await checkServe(folder, optical);
  // V8 complains here of any flag that this Node does not have.
  const many = Array(1000).fill(`${EXAMPLES}/optical-p-cygni.fits`);
  const long = spawnSync("node_modules/.bin/discwind", ["classify", ...many, "--quiet"], { cwd: folder, env });
  assert.deepEqual([long.status, String(long.stderr)], [0, ""]);

  for (const file of ["use.js", "typed.ts"]) writeFileSync(join(folder, file), USE);
  assert.equal(run(folder, "node", "use.js"), "detected ok\n");
  run(folder, resolve("node_modules/.bin/tsc"), "--noEmit", "--strict", "--module", "nodenext", "typed.ts");
  console.log(`Installed from ${name}, it works on Node ${OLDEST}.`);
}

install("node", `node@${OLDEST}`);
assert.equal(run(scratch, "node", "--version").trim(), `v${OLDEST}`);

await check("git", `git+${pathToFileURL(".")}`);
const archive = execFileSync("npm", ["pack", "--silent", "--pack-destination", scratch], { encoding: "utf8" });
await check("pack", join(scratch, archive.trim().split("\n").at(-1) ?? ""));
