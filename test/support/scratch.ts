import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Gives the run a temporary folder of its own, and removes it with all that the tests and their programs left there. */
export function setup() {
  const folder = mkdtempSync(join(tmpdir(), "discwind-"));
  process.env.TMPDIR = folder;
  return () => rmSync(folder, { recursive: true, force: true });
}
