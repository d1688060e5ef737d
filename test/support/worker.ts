import { copyFileSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { bundleWorker, launchWorker, releasedObjects } from "../../scripts/workerd.ts";

let bundling: Promise<string> | undefined;

/** The folder of the deployable bundle, built once a process from the present source. */
export function workerBundle() {
  bundling ??= (async () => {
    const folder = mkdtempSync(join(tmpdir(), "discwind-worker-"));
    await bundleWorker(folder);
    return folder;
  })();
  return bundling;
}

/**
 * Starts the built Worker in workerd on a free loopback port.
 * `vars` are its settings. `objects` fill the models' bucket (default: the released models).
 * `wrapper` is the path of a module that imports "./worker.js" and stands in front of it, to inject faults.
 * `models` and `data` are its two buckets, and `logs` the lines that it has written.
 */
export async function startWorker({ vars = {}, objects = undefined, wrapper = "", server = {} } = {}) {
  const folder = await workerBundle();
  if (wrapper) copyFileSync(wrapper, join(folder, basename(wrapper)));
  const logs: string[] = [];
  const { url, models, miniflare } = await launchWorker({
    folder,
    main: wrapper ? basename(wrapper) : undefined,
    vars,
    objects: objects ?? (await releasedObjects()),
    server: { port: 0, handleStructuredLogs: ({ message }) => logs.push(message), ...server },
  });
  return { url, logs, models, data: await miniflare.getR2Bucket("DATA"), miniflare, close: () => miniflare.dispose() };
}
