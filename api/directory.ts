import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Bundle, openBundle } from "../core/network/bundle.ts";
import { createModelStore, type ModelStore } from "./models/store.ts";

const RELEASED = fileURLToPath(new URL("../models/", import.meta.url));

/**
 * The models in a folder that holds `<name>/manifest.json` and `<name>/weights.bin`, and any earlier versions in
 * `<name>/<version>/`. Each is read once.
 */
export function directoryModels(directory = RELEASED): ModelStore {
  const opened = new Map<string, Bundle>();
  const has = (folder: string) => existsSync(join(directory, folder, "manifest.json"));

  function open(folder: string) {
    const read = (file: string) => readFileSync(join(directory, folder, file));
    if (!opened.has(folder) && has(folder)) opened.set(folder, openBundle(read("manifest.json"), read("weights.bin")));
    return opened.get(folder);
  }

  return createModelStore({
    names: async () => readdirSync(directory).filter(has),
    current: async (name) => open(name),
    pinned: async (name, version) => [open(name), open(join(name, version))].find((one) => one?.version === version),
    troubles: () => [],
  });
}
