/** Every route, on Node and in workerd, by the server's own CPU time; and what HTTP adds to the same work in-process. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { mean } from "../core/statistics.ts";
import { baselineMs } from "./harness/baselines.ts";
import { startDirect } from "./harness/direct.ts";
import { load, opticalSet } from "./harness/inputs.ts";
import { inTurns, printTable, times } from "./harness/measure.ts";
import { COMMAND, cpuMsOf, peakMbOf, runNode } from "./harness/processes.ts";
import { brokerReports } from "./harness/reports.ts";
import { type Call, callFor, KEY, type Server, startNode, startWorkerd, timeCall } from "./harness/servers.ts";
import { analyser, workloads } from "./harness/workloads.ts";

const callback = createServer((request, response) => request.resume().on("end", () => response.end()));
await once(callback.listen(0, "127.0.0.1"), "listening");
const origin = `http://127.0.0.1:${(callback.address() as AddressInfo).port}`;
const direct = startDirect();
const servers = [await startNode(origin), await startWorkerd(origin)];

/** The mean of as many calls as fill the budget, after as many to warm up. */
async function cpuMs(server: Server, call: Call, budgetMs: number, finished?: () => Promise<unknown>): Promise<number> {
  async function round() {
    const all: number[] = [];
    do all.push(await timeCall(server, call, finished));
    while (mean(all) * all.length < budgetMs && all.length < 100);
    return mean(all);
  }
  await round();
  return round();
}

const added = (ms: number, directMs: number) => `${ms < directMs ? "" : "+"}${Math.round(100 * (ms / directMs - 1))}%`;

// A first pass through everything lets each runtime compile its code.
const cases = [];
for (const workload of await workloads(200)) {
  const call = await callFor(workload);
  const doors = [() => direct.timeMs(workload), ...servers.map((server) => () => timeCall(server, call))];
  for (const door of doors) await door();
  const results = (await analyser(workload.task, workload.options))(workload.paths.map(load));
  cases.push({ name: workload.name, doors, results });
}

const rows = [];
for (const { name, doors, results } of cases) {
  const [directMs, ...servedMs] = await inTurns(doors, results.length > 1 ? 8 : 20);
  const baseline = await baselineMs(results);
  const cells = servedMs.flatMap((ms) => [ms, results.length > 1 ? added(ms, directMs) : "", times(baseline, ms)]);
  rows.push([name, directMs, ...cells]);
}
printTable(["One request, CPU ms", "In-process", "Node", "Added", "Faster", "workerd", "Added", "Faster"], rows);
direct.close();

const others: Call[] = [
  { route: "/healthz" },
  { route: "/v1/models" },
  { route: "/v1/xray/spectrum", body: '{"noise":true}' },
  ...Object.entries(brokerReports(origin)).map(([name, body]) => ({ route: `/v1/brokers/${name}`, body })),
];
const otherRows = [];
for (const call of others) {
  const callsBack = call.route.endsWith("skyportal");
  const finished = callsBack ? () => once(callback, "request") : undefined;
  const row: (string | number)[] = [call.route + (callsBack ? ", with its PNGs" : "")];
  for (const server of servers) row.push(await cpuMs(server, call, 150, finished));
  otherRows.push(row);
}
printTable(["One request, CPU ms", "Node", "workerd"], otherRows);

const [node, workerd] = servers;
const before = cpuMsOf(workerd.pid);
const job = await runNode([COMMAND, "classify", await opticalSet(2000), "--lines", "halpha", "--server", workerd.url], {
  env: { DISCWIND_API_KEY: KEY },
});
const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;
console.log(
  `A job of 2,000 spectra (Hα) through \`--server\` takes ${seconds(job.wallMs)}, of which ${seconds(cpuMsOf(workerd.pid) - before)} is workerd's CPU.`,
  `Peak memory over all of the above: Node ${Math.round(peakMbOf(node.pid))} MB; the whole workerd process,`,
  `with its simulated bucket and queue, ${Math.round(peakMbOf(workerd.pid))} MB.`,
);
await Promise.all(servers.map((server) => server.close()));
callback.close().closeAllConnections();
