/** All that is in a line's window without being the line. */
import { LINES, type LineName, offsetKms } from "../../../core/optical/lines.ts";
import { FWHM_PER_SIGMA } from "../../../core/optical/setup.ts";
import type { Random } from "../../../core/random.ts";
import { bumps, gaussian, layer, REACH_KMS } from "./canvas.ts";
import { drawMetals, drawWater } from "./forests.ts";
import type { Instrument } from "./instrument.ts";
import type { Source } from "./source.ts";

/** The share of the light that the donor's lines, the interstellar medium and the air take. */
export function drawForeground(random: Random, canvas: Instrument, source: Source, line: LineName): void {
  const { uniform } = random;
  const { donor, interstellar } = source;
  for (const { kind, airA, strength, fwhmKms } of LINES[line].neighbours) {
    const sigmaKms = (fwhmKms ?? 50) / FWHM_PER_SIGMA;
    const [size, driftKms] = [strength * uniform(kind === "stellar" ? 0.55 : 0.3, 1), 30 * random.normal()];
    for (const velocityKms of airA.map((a) => offsetKms(line, a))) {
      // Na D is in the donor as well as in front of it, and saturates, so that its strength is in its width.
      const sodium = airA.length > 1;
      if (kind === "interstellar") {
        gaussian(
          canvas,
          size * (sodium ? 1 : interstellar),
          velocityKms + driftKms,
          sodium ? 4 + 50 * interstellar : sigmaKms,
        );
      }
      if (donor && (kind === "stellar" || (kind === "interstellar" && sodium))) {
        const atKms = velocityKms + source.disc.centreKms + donor.velocityKms;
        gaussian(canvas, size * donor.strength, atKms, Math.max(sigmaKms, 1.5 * donor.sigmaKms));
      }
    }
  }
  if (donor) {
    const velocityKms = source.disc.centreKms + donor.velocityKms;
    drawMetals(random, canvas, line, { ...donor, velocityKms });
    gaussian(canvas, 0.4 * donor.strength * uniform(), velocityKms, 20 + donor.sigmaKms);
  }
  if (source.water) drawWater(random, canvas, line, source.water);
}

/** Lines of other elements, as in a nova or a symbiotic star: emission, each with a trough like the wind's if there is one. */
export function drawOtherLines(
  random: Random,
  canvas: Instrument,
  source: Source,
  halfWidthKms: number,
  height: number,
): void {
  const { uniform, chance } = random;
  const crowded = chance(height > 4 ? 0.25 : 0.03);
  const size = crowded ? random.logUniform(0.03, 0.4) : Math.min(0.3, random.logUniform(0.01, 0.08) * height);
  for (let count = crowded ? uniform(5, 14) : chance(0.25) ? uniform(0, 3) : 0; count > 0; count--) {
    const atKms = (chance(0.5) ? -1 : 1) * uniform(crowded ? 1500 : 1900, REACH_KMS);
    const [strength, sigmaKms] = [size * uniform(), Math.min(600, halfWidthKms * uniform(0.3, 0.9))];
    gaussian(canvas, strength, atKms, sigmaKms);
    if (crowded && source.wind)
      gaussian(canvas, -strength * uniform(0, 1.5), atKms - source.wind.speedKms, source.wind.sigmaKms);
  }
}

/** The continuum as recorded: tilted, curved and wavy, and at times with an echelle's blaze or a cool star's bands. */
export function drawContinuum(random: Random, canvas: Instrument, [blueKms, redKms]: number[]): Float32Array {
  const { uniform, logUniform, chance, normal } = random;
  const flat = canvas.reduction === "normalised";
  const banded = !flat && chance(0.05);
  const continuum = layer(canvas, () => {
    bumps(canvas, random, 6, logUniform(0.001, 0.018), logUniform(1400, 4000));
    if (chance(0.3)) bumps(canvas, random, 14, logUniform(0.001, 0.006), logUniform(300, 900));
    if (!banded) return;
    // An M dwarf's continuum peaks between two bands, just where Hα lies.
    const size = logUniform(0.015, 0.1);
    bumps(canvas, random, 16, size, logUniform(150, 1200));
    if (chance(0.6)) gaussian(canvas, uniform(2, 8) * size, 1500 * normal(), uniform(2000, 4500));
  });
  const level = flat ? 1 + 0.01 * normal() : 1;
  const slope = (flat ? 0.015 : chance(0.2) ? 0.2 : 0.06) * normal();
  const bend = (flat ? 0.01 : 0.02) * normal();
  // A blaze peaks near the middle of its order, sharply or not, and may fall to nothing at the ends.
  const blaze = canvas.blaze ? Math.min(1, uniform(0.1, 1.3)) : 0;
  const [halfOrder, rounding] = [(blueKms + redKms) / (2 * REACH_KMS), logUniform(0.03, 1.5)];
  const ridge = (redKms - blueKms) / (2 * REACH_KMS) + 0.12 * halfOrder * normal();
  const fall = (x: number) => Math.sqrt(x * x + rounding * rounding) - rounding;
  for (let i = 0; i < continuum.length; i++) {
    const x = (2 * i) / (continuum.length - 1) - 1;
    const away = blaze && (blaze * fall((x - ridge) / halfOrder)) / fall(1);
    continuum[i] = Math.max(0.05, (level + continuum[i] + x * (slope + x * bend)) * (1 - away));
  }
  return continuum;
}
