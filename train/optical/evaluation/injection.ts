/** Subtle winds in real noise: Gaussian troughs multiplied into real spectra that have none. */
import type { Segment } from "../../../core/formats/types.ts";
import type { Model } from "../../../core/network/types.ts";
import { LIGHT_KMS, LINES } from "../../../core/optical/lines.ts";
import type { Random } from "../../../core/random.ts";
import { mean, median } from "../../../core/statistics.ts";
import { rate, rateAgainst } from "./metrics.ts";
import { halphaOf, type RealSpectrum, verdictOf } from "./real.ts";

/**
 * Two readings of a pixel's noise near the line. `pixel` is DER_SNR (Stoehr et al. 2008), from neighbouring pixels.
 * `scatter` is the rms about the continuum, so it also holds the star's own lines and the air's.
 */
function noiseOf(flux: Float64Array, velocitiesKms: Float64Array) {
  const bends = flux.map((value, i) => Math.abs(2 * value - flux[i - 2] - flux[i + 2]));
  const pixel = 0.6053 * median(bends.filter((bend, i) => bend >= 0 && Math.abs(velocitiesKms[i]) < 6000));
  const deviations = [-4000, -3000, 2000, 3000].flatMap((fromKms) => {
    const inside = (value: number, i: number) =>
      !Number.isNaN(value) && Math.floor((velocitiesKms[i] - fromKms) / 1000) === 0;
    const stretch = [...flux.filter(inside)];
    const level = mean(stretch);
    return stretch.map((value) => value - level);
  });
  return { pixel, scatter: Math.hypot(...deviations) / Math.sqrt(deviations.length) };
}

/** The trough's significance is that of a matched filter in the file's own pixels, with photon noise on the line. */
function inject(real: RealSpectrum, depth: number, speedKms: number, sigmaKms: number) {
  const centreA = LINES.halpha.airA * (1 + real.options.redshift);
  const squares = { pixel: 0, scatter: 0 };
  const segments = real.spectrum.segments.map((segment): Segment => {
    const velocitiesKms = segment.wavelengthA.map((wavelengthA) => LIGHT_KMS * (wavelengthA / centreA - 1));
    const noise = noiseOf(segment.flux, velocitiesKms);
    const level = median(segment.flux.filter((value, i) => value > 0 && Math.abs(velocitiesKms[i]) < 6000));
    const flux = segment.flux.map((value, i) => {
      const taken = value * depth * Math.exp(-0.5 * ((velocitiesKms[i] + speedKms) / sigmaKms) ** 2);
      for (const by of ["pixel", "scatter"] as const)
        squares[by] += (taken / noise[by]) ** 2 / Math.max(1, value / level) || 0;
      return value - taken;
    });
    return { ...segment, flux };
  });
  const injected = { ...real, spectrum: { ...real.spectrum, segments } };
  return { injected, significance: Math.sqrt(squares.pixel), overScatter: Math.sqrt(squares.scatter) };
}

export function injectionScores(hosts: RealSpectrum[], model: Model, random: Random, each: number) {
  const trials = hosts.flatMap((host) =>
    Array.from({ length: each }, () => {
      const [depth, speedKms] = [random.uniform(0.02, 0.15), random.uniform(400, 3000)];
      const { injected, ...sigmas } = inject(host, depth, speedKms, random.uniform(100, Math.min(500, speedKms / 2)));
      return {
        object: host.object,
        depth,
        speedKms,
        ...sigmas,
        detected: verdictOf(halphaOf(injected, model)) === "detected",
      };
    }),
  );
  type Injected = (typeof trials)[number];
  const isDetected = ({ detected }: Injected) => detected;
  const strong = trials.filter(({ significance }) => significance >= 10);
  const fast = (some: Injected[]) => some.filter(({ speedKms }) => speedKms > 1000);
  const recall = (some: Injected[]) => ({
    count: some.length,
    detected: rate(some, isDetected),
    byObject: Object.fromEntries(
      [...Map.groupBy(some, ({ object }) => object)].map(([object, own]) => [object, rate(own, isDetected)]),
    ),
  });
  return {
    beyond1000KmsAnd10Sigma: recall(fast(strong)),
    beyond1000KmsAnd10SigmaOfTheScatter: recall(fast(trials).filter(({ overScatter }) => overScatter >= 10)),
    detectedAgainstSignificanceBeyond1000Kms: rateAgainst(
      fast(trials),
      (t) => t.significance,
      [0, 5, 8, 10, 12, 15, 25, 1000],
      isDetected,
    ),
    detectedAgainstDepth: rateAgainst(trials, (t) => t.depth, [0.02, 0.04, 0.07, 0.1, 0.15], isDetected),
    detectedAgainstDepthAt10Sigma: rateAgainst(strong, (t) => t.depth, [0.02, 0.04, 0.07, 0.1, 0.15], isDetected),
    detectedAgainstSpeedKmsAt10Sigma: rateAgainst(
      strong,
      (t) => t.speedKms,
      [400, 700, 1000, 1500, 2000, 2500, 3000],
      isDetected,
    ),
  };
}
