/** `npm start`: the Worker in workerd on loopback, with the released models in its local bucket. */
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { readSettings, SETTING_NAMES } from "../api/settings.ts";
import { bundleWorker, launchWorker, releasedObjects } from "./workerd.ts";

const port = Number(process.env.PORT || 8787);
const folder = resolve(`.wrangler/${port}/bundle`);

try {
  const { keys } = readSettings(process.env);
  rmSync(folder, { recursive: true, force: true });
  await bundleWorker(folder);
  const resourcePersistencePath = resolve(`.wrangler/${port}/state`);
  // Only a running workerd can fill the bucket. One on another port does so first, or early requests would miss their models.
  const filler = await launchWorker({
    folder,
    vars: {},
    objects: await releasedObjects(),
    server: { port: 0, resourcePersistencePath },
  });
  await filler.miniflare.dispose();
  const { url } = await launchWorker({
    folder,
    vars: Object.fromEntries(SETTING_NAMES.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []))),
    objects: {},
    server: { port, resourcePersistencePath, handleStructuredLogs: ({ message }) => console.log(message) },
  });
  console.log(`discwind is running in workerd at ${url}. Open that in a browser, or try:

  curl -F file=@examples/optical-p-cygni.fits '${url}/v1/optical/classify?lines=halpha'
${keys.length > 0 ? "" : "\nBrokers and jobs refuse everyone until DISCWIND_API_KEYS is set.\n"}`);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
