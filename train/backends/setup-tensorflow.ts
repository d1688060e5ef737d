/**
 * `npm run setup:tensorflow [-- <conda environment>]` builds tfjs-node against conda-forge's libtensorflow, on Linux.
 * tfjs-node is kept out of package.json because its own install script downloads a binary.
 */
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { TENSORFLOW_FOLDER, TFJS_NODE } from "./tensorflow.ts";

const run = (cwd: string, command: string, ...args: string[]) => execFileSync(command, args, { cwd, stdio: "inherit" });

mkdirSync(TENSORFLOW_FOLDER, { recursive: true });
const environment = resolve(process.argv[2] ?? `${TENSORFLOW_FOLDER}/env`);
if (!process.argv[2] && !existsSync(environment)) {
  run(
    ".",
    "micromamba",
    "create",
    "-y",
    "-p",
    environment,
    "--override-channels",
    "-c",
    "conda-forge",
    "libtensorflow=2.19.1=cpu*",
  );
}
if (!existsSync(`${environment}/lib/libtensorflow.so`)) throw new Error(`${environment} holds no libtensorflow.`);

writeFileSync(`${TENSORFLOW_FOLDER}/package.json`, '{ "private": true }\n');
run(TENSORFLOW_FOLDER, "npm", "install", "--ignore-scripts", "@tensorflow/tfjs-node@4.22.0", "node-gyp@12.4.0");
// Without a tfjs of its own, it finds the one that the trainer uses.
rmSync(`${TENSORFLOW_FOLDER}/node_modules/@tensorflow/tfjs`, { recursive: true });

rmSync(`${TFJS_NODE}/deps`, { recursive: true, force: true });
mkdirSync(`${TFJS_NODE}/deps`);
for (const part of ["include", "lib"]) symlinkSync(`${environment}/${part}`, `${TFJS_NODE}/deps/${part}`);

// Node-API is stable, so any installed Node's headers do. Without them node-gyp downloads some.
const prefix = [resolve(process.execPath, "../.."), "/usr/local", "/usr"].find((folder) =>
  existsSync(`${folder}/include/node/node_api.h`),
);
run(
  TFJS_NODE,
  `${TENSORFLOW_FOLDER}/node_modules/.bin/node-gyp`,
  "rebuild",
  "--loglevel=error",
  ...(prefix ? [`--nodedir=${prefix}`] : []),
  "--module_name=tfjs_binding",
  `--module_path=${TFJS_NODE}/lib/napi-v8`,
  "--napi_build_version=8",
);
console.log("tfjs-node is ready, and `npm run train` will use it.");
