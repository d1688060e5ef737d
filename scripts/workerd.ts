/** Runs the Worker as it would be deployed, in workerd on loopback, with wrangler.toml's bindings simulated. */
import { execFile } from "node:child_process";
import { globSync, readdirSync } from "node:fs";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { convertV4MiniflareOptions, Miniflare, type V4ModuleRuleType, type V4SharedOptions } from "miniflare";
import type { Environment } from "../api/settings.ts";
import { bundleKeys, POINTER_KEY, type Pointer } from "../core/network/bucket.ts";
import { readManifest } from "../core/network/bundle.ts";
import { readBundleFiles } from "../train/bundles.ts";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const MODULE_TYPES: Record<string, V4ModuleRuleType> = { ".js": "ESModule", ".wasm": "CompiledWasm", ".bin": "Data" };

Object.assign(process.env, {
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
});

/** Writes worker.js and its modules, exactly as `wrangler deploy` would upload them. */
export async function bundleWorker(folder: string): Promise<void> {
  const wrangler = join(ROOT, "node_modules/wrangler/bin/wrangler.js");
  await promisify(execFile)(process.execPath, [wrangler, "deploy", "--dry-run", "--outdir", folder], { cwd: ROOT });
}

/** The bucket's objects for the released models and their earlier versions, with the pointer last. */
export async function releasedObjects(): Promise<Record<string, Uint8Array>> {
  const objects: Record<string, Uint8Array> = {};
  const pointer: Pointer = { format: 1, models: {} };
  for (const path of globSync("**/manifest.json", { cwd: join(ROOT, "models") })) {
    const { manifest, weights } = await readBundleFiles(join(ROOT, "models", dirname(path)));
    const { name, version } = readManifest(manifest);
    const keys = bundleKeys(name, version);
    Object.assign(objects, { [keys.manifest]: manifest, [keys.weights]: weights });
    if (dirname(path) === name) pointer.models[name] = { version, previous: [] };
  }
  return { ...objects, [POINTER_KEY]: Buffer.from(JSON.stringify(pointer)) };
}

export interface Launch {
  /** What `bundleWorker` wrote. */
  folder: string;
  main?: string;
  vars: Environment;
  /** Put into the models' bucket before the first request. */
  objects: Record<string, Uint8Array | string>;
  server: V4SharedOptions;
}

export async function launchWorker({ folder, main = "worker.js", vars, objects, server }: Launch) {
  const { unstable_getMiniflareWorkerOptions } = await import("wrangler");
  const { workerOptions } = unstable_getMiniflareWorkerOptions(join(ROOT, "wrangler.toml"));
  const files = new Set([main, ...readdirSync(folder).filter((file) => extname(file) in MODULE_TYPES)]);
  const worker = {
    ...workerOptions,
    name: "discwind",
    modulesRules: undefined,
    modulesRoot: folder,
    modules: Array.from(files, (file) => ({ type: MODULE_TYPES[extname(file)], path: join(folder, file) })),
    bindings: Object.assign({}, workerOptions.bindings, vars),
  };
  const loopback = { host: "127.0.0.1", inspectorHost: "127.0.0.1", cf: false, logRequests: false };
  const miniflare = new Miniflare(convertV4MiniflareOptions({ ...loopback, ...server, workers: [worker] }));
  try {
    const url = (await miniflare.ready).origin;
    const models = await miniflare.getR2Bucket("MODELS");
    for (const [key, value] of Object.entries(objects)) await models.put(key, new Uint8Array(Buffer.from(value)));
    return { url, models, miniflare };
  } catch (error) {
    await miniflare.dispose();
    throw error;
  }
}
