/** The first answer: the command from nothing, against a bare Node; and a Worker whose isolate is cold. */
import { median } from "../core/statistics.ts";
import { printTable, times } from "./harness/measure.ts";
import { COMMAND, runNode, type Usage } from "./harness/processes.ts";
import { callFor, startWorkerd, timeCall } from "./harness/servers.ts";
import { commandOf, workloads } from "./harness/workloads.ts";

const ROUNDS = 7;

const singles = (await workloads(400)).filter(({ name }) => name.includes(" 1, "));
const commands: { name: string; args: string[]; env?: object }[] = [
  { name: "bare Node", args: ["-e", ""] },
  ...singles.map((workload) => ({ name: workload.name, args: commandOf(workload) })),
  {
    name: `${singles[1].name}, no compile cache`,
    args: commandOf(singles[1]),
    env: { NODE_DISABLE_COMPILE_CACHE: "1" },
  },
  ...["simulate", "models"].map((name) => ({ name, args: [COMMAND, name] })),
];

// Taking turns spreads any drift of the machine over them all.
const usages = commands.map((): Usage[] => []);
for (let round = 0; round < ROUNDS; round++)
  for (const [index, { args, env }] of commands.entries()) usages[index].push(await runNode(args, { env }));
const typical = (index: number, key: keyof Usage) => median(Float64Array.from(usages[index], (usage) => usage[key]));
printTable(
  ["Command", "ms", "CPU ms", "Times a bare Node", "Peak MB"],
  commands.map(({ name }, i) => [
    name,
    typical(i, "wallMs"),
    typical(i, "cpuMs"),
    times(typical(i, "wallMs"), typical(0, "wallMs")),
    typical(i, "peakMb"),
  ]),
);

const rows = [];
for (const workload of singles) {
  const call = await callFor(workload);
  const answers = [new Float64Array(ROUNDS), new Float64Array(ROUNDS)];
  for (let round = 0; round < ROUNDS; round++) {
    const server = await startWorkerd();
    for (const answer of answers) answer[round] = await timeCall(server, call);
    await server.close();
  }
  rows.push([workload.name, ...answers.map(median)]);
}
printTable(["Cold Worker, CPU ms", "First answer", "Second"], rows);
