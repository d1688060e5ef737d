import { csvFormat } from "d3-dsv";
import type { Figure } from "../core/figures/types.ts";
import type { Result } from "../core/reply.ts";
import { defused } from "../core/tables/escape.ts";
import { readableSeries } from "./readout.ts";

/** A figure's numbers: a row for each pixel or bin, or for each spectrum of a set, and a column for each series. */
export function toCsv(figure: Figure, results: Result[] = []): string {
  const rows = new Map<number, Record<string, string | number>>();
  // A close-up repeats the marks of the panel above it.
  const seen = new Set<object>();
  for (const panel of figure.panels) {
    for (const mark of readableSeries(panel)) {
      if (seen.has(mark)) continue;
      seen.add(mark);
      const name = [panel.y.label, mark.label ?? panel.corners?.topLeft].filter(Boolean).join(": ");
      const columns =
        mark.kind === "line"
          ? { [figure.x.label]: mark.x, [name]: mark.y, [`${name} error`]: mark.error }
          : {
              [figure.x.label]: mark.x,
              [`${figure.x.label} low`]: mark.xLow,
              [`${figure.x.label} high`]: mark.xHigh,
              [name]: mark.shape === "none" ? undefined : mark.y,
              [`${name} low`]: mark.yLow,
              [`${name} high`]: mark.yHigh,
            };
      for (const i of mark.x.keys()) {
        const member = mark.kind === "points" ? mark.members?.[i] : undefined;
        const row = rows.get(member ?? i) ?? (member === undefined ? {} : { id: defused(results[member].id) });
        rows.set(member ?? i, row);
        for (const [column, values] of Object.entries(columns)) {
          if (values) row[column] = Number.isFinite(values[i]) ? +values[i].toPrecision(10) : "";
        }
      }
    }
  }
  return `${csvFormat([...rows].sort(([a], [b]) => a - b).map(([, row]) => row))}\n`;
}
