/** The same work with no door, in a process of its own: this one's garbage as a client would count against it. */
import { fork } from "node:child_process";
import { once } from "node:events";
import type { InputFile } from "../../core/formats/types.ts";
import { load } from "./inputs.ts";
import { cpuMsOf } from "./processes.ts";
import { analyser, type Workload } from "./workloads.ts";

export function startDirect() {
  const child = fork(import.meta.filename);
  return {
    async timeMs(workload: Workload): Promise<number> {
      const before = cpuMsOf(child.pid ?? 0);
      child.send(workload);
      await once(child, "message");
      return cpuMsOf(child.pid ?? 0) - before;
    },
    close: () => child.disconnect(),
  };
}

if (import.meta.main) {
  const loaded = new Map<string, InputFile[]>();
  process.on("message", async ({ name, task, options, paths }: Workload) => {
    const files = loaded.get(name) ?? paths.map(load);
    loaded.set(name, files);
    // As with a request, the bytes are new objects each time, so that a response is known only by its hash.
    (await analyser(task, options))(files.map((file) => ({ ...file, bytes: file.bytes.subarray() })));
    process.send?.("done");
  });
}
