/** A whole simulated spectrum, for examples and benchmarks. */

import { hasBroad, hasTrough, LIGHT_KMS, LINE_NAMES, LINES, type ProfileClass } from "../../core/optical/lines.ts";
import { drawDisc, drawGaussian, shapeDisc, startProfile } from "../../core/optical/profile.ts";
import { createRandom } from "../../core/random.ts";
import { valueAt } from "./recipe.ts";

const [FIRST_A, LAST_A, STEP_A] = [4200, 6900, 1];
const [PIXELS, STEP_KMS] = [321, 50];

export interface Example {
  profileClass: ProfileClass;
  seed: number;
  /** Of the continuum, in one pixel. */
  snr?: number;
}

/** An X-ray binary in outburst from 4200 to 6900 Å, with its class's features in the Balmer and He I lines. */
export function simulateOptical({ profileClass, seed, snr = 120 }: Example) {
  const { uniform, normal } = createRandom(seed);
  const centreKms = uniform(-80, 80);
  const disc = {
    alpha: 1.5,
    innerRadius: 0.1,
    sinI: 0.9,
    speedKms: uniform(430, 560),
    spot: uniform(-0.08, 0.08),
    centreKms,
    sigmaKms: 150,
  };
  const [areaKms, windKms, depth] = [uniform(2000, 3500), uniform(1400, 2000), uniform(0.1, 0.18)];
  const length = (LAST_A - FIRST_A) / STEP_A + 1;
  const wavelengthA = Float64Array.from({ length }, (_, i) => FIRST_A + i * STEP_A);
  const normalised = new Float64Array(length).fill(1);

  for (const line of LINE_NAMES) {
    const { airA, height } = LINES[line];
    const profile = startProfile(PIXELS, STEP_KMS).subarray(0, PIXELS);
    shapeDisc(disc);
    drawDisc(disc, height * areaKms);
    if (line !== "heii4686") {
      if (hasBroad(profileClass)) drawGaussian((0.35 * height * areaKms) / 1000, centreKms, 1500);
      if (hasTrough(profileClass))
        drawGaussian(-depth * (hasBroad(profileClass) ? 1 + 4 * height : 1), centreKms - windKms, 220);
      if (profileClass === "absorbed") drawGaussian(-0.3 * Math.min(height, 0.6), centreKms, 1700);
    }
    wavelengthA.forEach((wavelength, i) => {
      const velocityKms = LIGHT_KMS * (wavelength / airA - 1);
      if (Math.abs(velocityKms) < 8000) normalised[i] += valueAt(profile, STEP_KMS, velocityKms);
    });
  }

  const continuum = wavelengthA.map((wavelength) => 1e-14 * (wavelength / 5500) ** -2);
  const error = continuum.map((level, i) => (level * Math.sqrt(normalised[i])) / snr);
  return { wavelengthA, flux: continuum.map((level, i) => level * normalised[i] + error[i] * normal()), error };
}
