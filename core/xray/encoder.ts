/** The network that proposes starts. Training and serving share this preparation. */
import * as z from "zod";
import type { Model } from "../network/types.ts";
import { clamp } from "../statistics.ts";
import type { Groups } from "./bins.ts";
import type { Binned } from "./counts.ts";
import type { Box } from "./likelihood.ts";
import { standardGroups } from "./nicer/channels.ts";
import { LOWER, NORM, PARAMETER_NAMES, toCoordinate, UPPER } from "./parameters.ts";

export const PREPARATION = 1;

/** The standard bins, merged until each is 5.5% wide, which loses next to nothing about a continuum. */
function mergeGroups({ first, end }: Groups): Groups {
  const last = end[end.length - 1];
  const starts = [first[0]];
  for (const start of first) if (start >= 1.055 * starts[starts.length - 1] && last > 1.03 * start) starts.push(start);
  return { first: starts, end: [...starts.slice(1), last] };
}

export const encoderGroups = mergeGroups(standardGroups);
const BINS = encoderGroups.first.length;
export const ENCODER_INPUTS = 3 * BINS + 1;

/**
 * The spectrum's shape, in three numbers a bin: the logarithm of its share of the net counts, which levels off at the
 * noise; the step from the bin before; and how noisy it is. Then the total counts, and the rate, which matters only
 * because the normalisation has bounds.
 */
export function encode({ source, background, variance, exposureS }: Binned, row: Float32Array): void {
  let total = 1;
  for (let bin = 0; bin < BINS; bin++) total += Math.max(0, source[bin] - background[bin]);
  let before = 0;
  for (let bin = 0; bin < BINS; bin++) {
    const net = source[bin] - background[bin];
    const noise = variance[bin] + 1;
    const level = Math.log((net + Math.sqrt(net * net + noise)) / (2 * total));
    const noisiness = noise / (noise + 0.05 * net * net);
    row[bin] = (level + 6) / 3;
    if (bin > 0) row[BINS + bin - 1] = 3 * (level - before) * (1 - noisiness);
    row[2 * BINS + bin - 1] = noisiness;
    before = level;
  }
  row[3 * BINS - 1] = (Math.log(total) - 14) / 4;
  row[3 * BINS] = (Math.log(total / exposureS[BINS >> 1]) - 8) / 5;
}

const range = z.tuple([z.number(), z.number()]);

/** Each head of the network proposes the best fit within its own ranges, so that the starts lie in different basins. */
export const headsSchema = z.array(z.partialRecord(z.enum(PARAMETER_NAMES), range)).min(1);
const settingsSchema = z.object({ heads: headsSchema });

export function headBoxes(heads: z.infer<typeof headsSchema>): Box[] {
  const ends = (side: number, all: number[]) => (head: (typeof heads)[number]) =>
    PARAMETER_NAMES.map((name, i) => (head[name] ? toCoordinate(name, head[name][side]) : all[i]));
  return heads.map((head) => ({ lower: ends(0, LOWER)(head), upper: ends(1, UPPER)(head) }));
}

/** A head's outputs of ±REACH are the ends of its ranges. */
export const REACH = 2;

/** nH, Γ, fsc and kT, from the four outputs at `at`. */
export function decode(outputs: ArrayLike<number>, at: number, { lower, upper }: Box): number[] {
  return [0, 1, 2, 3].map(
    (i) => lower[i] + ((upper[i] - lower[i]) * (clamp(outputs[at + i], -REACH, REACH) + REACH)) / (2 * REACH),
  );
}

const known = new WeakMap<Model, Box[] | undefined>();

/** The ranges of a model's heads; absent where this release cannot use it. */
export function headsOf(model: Model): Box[] | undefined {
  if (!known.has(model)) {
    const { heads } = settingsSchema.safeParse(model.settings).data ?? { heads: [] };
    const { inputs, outputs } = model.networks.encoder ?? {};
    const fits = model.preparation === PREPARATION && inputs === ENCODER_INPUTS && outputs === NORM * heads.length;
    known.set(model, fits ? headBoxes(heads) : undefined);
  }
  return known.get(model);
}

const row = new Float32Array(ENCODER_INPUTS);

/** `binned` is on `encoderGroups`. */
export function propose(binned: Binned, model: Model): number[][] {
  const boxes = headsOf(model);
  if (!boxes) throw new Error(`The model ${model.name} is not an X-ray model of this release.`);
  encode(binned, row);
  const outputs = model.networks.encoder.run(row);
  return boxes.map((box, head) => decode(outputs, head * NORM, box));
}
