/** The recipe of the default model: raw spectra of any instrument, with all that makes real ones hard. */
import { LINES, type LineName, offsetKms } from "../../../core/optical/lines.ts";
import { type Contaminant, FWHM_PER_SIGMA } from "../../../core/optical/setup.ts";
import { mean } from "../../../core/statistics.ts";
import type { Recipe } from "../recipe.ts";
import { drawInstrument } from "./instrument.ts";
import { simulateLine } from "./line.ts";
import type { Ranges } from "./ranges.ts";
import { drawSource } from "./source.ts";

/** The fit takes a blend as one component, and leaves out nebular lines and the faintest absorption. */
function contaminantsOf(line: LineName): Contaminant[] {
  return LINES[line].neighbours.flatMap(({ kind, airA, strength, fwhmKms = 50 }): Contaminant[] => {
    const velocitiesKms = airA.map((a) => Math.round(offsetKms(line, a)));
    const meanKms = Math.round(mean(velocitiesKms));
    if (kind === "nebular" || Math.abs(meanKms) < 300) return [];
    if (kind === "disc") return [{ kind, velocitiesKms: [meanKms], share: [0, 1.3 * strength], stretch: 1 }];
    const sigmaKms = Math.round(fwhmKms / FWHM_PER_SIGMA);
    const height: [number, number] = [-strength, 0];
    return [{ kind: "gaussian", velocitiesKms, height, sigmaKms: [sigmaKms, sigmaKms], moves: kind === "stellar" }];
  });
}

export function fieldRecipe(ranges: Ranges, lines: LineName[]): Recipe {
  return {
    setup: {
      stepKms: 50,
      lines: Object.fromEntries(lines.map((line) => [line, contaminantsOf(line)])),
      bounds: {
        alpha: [0.8, 2],
        innerRadius: [0.015, 0.2],
        speedKms: [60, Math.max(1800, 1.3 * ranges.speedKms[1])],
        spot: [-0.5, 0.5],
        centreKms: [-600, 600],
        localFwhmKms: [0, 900],
        broadSigmaKms: [350, 3200],
        troughKms: [-3700, -100],
        troughSigmaKms: [60, 900],
        absorbedKms: [-300, 300],
        absorbedSigmaKms: [150, 2500],
        continuum: 0.1,
      },
      lineError: 0.04,
    },
    observe(random, names) {
      const [instrument, source] = [drawInstrument(random, ranges), drawSource(random, ranges)];
      const fwhm = random.chance(0.3) ? instrument.fwhmKms * random.logUniform(0.8, 1.25) : undefined;
      return {
        lines: names.map((line) => simulateLine(random, instrument, source, line)),
        conditions: { redshift: 0, fwhm, normalised: instrument.reduction === "normalised" },
      };
    },
  };
}
