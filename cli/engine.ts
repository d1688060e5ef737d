/** Sets V8 for going through files. Compiled code holds only under the flags that it was made with. */
const { setFlagsFromString } = process.getBuiltinModule("v8");

/** Node's own modules lose their compiled code once a flag is set, so those that an analysis needs are loaded first. */
const NEEDED = ["child_process", "crypto", "os", "timers/promises", "worker_threads", "zlib"];

/** Optimising all the code takes longer than a few hundred fits, so only what is hottest gets it early. */
const COMPILER = "--invocation-count-for-turbofan=60000 --invocation-count-for-maglev=1500";

const LONG_RUN_MS = 700;

const COLLECTOR = [
  // The young generation would grow to 130 MB, and hold as much again in dead arrays. Its size cannot be set any more.
  "--semi-space-growth-factor=1",
  "--min-semi-space-size=8",
  // Every core has a thread of ours, so the collector would only wait for its helpers.
  "--no-parallel-scavenge",
  "--no-concurrent-array-buffer-sweeping",
];

export function tuneCompiler(): void {
  for (const name of NEEDED) process.getBuiltinModule(name);
  setFlagsFromString(COMPILER);
}

/** These flags would slow a short run. `keepCode` is called while the compiled code still suits the next one. */
export function tuneLongRun(keepCode: () => void): void {
  setTimeout(() => {
    keepCode();
    setFlagsFromString(COLLECTOR.join(" "));
  }, LONG_RUN_MS).unref();
}
