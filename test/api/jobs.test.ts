import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { KEPT_MS } from "../../api/time.ts";
import {
  asText,
  bearer,
  example,
  finished,
  form,
  KEYS,
  OTHER_KEY,
  ok,
  onDisk,
  post,
  problem,
  serveFiles,
  spectrum,
  startFaultyWorker,
  startStandIn,
} from "./support/service.ts";

const [wind, disc] = [spectrum("p-cygni"), spectrum("disc")];
const nicer = [onDisk(example("xray-soft.pha")), onDisk(example("xray-soft.bkg"))];
let worker;
let archive;
let outages = 0;

beforeAll(async () => {
  const files = serveFiles({ "wind 1.txt": asText(wind), ...Object.fromEntries(nicer) });
  archive = await startStandIn((call) => (call.path === "/down" || outages-- > 0 ? [503] : files(call)));
  worker = await startFaultyWorker({ vars: { ...KEYS, DISCWIND_OUTBOUND_ORIGINS: archive.url } });
});
afterEach(() => worker.set({}));
afterAll(() => Promise.all([worker.close(), archive.close()]));

const create = (query, body) => ok(post(`${worker.url}/v1/jobs?${query}`, body), 202);
const ask = (path, method = "GET", key = undefined) =>
  fetch(`${worker.url}/v1/jobs/${path}`, { method, headers: bearer(key) });
const put = (id, n, body, key = undefined) => post(`${worker.url}/v1/jobs/${id}/parts/${n}`, body, bearer(key), "PUT");
const stored = async (id) => (await worker.data.list()).objects.filter(({ key }) => key.includes(id));

async function run(query, body) {
  const { id } = await create(query, body);
  return { ...(await finished(worker.url, id)), reply: await ok(ask(`${id}/results`)) };
}

test("a job is spread over parts, and gives the endpoint's reply in every format", async () => {
  const spectra = Array.from({ length: 250 }, (_, i) => [wind, { ...disc, id: `disc ${i}` }, { flux: [] }][i % 3]);
  const body = form([
    ["night/all.json", JSON.stringify({ spectra })],
    ["one.txt", asText(wind)],
  ]);
  const job = await run("task=optical&lines=halpha&refine=false", body);
  expect(job).toMatchObject({ parts: { total: 3, done: 3 }, results: 251, failures: 83 });
  for (const format of ["json", "csv", "ecsv", "votable"]) {
    const direct = await post(`${worker.url}/v1/optical/classify?lines=halpha&refine=false&format=${format}`, body);
    expect(await (await ask(`${job.id}/results?format=${format}`)).text()).toBe(await direct.text());
  }
  const lines = (await (await ask(`${job.id}/results?format=ndjson`)).text()).trimEnd().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual(job.reply.results);
});

test("many redraws make for smaller parts, so that each ends within the Worker's CPU time", async () => {
  const job = await run("task=optical&monteCarlo=1000", { spectra: Array(45).fill({ flux: [] }) });
  expect(job).toMatchObject({ parts: { total: 3, done: 3 }, results: 45 });
});

test("a part may hold one very large response, but not two", async () => {
  const large = gzipSync(Buffer.alloc(25 * 2 ** 20));
  const { id } = await create("task=xray&parts=1");
  const body = (...names) => form([...nicer, ...names.map((name) => [name, large])]);
  for (const refused of [put(id, 0, body("a.rmf", "b.rmf")), post(`${worker.url}/v1/jobs?task=xray`, body("a", "b"))])
    expect(await problem(refused)).toMatchObject({ status: 413, detail: expect.stringContaining("24 MiB") });
  await ok(put(id, 0, body("a.rmf")));
});

test("a part with long results is stored in pages", async () => {
  const { id } = await create("task=optical&lines=halpha&include=curves&parts=1");
  await ok(put(id, 0, { spectra: Array(300).fill(wind) }));
  await finished(worker.url, id);
  expect((await stored(id)).some(({ key }) => key.includes("/pages/"))).toBe(true);
  const { results } = await ok(ask(`${id}/results`));
  expect(results.map((result) => result.id)).toEqual(Array.from({ length: 300 }, (_, i) => `spectrum#${i + 1}`));
});

test("parts may come in any order and twice, and the job says which are missing", async () => {
  const { id } = await create("task=optical&parts=3&label=night 6");
  const part = (n) => form([[`${n}.txt`, asText(wind)]]);
  for (const n of [2, 0, 2]) await ok(put(id, n, part(n)));
  expect(await ok(ask(id))).toMatchObject({ status: "uploading", label: "night 6", parts: { missing: [1] } });
  expect(await problem(ask(`${id}/results`))).toMatchObject({ status: 409 });
  expect(await problem(put(id, 2, part(7)))).toMatchObject({ status: 409 });
  expect(await problem(put(id, 3, part(3)))).toMatchObject({ status: 404 });
  await ok(put(id, 1, part(1)));
  await finished(worker.url, id);
  expect((await ok(ask(`${id}/results`))).results.map((result) => result.id)).toEqual(["0.txt", "1.txt", "2.txt"]);
});

test("links are tried again, and those that stay dead are reported in their place", async () => {
  outages = 1;
  const urls = ["wind%201.txt?signature=secret", "gone.txt", "down", "wind 1.txt"].map(
    (path) => `${archive.url}/${path}`,
  );
  const { reply } = await run("task=optical", { urls });
  expect(reply.results.map(({ id, error, outflow }) => [id, error?.code ?? outflow.verdict])).toEqual([
    ["wind 1.txt", "detected"],
    ["gone.txt", "link-failed"],
    ["down", "link-unavailable"],
    ["wind 1.txt", "detected"],
  ]);
  expect(JSON.stringify([reply, worker.logs])).not.toContain("secret");
});

test("an X-ray job takes uploads, and links whose companions are given or lie beside them", async () => {
  const [{ parameters }] = (await ok(post(`${worker.url}/v1/xray/fit?freeze=nH=1`, form(nicer)))).results;
  const expected = { parameters, files: { background: { name: nicer[1][0] } } };
  expect((await run("task=xray&freeze=nH=1", form(nicer))).reply.results).toMatchObject([expected]);
  const [url, background] = nicer.map(([name]) => `${archive.url}/${name}`);
  const { reply } = await run("task=xray&freeze=nH=1", { urls: [url, { url, background }] });
  expect(reply.results).toMatchObject([expected, expected]);
});

test("only its own key can see, feed or delete a job, and deletion leaves nothing", async () => {
  const { id } = await run("task=optical", readFileSync(example("optical-disc.fits")));
  const tries = [
    ask(id, "GET", OTHER_KEY),
    ask(`${id}/results`, "GET", OTHER_KEY),
    ask(id, "DELETE", OTHER_KEY),
    put(id, 0, "1 2", OTHER_KEY),
  ];
  for (const attempt of tries) expect(await problem(attempt)).toMatchObject({ status: 404 });
  expect((await ask(id, "DELETE")).status).toBe(204);
  expect(await problem(ask(id))).toMatchObject({ status: 404 });
  expect(await stored(id)).toEqual([]);
});

test("wrong options, or a failed write, make no job", async () => {
  const before = (await worker.data.list()).objects.length;
  const refusal = (query) => problem(post(`${worker.url}/v1/jobs?${query}`, asText(wind)));
  for (const query of ["", "task=optical&freeze=nH=1", "task=optical&parts=2"])
    expect(await refusal(query)).toMatchObject({ status: 400 });
  await worker.set({ failEveryNthWrite: 2 });
  expect(await refusal("task=optical")).toMatchObject({ status: 503 });
  expect((await worker.data.list()).objects).toHaveLength(before);
});

test("the sweep queues a lost part again, and later deletes all that has expired", async () => {
  await worker.set({ loseMessages: true });
  const { id } = await create("task=optical", asText(wind));
  await worker.data.put("responses/abc", "an RMF");
  await worker.set({ clockAheadMs: 2 * 3600_000 });
  await ok(fetch(`${worker.url}/sweep`));
  expect(await finished(worker.url, id)).toMatchObject({ results: 1, failures: 0 });
  await worker.set({ clockAheadMs: KEPT_MS + 60_000 });
  expect(await problem(ask(id))).toMatchObject({ status: 404 });
  await ok(fetch(`${worker.url}/sweep`));
  expect((await worker.data.list()).objects).toEqual([]);
});
