import { LINE_NAMES } from "../optical/lines.ts";
import type { Result } from "../reply.ts";
import { excessesFigure } from "./excesses.ts";
import { createMeanProfiles } from "./mean-profiles.ts";
import { type OpticalEpoch, opticalEpoch } from "./optical-epoch.ts";
import { timelineFigure } from "./timeline.ts";
import type { Figure } from "./types.ts";
import { hardnessFigure, parametersFigure, type XrayEpoch, xrayEpoch } from "./xray-set.ts";

/** The figures of a set, from results given one at a time. It keeps a few numbers of each, and none of their curves. */
export function createSetFigures(): { add(result: Result): void; finish(): Figure[] } {
  const optical: OpticalEpoch[] = [];
  const xray: XrayEpoch[] = [];
  const means = createMeanProfiles();
  let member = 0;

  function add(result: Result): void {
    if ("lines" in result) {
      optical.push(opticalEpoch(result, member));
      means.add(result);
    } else if ("parameters" in result) xray.push(xrayEpoch(result, member));
    member++;
  }

  function finish(): Figure[] {
    const figures: (Figure | undefined)[] = [];
    if (optical.length >= 2) {
      figures.push(
        timelineFigure(optical),
        ...LINE_NAMES.map((name) => excessesFigure(optical, name)),
        ...means.finish(),
      );
    }
    if (xray.length >= 2) figures.push(parametersFigure(xray), hardnessFigure(xray));
    return figures.filter((figure) => figure !== undefined);
  }

  return { add, finish };
}
