import type { Result } from "../reply.ts";
import { fitFigure } from "./fit.ts";
import { lineFigure } from "./line.ts";
import { saliencyFigure } from "./saliency.ts";
import type { Figure } from "./types.ts";

/** Every figure that a result has the curves for. */
export function resultFigures(result: Result): Figure[] {
  if ("lines" in result) return result.lines.flatMap((line) => lineFigure(result, line) ?? []);
  if ("status" in result) return [fitFigure(result), saliencyFigure(result)].filter((figure) => figure !== undefined);
  return [];
}
