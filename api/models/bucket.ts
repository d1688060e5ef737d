import type { R2Bucket } from "@cloudflare/workers-types";
import { LRUCache } from "lru-cache";
import { bundleKeys, POINTER_KEY, type Pointer, readPointer } from "../../core/network/bucket.ts";
import { type Bundle, BundleError, openBundle } from "../../core/network/bundle.ts";
import { InputError } from "../../core/problem.ts";
import { checkUsable } from "../analysis.ts";
import { log } from "../log.ts";
import { SECOND_MS, within } from "../time.ts";
import { EMBEDDED_NAMES, embeddedModel } from "./embedded.ts";
import type { Shelf } from "./store.ts";

const READ_MS = 5 * SECOND_MS;
const BUCKET_DOWN = "The models' bucket does not answer.";

const explain = (fault: unknown) => (fault instanceof BundleError ? fault.message : BUCKET_DOWN);

/**
 * The published models. The pointer is read again once it is `refreshMs` old. Whatever goes wrong, a name keeps the
 * last bundle that opened; a fresh isolate goes back along the pointer's history, and then to the embedded bundle.
 */
export function bucketShelf(bucket: R2Bucket, refreshMs: number): Shelf {
  let pointer: Map<string, Pointer["models"][string]> | undefined;
  let readAt = -Infinity;
  const serving = new Map<string, { bundle?: Bundle; triedFor: typeof readAt }>();
  const versions = new LRUCache<string, Bundle>({ max: 4 });
  const troubles = new Map<string, string>();

  function note(subject: string, trouble?: string) {
    if (trouble && trouble !== troubles.get(subject)) log("model-trouble", { subject, trouble });
    if (trouble) troubles.set(subject, trouble);
    else troubles.delete(subject);
  }

  function read(key: string) {
    const reading = bucket.get(key).then(async (object) => object && new Uint8Array(await object.arrayBuffer()));
    return within(READ_MS, reading, () => new Error(BUCKET_DOWN));
  }

  async function refresh() {
    // Requests that arrive during a refresh go on with the old pointer, if there is one.
    if (pointer && Date.now() - readAt < refreshMs) return pointer;
    readAt = Date.now();
    try {
      const bytes = await read(POINTER_KEY);
      if (bytes) pointer = new Map(Object.entries(readPointer(bytes).models));
      note(POINTER_KEY, !bytes && pointer?.size ? `${POINTER_KEY} has gone from the bucket.` : undefined);
    } catch (fault) {
      note(POINTER_KEY, explain(fault));
    }
    pointer ??= new Map();
    return pointer;
  }

  async function load(name: string, version: string): Promise<Bundle | undefined> {
    const id = `${name}@${version}`;
    const inService = serving.get(name)?.bundle;
    if (inService?.version === version) return inService;
    const atHand = versions.get(id) ?? embeddedModel(name, version);
    if (atHand) return atHand;
    const keys = bundleKeys(name, version);
    const [manifest, weights] = await Promise.all([read(keys.manifest), read(keys.weights)]);
    if (!manifest || !weights) return undefined;
    const bundle = versions.get(id) ?? openBundle(manifest, weights);
    if (bundle.name !== name || bundle.version !== version) throw new BundleError(`${id} holds another model.`);
    checkUsable(bundle);
    versions.set(id, bundle);
    return bundle;
  }

  /** The version, or else the reason why not. */
  const attempt = (name: string, version: string) =>
    load(name, version).then((bundle) => bundle ?? "Its files are not in the bucket.", explain);

  async function fallBack(name: string, previous: string[]) {
    for (const version of previous.slice(0, 2)) {
      const outcome = await attempt(name, version);
      if (typeof outcome !== "string") return outcome;
    }
    return embeddedModel(name);
  }

  return {
    names: async () => [...new Set([...(await refresh()).keys(), ...EMBEDDED_NAMES])],

    async current(name) {
      const wanted = (await refresh()).get(name);
      const last = serving.get(name);
      if (!wanted) return embeddedModel(name);
      if (last?.triedFor === readAt) return last.bundle;
      const outcome = await attempt(name, wanted.version);
      const failed = typeof outcome === "string";
      const bundle = failed ? (last?.bundle ?? (await fallBack(name, wanted.previous))) : outcome;
      const instead = bundle ? `${name}@${bundle.version} serves instead` : "nothing can serve instead";
      note(name, failed ? `${name}@${wanted.version} did not load, and ${instead}. ${outcome}` : undefined);
      serving.set(name, { bundle, triedFor: readAt });
      return bundle;
    },

    async pinned(name, version) {
      return load(name, version).catch((fault) => {
        throw new InputError("model-unavailable", `${name}@${version} cannot be loaded. ${explain(fault)}`, 503);
      });
    },

    troubles: () => [...troubles.values()],
  };
}
