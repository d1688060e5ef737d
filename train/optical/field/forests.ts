/**
 * The many narrow lines of a cool donor and of the air. Those around Hα are at their true places, so that the networks
 * learn their pattern and can tell a shallow trough from it. Weaker ones, and those elsewhere, are drawn anywhere.
 */
import { LIGHT_KMS, LINES, type LineName, offsetKms } from "../../../core/optical/lines.ts";
import type { Random } from "../../../core/random.ts";
import { type Canvas, gaussian, REACH_KMS } from "./canvas.ts";

/** Equivalent widths in Å, by wavelength in air. The widths are rough, and each draw scatters them. */
type LineList = Record<number, number>;

/** Ca I, Fe I and Ni I in a K star. The blend at 6495 Å is a neighbour of Hα in `core/optical/lines.ts`. */
// biome-ignore format: a table
const METALS: LineList = {
  6393.6: 0.2, 6400: 0.3, 6408: 0.15, 6411.7: 0.2, 6420.9: 0.28, 6430.9: 0.19, 6439.1: 0.32, 6449.8: 0.22,
  6455.9: 0.16, 6462.6: 0.36, 6469.2: 0.09, 6471.7: 0.16, 6475.6: 0.1, 6482.2: 0.17, 6517.4: 0.14, 6527.2: 0.05,
  6532.9: 0.08, 6546.2: 0.18, 6555.2: 0.14, 6569.2: 0.09, 6572.8: 0.15, 6574.6: 0.17, 6586.3: 0.07, 6593.3: 0.33,
  6599.1: 0.07, 6609.1: 0.11, 6625: 0.08, 6633.7: 0.11, 6643.6: 0.15, 6663.4: 0.18, 6678: 0.21, 6696: 0.08,
  6703.6: 0.06, 6717.7: 0.22, 6750.2: 0.12, 6767.8: 0.12,
};

/** Water vapour over a dry site. */
// biome-ignore format: a table
const WATER: LineList = {
  5886.9: 0.08, 5891.8: 0.05, 5899.2: 0.08, 5901.5: 0.05, 5909: 0.02, 5913.6: 0.05, 5919.1: 0.11, 5924.3: 0.04,
  5932.4: 0.05, 5941.8: 0.08, 5945.3: 0.06, 5949.2: 0.04, 5958.2: 0.06, 5968: 0.04, 5976.5: 0.04, 6459.7: 0.01,
  6463.5: 0.012, 6467.6: 0.012, 6470: 0.014, 6472.8: 0.026, 6475.5: 0.04, 6479.7: 0.032, 6483.2: 0.032, 6486.8: 0.018,
  6490.8: 0.022, 6492.9: 0.022, 6495.9: 0.036, 6497.6: 0.01, 6504.2: 0.01, 6508.6: 0.01, 6512.1: 0.014, 6514.7: 0.03,
  6516.5: 0.052, 6519.5: 0.016, 6523.9: 0.02, 6532.4: 0.014, 6534: 0.013, 6536.7: 0.008, 6542.3: 0.008, 6543.9: 0.03,
  6548.2: 0.028, 6552.6: 0.022, 6557.6: 0.016, 6564.2: 0.014, 6572.1: 0.014, 6574.9: 0.018, 6586.6: 0.006,
};

/** A list's lines in each line's window: velocity, and equivalent width in km/s. */
const near = (list: LineList) =>
  new Map(
    Object.keys(LINES).map((line) => [
      line,
      Object.entries(list)
        .map(([airA, widthA]) => [offsetKms(line as LineName, Number(airA)), (LIGHT_KMS * widthA) / Number(airA)])
        .filter(([atKms]) => Math.abs(atKms) < REACH_KMS),
    ]),
  );
const [metalsNear, waterNear] = [near(METALS), near(WATER)];

export interface Forest {
  strength: number;
  velocityKms: number;
  sigmaKms: number;
}

function drawForest(
  random: Random,
  canvas: Canvas,
  forest: Forest,
  known: number[][],
  others: number,
  meanKms: number,
) {
  const { strength, velocityKms, sigmaKms } = forest;
  const draw = (atKms: number, widthKms: number) =>
    gaussian(canvas, (strength * widthKms) / (Math.sqrt(2 * Math.PI) * sigmaKms), atKms, sigmaKms);
  for (const [atKms, widthKms] of known) draw(atKms + velocityKms, widthKms * random.uniform(0.6, 1.4));
  for (let i = 0; i < others; i++)
    draw(random.uniform(-REACH_KMS, REACH_KMS), meanKms * Math.min(3.5, -Math.log(1 - random.uniform())));
}

/** Metal lines crowd the blue. */
export function drawMetals(random: Random, canvas: Canvas, line: LineName, donor: Forest): void {
  const known = metalsNear.get(line) ?? [];
  const [others, meanKms] = LINES[line].airA < 5000 ? [90, 10] : [45, known.length > 0 ? 2.2 : 4.5];
  drawForest(random, canvas, donor, known, others, meanKms);
}

/** Telluric lines crowd the infrared, and the blue has none. */
export function drawWater(random: Random, canvas: Canvas, line: LineName, water: Forest): void {
  const { airA } = LINES[line];
  if (airA > 5000) drawForest(random, canvas, water, waterNear.get(line) ?? [], 25, airA > 10000 ? 1.2 : 0.15);
}
