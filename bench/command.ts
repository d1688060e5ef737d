/** Large sets through the command, from files to JSON, start-up included. */
import { readFileSync } from "node:fs";
import { baselineMs } from "./harness/baselines.ts";
import { hasRealData, REAL_RMF, referenceFits, scratch } from "./harness/inputs.ts";
import { printTable, times } from "./harness/measure.ts";
import { runNode } from "./harness/processes.ts";
import { commandOf, type Workload, workloads } from "./harness/workloads.ts";

const REPEATS = 10;
const ROUNDS = 3;

const sets: Workload[] = (await workloads(2000)).filter(({ name }) => !name.includes(" 1, "));
if (hasRealData) {
  const real = referenceFits().map(({ path }) => path);
  const name = `fit ${real.length} real, gzipped`;
  const fit = { task: "xray", options: { rmf: REAL_RMF } } as const;
  sets.push(
    { ...fit, name, paths: real },
    { ...fit, name: `${name}, ${REPEATS} times`, paths: Array(REPEATS).fill(real).flat() },
  );
}

const rows = [];
for (const workload of sets) {
  const output = scratch("reply.json");
  const runs = [];
  for (let round = 0; round < ROUNDS; round++)
    runs.push(await runNode([...commandOf(workload), "--format", "json"], { output }));
  const { wallMs, cpuMs, peakMb } = runs.sort((a, b) => a.cpuMs - b.cpuMs)[(ROUNDS - 1) / 2];
  const baseline = await baselineMs(JSON.parse(readFileSync(output, "utf8")).results);
  rows.push([workload.name, wallMs / 1000, cpuMs / 1000, times(baseline, cpuMs), peakMb]);
}
printTable(["Command", "s", "CPU s", "Faster", "Peak MB"], rows);
