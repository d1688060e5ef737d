import { mean } from "../statistics.ts";
import { LINES, offsetKms } from "./lines.ts";
import type { Prepared } from "./prepare.ts";
import { COMPONENTS } from "./render.ts";
import type { LineCurves } from "./results.ts";
import { type Setup, WINDOW_KMS } from "./setup.ts";
import type { Solution } from "./solution.ts";

const round = (value: number) => Math.round(value * 1e5) / 1e5 + 0;

export function curvesOf({ line, flux, sigma }: Prepared, { stepKms }: Setup, solution?: Solution): LineCurves {
  const masked = (values: Float64Array) =>
    Array.from(values, (value, i) => (Number.isNaN(flux[i]) ? null : round(value)));
  const neighbours = LINES[line].neighbours.map(({ label, airA }) => ({
    label,
    velocityKms: Math.round(offsetKms(line, mean(airA))),
  }));
  const curves: LineCurves = {
    restWavelengthA: LINES[line].airA,
    velocityKms: Array.from(flux, (_, i) => (i - (flux.length - 1) / 2) * stepKms),
    flux: masked(flux),
    error: masked(sigma),
    neighbours: neighbours.filter(({ velocityKms }) => Math.abs(velocityKms) < WINDOW_KMS),
  };
  if (!solution) return curves;
  const parts = COMPONENTS.map((name) => [name, Array.from(solution.draw([name]), round)] as const);
  return {
    ...curves,
    model: Array.from(solution.draw(COMPONENTS), (value) => round(1 + value)),
    components: Object.fromEntries(parts.filter(([, values]) => values.some((value) => value !== 0))),
  };
}
