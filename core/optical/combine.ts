/** The third network: from the lines' probabilities and trough velocities to the whole spectrum's probability. */
import type { Network } from "../network/types.ts";
import { logistic, logit, sum } from "../statistics.ts";
import type { Assessment } from "./assess.ts";
import { shareOf } from "./classes.ts";
import { CENTRE, featureAt, placeOf } from "./layout.ts";
import { hasBroad, hasTrough, isOutflow } from "./lines.ts";
import { linesOf, type Setup } from "./setup.ts";

const odds = (probability: number) => Math.max(-8, Math.min(8, logit(Math.min(probability, 1)))) / 4;

function troughKms({ fits, probabilities, proposal }: Assessment): number {
  if (!fits) return proposal.trough.offsetKms;
  const kind = shareOf(probabilities, hasBroad) > 0.5 ? "p-cygni" : "blue-absorption";
  const { x } = fits.byClass[kind];
  return x[CENTRE] + featureAt("trough", x, placeOf(fits.layout, kind, "trough")).offsetKms;
}

export const combinerInputs = (setup: Setup): number => 12 + linesOf(setup).length;

export function encodeSpectrum(lines: Assessment[], setup: Setup): number[] {
  const outflows = lines.map(({ probabilities }) => shareOf(probabilities, isOutflow));
  const troughs = lines.map(({ probabilities }) => shareOf(probabilities, hasTrough));
  const speeds = lines.map(troughKms);
  // For each pair, how much likelier the two velocities are from one wind than by chance.
  let [together, apart] = [0, 0];
  for (let a = 0; a < lines.length; a++) {
    for (let b = 0; b < a; b++) {
      const spreadKms = 120 + 0.04 * Math.abs(speeds[a] + speeds[b]);
      const match = Math.exp(-0.5 * ((speeds[a] - speeds[b]) / spreadKms) ** 2);
      together += (troughs[a] * troughs[b] * match * 1200) / spreadKms;
      apart += troughs[a] * troughs[b] * (1 - match);
    }
  }
  const ranked = outflows.toSorted((a, b) => b - a);
  return [
    ...[0, 1, 2].map((rank) => odds(ranked[rank] ?? 0)),
    odds(ranked[ranked.length - 1]),
    odds(Math.max(...troughs)),
    lines.length / 4 - 1,
    sum(outflows.map(odds)) / 4,
    sum(outflows.map((p) => Math.log(0.25 + (0.75 * p) / (1.001 - p)))) / 10,
    sum(lines.map(({ probabilities }) => shareOf(probabilities, (label) => label === "no-line"))) / 2,
    Math.log(together + 1e-3) / 4 + 1,
    Math.log(apart + 1e-3) / 4 + 1,
    Math.min(together, 3),
    ...linesOf(setup).map((name) => outflows[lines.findIndex(({ prepared }) => prepared.line === name)] ?? 0),
  ];
}

export function combine(lines: Assessment[], setup: Setup, network: Network): number {
  const [without, withWind] = network.run(Float32Array.from(encodeSpectrum(lines, setup)));
  return logistic(withWind - without);
}
