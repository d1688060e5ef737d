/** What a run keeps between starts: its finished stages, and the checkpoint and pool of the stage in hand. */
import { randomUUID } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import { sha256 } from "../core/hash.ts";
import type { NetworkWeights } from "../core/network/bundle.ts";
import type { StageRecord } from "../core/network/manifest.ts";
import { InputError } from "../core/problem.ts";
import type { Storage } from "./storage.ts";

const RUN_FORMAT = 1;

export interface FinishedStage extends NetworkWeights {
  record: StageRecord;
}

interface State {
  /** A hash of all that decides the result. */
  identity: string;
  /** New with each restart, so that an earlier attempt's checkpoints are never taken up. */
  attempt: string;
  finished: FinishedStage[];
}

export interface Run {
  finished: FinishedStage[];
  finish(stage: FinishedStage): Promise<void>;
  save(key: string, value: unknown): Promise<void>;
  load<T>(key: string, options?: { anyAttempt?: boolean }): Promise<T | undefined>;
}

/**
 * Takes up the run in `storage`, which must have had the same `inputs`. With `keep`, starts again whatever its inputs
 * were, from the finished stages that `keep` returns.
 */
export async function openRun(
  storage: Storage,
  inputs: unknown,
  keep?: (finished: FinishedStage[]) => FinishedStage[],
): Promise<Run> {
  const write = (key: string, value: object) => storage.write(key, serialize({ format: RUN_FORMAT, ...value }));
  async function read<T>(key: string): Promise<T | undefined> {
    const bytes = await storage.read(key);
    const value = bytes && deserialize(bytes);
    if (value && value.format !== RUN_FORMAT) throw new InputError("other-run", `${key} is from a later release.`);
    return value;
  }

  const identity = sha256(JSON.stringify(inputs));
  const stored = await read<State>("run.bin");
  if (stored && !keep && stored.identity !== identity) {
    const cure = "Give --fresh to replace it, --from <stage> to keep its earlier stages, or another --run folder.";
    throw new InputError("other-run", `This model's run was started with another config, seed or budget. ${cure}`);
  }
  const state =
    stored && !keep ? stored : { identity, attempt: randomUUID(), finished: keep?.(stored?.finished ?? []) ?? [] };
  if (state !== stored) await write("run.bin", state);
  return {
    finished: state.finished,
    finish(stage) {
      state.finished.push(stage);
      return write("run.bin", state);
    },
    save: (key, value) => write(key, { attempt: state.attempt, value }),
    async load<T>(key: string, { anyAttempt = false } = {}) {
      const saved = await read<{ attempt: string; value: T }>(key);
      return anyAttempt || saved?.attempt === state.attempt ? saved?.value : undefined;
    },
  };
}
