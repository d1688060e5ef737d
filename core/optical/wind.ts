import type { ClassifiedLine, OpticalResult } from "./results.ts";

const RANKS = { detected: 0, uncertain: 1, none: 2 };

/** The classified lines, detections first. Within a verdict Hα leads, so that one night compares with the next. */
export const rankedLines = ({ lines }: OpticalResult): ClassifiedLine[] =>
  lines.filter((line) => line.status === "ok").sort((a, b) => RANKS[a.outflow.verdict] - RANKS[b.outflow.verdict]);

/**
 * The one measurement of a kind that stands for a whole spectrum. A verdict short of `detected` has none. An uncertain
 * line gives it only where the lines are detected together and none alone, and its interval must be clear of zero.
 */
export function windOf(result: OpticalResult, name: "absorptionVelocityKms" | "broadFwhmKms") {
  const ranked = rankedLines(result);
  if (result.outflow.verdict !== "detected") return undefined;
  for (const { line, outflow, measurements } of ranked) {
    if (outflow.verdict === "none" || outflow.verdict !== ranked[0].outflow.verdict) break;
    const interval = measurements[name];
    if (interval && interval.low * interval.high > 0) return { line, ...interval };
  }
  return undefined;
}
