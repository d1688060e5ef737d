/**
 * Runs the program's bundle from V8's compiled code. Node's own cache is written before a module runs, and so lacks
 * nearly every function. This one lies in the same folder but is written after a run, which saves a fifth of the next.
 */
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import module from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Script } from "node:vm";
import type * as Program from "./program.ts";

/** The bundle's hash, from the build. V8 itself compares only the source's length. */
declare const PROGRAM_HASH: string;

/** `use` names the kind of run, since each compiles other functions. A run may keep its code before it ends. */
export async function launch(
  use: string,
  run: (program: typeof Program, keepCode: () => void) => Promise<void>,
): Promise<void> {
  const url = new URL("./program.cjs", import.meta.url);
  module.enableCompileCache();
  const folder = module.getCompileCacheDir();
  const cache = folder && /^[a-z]+$/.test(use) ? join(folder, `discwind-${PROGRAM_HASH}-${use}`) : undefined;
  const cachedData = cache && existsSync(cache) ? readFileSync(cache) : undefined;
  const source = `(function (module, require, PROGRAM_URL) {${readFileSync(url, "utf8")}\n})`;
  const script = new Script(source, { filename: fileURLToPath(url), cachedData });
  let isKept = script.cachedDataRejected === false;

  function keepCode(): void {
    if (!cache || isKept) return;
    isKept = true;
    const draft = `${cache}-${crypto.randomUUID()}`;
    try {
      writeFileSync(draft, script.createCachedData());
      renameSync(draft, cache);
    } catch {
      // Without a cache the next run is only slower.
    }
  }

  const program = { exports: {} as typeof Program };
  script.runInThisContext()(program, module.createRequire(url), url.href);
  await run(program.exports, keepCode);
  if (!process.exitCode) keepCode();
}
