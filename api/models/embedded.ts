import { type Bundle, openBundle } from "../../core/network/bundle.ts";
import fieldManifest from "../../models/field/manifest.json" with { type: "json" };
import fieldWeights from "../../models/field/weights.bin";
import nicerManifest from "../../models/nicer/manifest.json" with { type: "json" };
import nicerWeights from "../../models/nicer/weights.bin";

const FILES = new Map<string, { manifest: { version: string }; weights: ArrayBuffer; opened?: Bundle }>([
  [fieldManifest.name, { manifest: fieldManifest, weights: fieldWeights }],
  [nicerManifest.name, { manifest: nicerManifest, weights: nicerWeights }],
]);

export const EMBEDDED_NAMES = [...FILES.keys()];

/** The default models ship inside the Worker, so that it answers before anything is published, and with no bucket. */
export function embeddedModel(name: string, version?: string): Bundle | undefined {
  const files = FILES.get(name);
  if (!files || (version && version !== files.manifest.version)) return undefined;
  files.opened ??= openBundle(Buffer.from(JSON.stringify(files.manifest)), new Uint8Array(files.weights));
  return files.opened;
}
