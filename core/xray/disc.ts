/**
 * Multicolour discs, in photons/cm²/s/keV (Mitsuda et al. 1984; Zimmerman et al. 2005), with r in inner radii:
 *
 *     N(E) = norm · 2.076015e-3 · E² ∫₁^∞ r dr / (exp(E / T(r)) - 1)
 *
 * Since E N(E) = norm kT³ s(ln(E / kT)), one table of s serves every temperature.
 */
import type { Physics } from "./parameters.ts";

const TEMPERATURES = {
  ezdiskbb: (r: number) => (r ** -0.75 * (1 - r ** -0.5) ** 0.25) / 0.48787,
  diskbb: (r: number) => r ** -0.75,
};

/** The table runs over ln(E / kT) from FIRST in steps of STEP. Beyond its end, at 110 kT, the disc emits nothing. */
export const SEED_FIRST = -8;
export const SEED_STEP = 0.0125;
const QUADRATURES = 128;
const REFINEMENT = 8;

/** ln s and its slope, by the trapezium rule in v, where r = 1 + e^v makes the integrand vanish smoothly at both ends. */
function integrate(disc: Physics["disc"]): [number, number][] {
  const dv = 0.25;
  const rings = Array.from({ length: 124 }, (_, i) => {
    const excess = Math.exp(-15 + i * dv);
    return { area: (1 + excess) * excess * dv, coldness: 1 / TEMPERATURES[disc](1 + excess) };
  });
  return Array.from({ length: QUADRATURES }, (_, i) => {
    const x = Math.exp(SEED_FIRST + i * REFINEMENT * SEED_STEP);
    let sum = 0;
    let slope = 0;
    for (const { area, coldness } of rings) {
      const occupation = 1 / Math.expm1(x * coldness);
      sum += area * occupation;
      slope -= area * occupation * (1 + occupation) * x * coldness;
    }
    return [Math.log(2.076015e-3 * x ** 3 * sum), 3 + slope / sum];
  });
}

/** The cubic through two values and their slopes at t = 0 and 1, as its coefficients from t⁰ to t³. */
const hermite = (a: number, da: number, b: number, db: number) => [
  a,
  da,
  3 * (b - a) - 2 * da - db,
  2 * (a - b) + da + db,
];

function tabulate(disc: Physics["disc"]): Float64Array {
  const coarse = integrate(disc);
  const width = REFINEMENT * SEED_STEP;
  const table = new Float64Array(4 * ((QUADRATURES - 1) * REFINEMENT - 1));
  let [before, slopeBefore] = [0, 0];
  for (let cell = 0, i = 0; cell + 1 < QUADRATURES; cell++) {
    const [[a, da], [b, db]] = [coarse[cell], coarse[cell + 1]];
    const c = hermite(a, da * width, b, db * width);
    for (let t = 0; t < 1; t += 1 / REFINEMENT, i++) {
      const value = Math.exp(c[0] + t * (c[1] + t * (c[2] + t * c[3])));
      const slope = (value * (c[1] + t * (2 * c[2] + 3 * t * c[3]))) / REFINEMENT;
      if (i > 0) table.set(hermite(before, slopeBefore, value, slope), 4 * (i - 1));
      before = value;
      slopeBefore = slope;
    }
  }
  return table;
}

const tables: Partial<Record<Physics["disc"], Float64Array>> = {};

/** For each step, the four coefficients of s as a cubic in the share t of the step. */
export function seedTable(disc: Physics["disc"]): Float64Array {
  tables[disc] ??= tabulate(disc);
  return tables[disc];
}
