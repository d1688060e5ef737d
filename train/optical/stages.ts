import type { Layer } from "../../core/network/types.ts";
import { assess } from "../../core/optical/assess.ts";
import { combinerInputs, encodeSpectrum } from "../../core/optical/combine.ts";
import { fitClasses } from "../../core/optical/fit.ts";
import { gatherEvidence, judgeInputs, TROUGH_CLASSES } from "../../core/optical/judge.ts";
import { isOutflow } from "../../core/optical/lines.ts";
import {
  CHANNELS,
  contextSize,
  encodeLine,
  encodeParameters,
  heightOf,
  LABELS,
  PARAMETERS,
  propose,
} from "../../core/optical/propose.ts";
import { isGeneral, pixelsOf, type Setup } from "../../core/optical/setup.ts";
import type { Stage } from "../types.ts";
import { LEARNING_RATE } from "./config.ts";
import { crossEntropy, labelAndQuantileLoss } from "./losses.ts";
import type { Recipe } from "./recipe.ts";
import { sampleLines, sampleMany, someLines } from "./samples.ts";

const conv = (filters: number, kernel: number, stride = 2): Layer => ({
  kind: "conv",
  filters,
  kernel,
  stride,
  activation: "relu",
});
const dense = (units: number, residual = false): Layer => ({ kind: "dense", units, activation: "relu", residual });
const output = (units: number): Layer => ({ kind: "dense", units, activation: "linear" });

/** A general model has more to weigh up than to resolve, so more of its time goes to the dense layers. */
function hiddenLayers(setup: Setup): Layer[] {
  if (isGeneral(setup))
    return [conv(40, 8, 4), conv(48, 4), conv(48, 3), dense(160), dense(160, true), dense(160, true)];
  const convolutions =
    pixelsOf(setup) > 100
      ? [conv(24, 7), conv(32, 5), conv(40, 5), conv(48, 3)]
      : [conv(32, 5), conv(40, 3), conv(40, 3)];
  return [...convolutions, dense(144), dense(144, true)];
}

export function proposerStage(
  recipe: Recipe,
  setup: Setup,
  samples: number,
  { learningRate = LEARNING_RATE, echoes = 1 } = {},
): Stage {
  const length = pixelsOf(setup);
  const width = length * CHANNELS + contextSize(setup);
  const batchSize = isGeneral(setup) ? 512 : 256;
  return {
    name: "proposer",
    network: {
      length,
      channels: CHANNELS,
      context: contextSize(setup),
      layers: [...hiddenLayers(setup), output(LABELS.length + PARAMETERS)],
    },
    batchSize,
    steps: echoes * Math.ceil(samples / batchSize),
    echoes,
    learningRate,
    weightDecay: 0.02,
    simulator: () => (random, rows) => {
      const [inputs, targets] = [new Float32Array(rows * width), new Float32Array(rows * (1 + PARAMETERS))];
      sampleMany(recipe, setup, random, rows).forEach(({ prepared, label, parameters }, row) => {
        encodeLine(prepared, setup, inputs, row * width);
        targets.set(
          [LABELS.indexOf(label), ...encodeParameters(parameters, heightOf(prepared))],
          row * (1 + PARAMETERS),
        );
      });
      return { inputs, targets };
    },
    // A median is a start inside one mode, where a mean would lie between two.
    loss: labelAndQuantileLoss(PARAMETERS, 0.5, isGeneral(setup) ? 0.1 : 0.24),
  };
}

/** A small dense network on rows that are costly to make, so that it passes over them several times. */
function pooled(inputs: number, layers: Layer[], samples: number, passes: number) {
  const batchSize = 256;
  const poolBatches = Math.ceil(samples / batchSize);
  const network = { length: 0, channels: 0, context: inputs, layers };
  return { network, batchSize, poolBatches, steps: passes * poolBatches, learningRate: 3e-3, weightDecay: 0.1 };
}

export function judgeStage(recipe: Recipe, setup: Setup, samples: number): Stage {
  const layers = [dense(96), dense(96, true), output(LABELS.length + TROUGH_CLASSES.length)];
  return {
    name: "judge",
    ...pooled(judgeInputs(setup), layers, samples, 8),
    simulator: (networks) => (random, rows) => {
      const lines = sampleMany(recipe, setup, random, rows);
      const proposals = propose(
        lines.map(({ prepared }) => prepared),
        setup,
        networks.proposer,
      );
      const [inputs, targets]: number[][] = [[], []];
      lines.forEach(({ prepared, label, parameters }, i) => {
        const { row, troughs } = gatherEvidence(
          prepared,
          setup,
          proposals[i],
          fitClasses(prepared, setup, proposals[i]),
        );
        const trueKms = parameters.trough?.offsetKms ?? Number.NaN;
        inputs.push(...row);
        targets.push(
          LABELS.indexOf(label),
          ...troughs.map((fit) => Math.log(Math.abs(fit.offsetKms - trueKms) / fit.errorKms)),
        );
      });
      return { inputs: Float32Array.from(inputs), targets: Float32Array.from(targets) };
    },
    // The widening is the 68% quantile of the true error over the formal one.
    loss: labelAndQuantileLoss(TROUGH_CLASSES.length, 0.68, 0.15),
  };
}

export function combinerStage(recipe: Recipe, setup: Setup, samples: number): Stage {
  return {
    name: "combiner",
    ...pooled(combinerInputs(setup), [dense(24), output(2)], samples, 25),
    simulator: (networks) => (random, rows) => {
      const [inputs, targets]: number[][] = [[], []];
      while (targets.length < rows) {
        const lines = sampleLines(recipe, setup, random, someLines(setup, random));
        if (lines.length < 2 || lines[0].label === "foreign") continue;
        const prepared = lines.map((line) => line.prepared);
        inputs.push(...encodeSpectrum(assess(prepared, setup, networks, true), setup));
        targets.push(Number(lines.some(({ label }) => isOutflow(label))));
      }
      return { inputs: Float32Array.from(inputs), targets: Float32Array.from(targets) };
    },
    loss: crossEntropy,
  };
}
