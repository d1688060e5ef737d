import { mean, median } from "../../core/statistics.ts";

function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * The CPU time of one call, collection included: the median of several rounds, after as long again to warm up.
 * Give it a whole set of inputs to go through, so that every round does the same work.
 */
export async function timeMs(call: () => unknown, budgetMs = 400): Promise<number> {
  async function round(leastMs: number) {
    const began = cpuMs();
    let calls = 0;
    do {
      await call();
      calls++;
    } while (cpuMs() - began < leastMs);
    return (cpuMs() - began) / calls;
  }
  const warmMs = await round(budgetMs);
  const rounds: number[] = [];
  for (let left = warmMs > budgetMs ? 1 : warmMs > budgetMs / 5 ? 3 : 5; left > 0; left--)
    rounds.push(await round(budgetMs / 5));
  return median(Float64Array.from(rounds));
}

/** The mean of each measure, after as many turns to warm up. Taking turns spreads the machine's drift over them all. */
export async function inTurns(measures: (() => Promise<number>)[], turns: number): Promise<number[]> {
  const figures = measures.map((): number[] => []);
  for (let turn = 0; turn < 2 * turns; turn++)
    for (const [index, measure] of measures.entries()) figures[index].push(await measure());
  return figures.map((all) => mean(all.slice(turns)));
}

/** The mean CPU time for one of the inputs. */
export const timeEachMs = async <T>(inputs: T[], call: (input: T) => unknown, budgetMs?: number) =>
  (await timeMs(() => inputs.map(call), budgetMs)) / inputs.length;

type Cell = string | number | undefined;

const shown = (cell: Cell) =>
  typeof cell === "number"
    ? cell.toLocaleString("en", cell < 1000 ? { maximumSignificantDigits: 3 } : { maximumFractionDigits: 0 })
    : (cell ?? "");

/** How many times faster than the baseline. */
export const times = (baselineMs: number | undefined, ms: number) =>
  baselineMs === undefined ? undefined : `${shown(baselineMs / ms)}×`;

/** Prints a Markdown table. Columns of figures are set to the right. */
export function printTable(columns: string[], rows: Cell[][]): void {
  const cells = [columns, ...rows.map((row) => columns.map((_, i) => shown(row[i])))];
  const widths = columns.map((_, i) => Math.max(3, ...cells.map((row) => row[i].length)));
  const isFigure = columns.map((_, i) => cells.slice(1).every((row) => /^([-+]?[\d.,]+[×%]?)?$/.test(row[i])));
  const line = (row: string[]) =>
    `| ${row.map((cell, i) => (isFigure[i] ? cell.padStart(widths[i]) : cell.padEnd(widths[i]))).join(" | ")} |`;
  const rule = widths.map((width, i) => "-".repeat(width - 1) + (isFigure[i] ? ":" : "-"));
  console.log(`${[cells[0], rule, ...cells.slice(1)].map(line).join("\n")}\n`);
}
