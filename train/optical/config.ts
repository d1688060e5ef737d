import * as z from "zod";
import { LINE_NAMES } from "../../core/optical/lines.ts";
import { rangesSchema } from "./field/ranges.ts";
import { fieldRecipe } from "./field/recipe.ts";
import { PAPER_LINES, paperRecipe } from "./paper.ts";
import type { Recipe } from "./recipe.ts";

export const LEARNING_RATE = 0.004;

const count = (usual: number) => z.int().positive().default(usual);

const common = {
  name: z.string(),
  task: z.literal("optical"),
  /** Simulations for each stage: lines for the first two, whole spectra for the third. */
  samples: z.strictObject({ proposer: count(6e6), judge: count(3e5), combiner: count(3e4) }).prefault({}),
  thresholds: z
    .strictObject({
      detected: z.number().default(0.9),
      byLine: z.partialRecord(z.enum(LINE_NAMES), z.number()).optional(),
      together: z.number().optional(),
      none: z.number().default(0.2),
      misfit: z.number().default(10),
    })
    .prefault({}),
  /** The first network's peak rate. Fine-tuning wants about a fifth of the default. */
  learningRate: z.number().positive().default(LEARNING_RATE),
  /** How many times the first network sees each simulation. */
  echoes: count(1),
  evaluationSize: count(20000),
};

export const configSchema = z.discriminatedUnion("recipe", [
  z.strictObject({
    ...common,
    recipe: z.literal("paper"),
    lines: z.array(z.enum(PAPER_LINES)).min(1),
    stepKms: z.number().min(25).max(200),
    fwhmKms: z.number().min(110).max(1000),
    snr: z.tuple([z.number().min(5), z.number().min(5)]).default([30, 330]),
  }),
  z.strictObject({
    ...common,
    recipe: z.literal("field"),
    lines: z.array(z.enum(LINE_NAMES)).min(1).default(LINE_NAMES),
    ranges: rangesSchema.prefault({}),
    /** A folder of real spectra with a MANIFEST.tsv. Where it exists, the card reports on them. Nothing trains on them. */
    realSpectra: z.string().optional(),
  }),
]);
export type Config = z.output<typeof configSchema>;

export const recipeOf = (config: Config): Recipe =>
  config.recipe === "paper" ? paperRecipe(config, config.lines) : fieldRecipe(config.ranges, config.lines);
