import { isOutflow } from "../../core/optical/lines.ts";
import { isGeneral, PREPARATION, type Setup } from "../../core/optical/setup.ts";
import { createRandom } from "../../core/random.ts";
import type { Plan } from "../types.ts";
import { configSchema, recipeOf } from "./config.ts";
import { evaluateOptical } from "./evaluation/card.ts";
import type { Recipe } from "./recipe.ts";
import { sampleLines, sampleMany, someLines } from "./samples.ts";
import { combinerStage, judgeStage, proposerStage } from "./stages.ts";

/** How often the recipe has an outflow: among the lines that get a class, and among spectra of several lines. */
function priorOf(recipe: Recipe, setup: Setup): Setup["prior"] {
  if (!isGeneral(setup)) return { line: 0.6, spectrum: 0.6 };
  const random = createRandom(0);
  const share = (cases: boolean[]) => Math.round((100 * cases.filter(Boolean).length) / cases.length) / 100;
  const classified = ({ label }: { label: string }) => label !== "no-line" && label !== "foreign";
  const line = share(
    sampleMany(recipe, setup, random, 8000)
      .filter(classified)
      .map(({ label }) => isOutflow(label)),
  );
  if (Object.keys(setup.lines).length < 2) return { line, spectrum: line };
  const spectra = Array.from({ length: 3000 }, () =>
    sampleLines(recipe, setup, random, someLines(setup, random)).filter(classified),
  );
  return {
    line,
    spectrum: share(
      spectra.filter((lines) => lines.length > 0).map((lines) => lines.some(({ label }) => isOutflow(label))),
    ),
  };
}

export function opticalPlan(json: unknown): Plan {
  const config = configSchema.parse(json);
  const { samples, thresholds } = config;
  const recipe = recipeOf(config);
  // No stage depends on the prior, and measuring it takes a moment, so that waits until the model is bundled.
  const setup: Setup = { ...recipe.setup, thresholds, prior: { line: 0.5, spectrum: 0.5 } };
  let settings: Setup | undefined;
  return {
    name: config.name,
    task: "optical",
    preparation: PREPARATION,
    recipe: config,
    get settings() {
      settings ??= { ...setup, prior: priorOf(recipe, setup) };
      return settings;
    },
    stages: [
      proposerStage(recipe, setup, samples.proposer, config),
      judgeStage(recipe, setup, samples.judge),
      ...(isGeneral(setup) && config.lines.length > 1 ? [combinerStage(recipe, setup, samples.combiner)] : []),
    ],
    evaluate: (model, seed, size) => evaluateOptical(config, model, seed, size),
    evaluationSize: config.evaluationSize,
  };
}
