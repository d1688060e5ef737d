import { type Disc, drawDisc, shapeDisc } from "../../../core/optical/profile.ts";
import type { Feature } from "../../../core/optical/propose.ts";
import type { Random } from "../../../core/random.ts";
import { peakOf } from "../recipe.ts";
import { bell, bumps, type Canvas, gaussian, layer, shell } from "./canvas.ts";
import type { Source, Wind } from "./source.ts";

/** A profile of height 1. */
export interface Shape {
  profile: Float32Array;
  halfWidthKms: number;
  areaKms: number;
}

function toShape(profile: Float32Array, stepKms: number): Shape {
  const scale = 1 / peakOf(profile);
  let [first, last, area] = [-1, 0, 0];
  for (let i = 0; i < profile.length; i++) {
    profile[i] *= scale;
    area += profile[i];
    if (profile[i] < 0.5) continue;
    if (first < 0) first = i;
    last = i;
  }
  return { profile, halfWidthKms: ((last - first + 1) * stepKms) / 2, areaKms: area * stepKms };
}

/** A stream's tail: height, and place and σ in steps. */
const TAIL = [
  [0.55, 1, 0.65],
  [0.33, 2.2, 1],
  [0.12, 3.6, 1.3],
];

/** A wind-free line: the core, with Lorentzian wings, a narrow moving spot, a stream, ripples and a lean. */
export function drawCore(random: Random, canvas: Canvas, source: Source, disc: Disc): Shape {
  const { centreKms, spot } = disc;
  const peakKms = disc.speedKms * disc.sinI;
  const plain = layer(canvas, () => {
    if (source.core === "disc") {
      shapeDisc(disc);
      drawDisc(disc, 1);
    } else if (source.core === "gaussian") gaussian(canvas, 1, centreKms, 0.7 * peakKms);
    else {
      const sigmaKms = peakKms * random.uniform(0.45, 0.9);
      for (const side of [-1, 1]) gaussian(canvas, 1 + side * spot, centreKms + side * peakKms, sigmaKms);
    }
  });
  const { profile, halfWidthKms } = toShape(plain, canvas.stepKms);
  const ownKms = Math.sqrt(Math.max(halfWidthKms ** 2 - (1.18 * canvas.blurKms) ** 2, 0.1 * halfWidthKms ** 2));
  const extras = layer(canvas, () => {
    bell(
      canvas,
      "lorentzian",
      (source.wings.share * halfWidthKms) / ownKms,
      centreKms,
      source.wings.widthRatio * ownKms,
    );
    if (source.spot) gaussian(canvas, source.spot.share, centreKms + source.spot.place * ownKms, source.spot.sigmaKms);
    if (!source.stream) return;
    const { share, stepKms } = source.stream;
    for (const [height, place, width] of TAIL)
      gaussian(canvas, share * height, centreKms + place * stepKms, width * Math.abs(stepKms));
  });
  const ripples = layer(canvas, () => bumps(canvas, random, 7, source.ripple, 0.3 * ownKms, 2.5 * ownKms, centreKms));
  for (let i = 0; i < profile.length; i++) {
    const awayKms = (i - (profile.length - 1) / 2) * canvas.stepKms - centreKms;
    const tilt = (source.lean * awayKms) / (Math.abs(awayKms) + halfWidthKms);
    profile[i] = ((1 - source.wings.share) * profile[i] + extras[i]) * (1 + ripples[i] + tilt);
  }
  return toShape(profile, canvas.stepKms);
}

/** A wind's own emission, a little lopsided and clumpy as real ones are. */
export function drawWindEmission(
  random: Random,
  canvas: Canvas,
  shape: Wind["shape"],
  centreKms: number,
  halfWidthKms: number,
): Shape {
  const middleKms = centreKms + 0.08 * halfWidthKms * random.normal();
  const profile = layer(canvas, () => {
    if (shape === "shell") shell(canvas, random, 1, middleKms, halfWidthKms);
    else bell(canvas, shape, 1, middleKms, halfWidthKms);
    if (random.chance(0.3)) bell(canvas, "exponential", random.uniform(0, 0.15), middleKms, 1.3 * halfWidthKms);
    if (random.chance(0.4)) bumps(canvas, random, 3, 0.08, 0.25 * halfWidthKms, halfWidthKms, middleKms);
  });
  return toShape(profile, canvas.stepKms);
}

/** A trough as the instrument sees it: one Gaussian, or one with a shoulder that makes it flat-bottomed or lopsided. */
export function drawTrough(
  random: Random,
  canvas: Canvas,
  centreKms: number,
  { amplitude, offsetKms, sigmaKms }: Feature,
): void {
  const ownKms = Math.sqrt(Math.max(sigmaKms ** 2 - canvas.blurKms ** 2, 100));
  const depth = (amplitude * sigmaKms) / ownKms;
  const atKms = centreKms + offsetKms;
  if (random.chance(0.6)) {
    gaussian(canvas, depth, atKms, ownKms);
    return;
  }
  const [outwards, shoulder] = [Math.sign(offsetKms) * ownKms, random.uniform(0.4, 1)];
  gaussian(canvas, 0.85 * depth, atKms + 0.45 * outwards, 0.6 * ownKms);
  gaussian(canvas, 0.75 * shoulder * depth, atKms - 0.7 * outwards, 0.75 * ownKms);
}
