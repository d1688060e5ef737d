import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { Validator } from "@seriousme/openapi-schema-validator";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { app } from "../../api/app.ts";
import { writeArf, writeRmf } from "../../core/formats/ogip/write.ts";
import { opticalResultSchema } from "../../core/optical/results.ts";
import { builtInArf, builtInRmf } from "../../core/xray/nicer/response.ts";
import { xrayResultSchema } from "../../core/xray/results.ts";
import { asText, example, form, KEYS, ok, onDisk, post, problem, RUNTIMES, spectrum } from "./support/service.ts";

const fits = readFileSync(example("optical-p-cygni.fits"));
const nicer = [onDisk(example("xray-soft.pha")), onDisk(example("xray-soft.bkg"))];
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

describe.each(RUNTIMES)("on %s", (_, start) => {
  let service;
  const classify = (body, query = "", headers = {}) =>
    post(`${service.url}/v1/optical/classify?${query}`, body, headers);
  const fitXray = (body, query = "") => post(`${service.url}/v1/xray/fit?${query}`, body, {});

  beforeAll(async () => {
    service = await start({ vars: KEYS });
  });
  afterAll(() => service.close());

  test("a pin on the model of 0.1.0 gives the numbers that that release's README printed", async () => {
    const { model, results } = await ok(classify(fits, "lines=halpha&model=field@940b2bdf6e80"));
    expect(model.version).toBe("940b2bdf6e80");
    expect(results[0].lines[0].measurements.absorptionVelocityKms).toEqual({
      value: -1687,
      low: -1722.8,
      high: -1651.3,
    });
  });

  test("a file gives one answer as a body, gzipped, chunked and in a form", async () => {
    const reply = await ok(classify(fits, "name=night.fits"));
    expect(Object.keys(reply)).toEqual(["software", "model", "results"]);
    expect(opticalResultSchema.parse(reply.results[0])).toMatchObject({
      id: "night.fits",
      outflow: { verdict: "detected" },
    });
    expect(await ok(classify(gzipSync(fits), "name=night.fits"))).toEqual(reply);
    const chunked = { method: "POST", body: new Blob([fits]).stream(), duplex: "half" };
    expect(await ok(fetch(`${service.url}/v1/optical/classify?name=night.fits`, chunked))).toEqual(reply);
    const { results } = await ok(classify(form([["run 1/night.fits", fits]])));
    expect(results).toEqual([{ ...reply.results[0], path: "run 1/night.fits" }]);
  });

  test("more Monte Carlo copies than a request may have are refused before any is made", async () => {
    const night = form(Array.from({ length: 6 }, (_, i) => [`${i}.fits`, fits]));
    expect(await problem(classify(night, "monteCarlo=1000"))).toMatchObject({
      status: 413,
      detail: expect.stringContaining("monteCarlo"),
    });
    expect((await ok(classify(night, "monteCarlo=2&lines=halpha"))).results[5].lines[0]).toHaveProperty("monteCarlo");
  });

  test("a bad file spares its neighbours, and names stay as they were", async () => {
    const names = ['a "wind"; Hα.fits', "empty.txt", "50% disc.txt"];
    const data = form([
      [names[0], fits],
      [names[1], ""],
      [names[2], asText(spectrum("disc"))],
    ]);
    data.append("lines", "halpha");
    const { results, summary } = await ok(classify(data));
    expect(results.map(({ id }) => id)).toEqual(names);
    expect(results.map(({ error, lines }) => error?.code ?? lines.length)).toEqual([1, "empty-file", 1]);
    expect(summary.spectra).toBe(2);
  });

  test.each([
    ["csv", "text/csv", /^id,/],
    ["ecsv", "text/x-ecsv", /^# %ECSV/],
    ["votable", "application/x-votable+xml", /<VOTABLE/],
  ])("gives %s by format= and by Accept", async (format, type, start) => {
    const response = await classify(fits, `format=${format}`);
    expect(response.headers.get("Content-Type")).toContain(type);
    const text = await response.text();
    expect(text).toMatch(start);
    expect(await (await classify(fits, "", { Accept: `${type}, application/json;q=0.5` })).text()).toBe(text);
  });

  test("a long reply is streamed whole, beside other requests, and gives its memory back", async () => {
    const body = { spectra: Array(300).fill(spectrum("p-cygni")) };
    const query = "lines=halpha&include=curves";
    const [expected] = (await ok(classify({ spectra: body.spectra.slice(0, 1) }, query))).results;
    const response = await classify(body, query);
    expect(response.headers.get("Content-Length")).toBeNull();
    await ok(classify(fits));
    const { results } = await response.json();
    expect(results).toEqual(body.spectra.map((_, i) => ({ ...expected, id: `spectrum#${i + 1}` })));
    await (await classify(body, query)).body.cancel();
    await expect
      .poll(async () => (await (await classify(body, query)).json()).results?.length, { timeout: 20_000 })
      .toBe(300);
  });

  test.each([
    ["nothing", "", /empty/],
    ["a truncated FITS file", fits.subarray(0, 4000), /truncated/],
    ["a truncated gzip", gzipSync(fits).subarray(0, 500), /truncated/],
    ["a picture", Buffer.from("89504e470d0a1a0a0000000d4948445200000001000000010806000000", "hex"), /is not/],
    ["half a JSON", '{"spectra": [{"wavelength": [1,', /JSON/],
    ["a form with another field", form([["a.fits", fits, "upload"]]), /"upload"/],
  ])("%s gets a 4xx that names the cause", async (_, body, cause) => {
    for (const send of [classify, fitXray]) {
      const { status, detail } = await problem(send(body));
      expect(Math.floor(status / 100)).toBe(4);
      expect(detail).toMatch(cause);
    }
  });

  test("a request that is wrong as a whole is refused", async () => {
    expect(await problem(fitXray(fits))).toMatchObject({ status: 422 });
    expect(await problem(classify(fits, "redshift=far"))).toMatchObject({ status: 400, code: "invalid-option" });
    expect(await problem(classify(fits, "format=xlsx"))).toMatchObject({ status: 400, code: "invalid-option" });
    expect(await problem(classify(fits, "model=../field"))).toMatchObject({ status: 404, code: "unknown-model" });
    expect(await problem(classify(fits, "model=nicer"))).toMatchObject({ status: 400, code: "wrong-model" });
    const cut = { "Content-Type": "multipart/form-data; boundary=x" };
    expect(await problem(classify("--x\r\nContent-Disp", "", cut))).toMatchObject({ code: "invalid-form" });
    expect(await problem(fetch(`${service.url}/v1/xray/fit`))).toMatchObject({ status: 405 });
    expect(await problem(fetch(`${service.url}/v1/nothing`))).toMatchObject({ status: 404 });
  });

  test("takes 30 MB, and refuses more than its limit", async () => {
    const padded = (megabytes) => Buffer.concat([fits, Buffer.alloc(2880 * Math.ceil((megabytes * 1e6) / 2880))]);
    expect((await ok(classify(form([["a.fits", padded(30)]])))).results[0].outflow.verdict).toBe("detected");
    expect(await problem(classify(padded(34)))).toMatchObject({ status: 413, code: "too-large" });
  });

  test("fits what it simulates", async () => {
    const truth = { nH: 1.2, gamma: 2.1, fsc: 0.2, kT: 0.7, norm: 300 };
    const simulate = (query = "") => ok(post(`${service.url}/v1/xray/spectrum?${query}`, truth, {}));
    const [result] = (await ok(fitXray({ spectra: (await simulate()).results }))).results;
    expect(xrayResultSchema.parse(result).response).toBe("built-in");
    for (const [name, value] of Object.entries(truth)) expect(result.parameters[name].value / value).toBeCloseTo(1, 1);
    const noisy = await simulate("noise=true&seed=3");
    expect(noisy.results[0].counts.every(Number.isInteger)).toBe(true);
    expect(await simulate("noise=true&seed=3")).toEqual(noisy);
    expect(await problem(post(`${service.url}/v1/xray/spectrum`, { kT: 40 }, {}))).toMatchObject({ status: 400 });
  });

  test("a response that was sent once can be named by its SHA-256; a background cannot", async () => {
    const [rmf, arf] = [gzipSync(writeRmf(builtInRmf())), writeArf(builtInArf(52))];
    const named = `rmf=${sha256(rmf)}:n.rmf.gz&arf=${sha256(arf)}:n.arf`;
    const unknown = await problem(fitXray(form(nicer), named));
    expect(unknown).toMatchObject({ code: "unknown-response", detail: expect.stringContaining(sha256(arf)) });
    const [sent] = (await ok(fitXray(form([...nicer, ["n.rmf.gz", rmf, "rmf"], ["n.arf", arf]])))).results;
    const [again] = (await ok(fitXray(form(nicer), named))).results;
    expect(again).toMatchObject({
      response: "supplied",
      parameters: sent.parameters,
      files: { rmf: { name: "n.rmf.gz" } },
    });
    expect(await problem(fitXray(form(nicer), `arf=${sha256(nicer[1][1])}`))).toMatchObject({
      code: "unknown-response",
    });
  });

  test("lists the models, and pins one by its version", async () => {
    const { models } = await ok(fetch(`${service.url}/v1/models`));
    const field = models.find(({ name }) => name === "field");
    expect(await ok(fetch(`${service.url}/v1/models/field@${field.version}`))).toEqual(field);
    expect((await ok(classify(fits, `model=field@${field.version}`))).model.version).toBe(field.version);
    expect(await problem(classify(fits, "model=field@0123456789ab"))).toMatchObject({ status: 404 });
    expect(await ok(fetch(`${service.url}/healthz`))).toMatchObject({ status: "ok", troubles: [] });
  });

  test("serves the site and the pinned widget to any origin", async () => {
    for (const path of ["/", "/docs"])
      expect((await fetch(service.url + path)).headers.get("Content-Type")).toContain("text/html");
    const { url, integrity } = await ok(fetch(`${service.url}/widget.json`));
    const script = await fetch(new URL(url, service.url));
    expect(Object.fromEntries(script.headers)).toMatchObject({
      "access-control-allow-origin": "*",
      "cache-control": expect.stringContaining("immutable"),
      "content-type": expect.stringContaining("javascript"),
    });
    const [algorithm] = integrity.split("-");
    expect(
      `${algorithm}-${createHash(algorithm)
        .update(await script.bytes())
        .digest("base64")}`,
    ).toBe(integrity);
    expect((await fetch(`${service.url}/..%2F..%2Fpackage.json`)).status).toBe(404);
    expect((await classify("")).headers.get("Access-Control-Allow-Origin")).toBe("*");
  });

  test("its OpenAPI document is valid, and has every route", async () => {
    const document = await ok(fetch(`${service.url}/openapi.json`));
    const validator = new Validator();
    expect(await validator.validate(document)).toEqual({ valid: true });
    expect(() => validator.resolveRefs()).not.toThrow();
    const shape = (method, path) => `${method} ${path.replace(/[:{][^/]+/g, "_")}`.toLowerCase();
    const routes = app.routes.filter(({ method, path }) => method !== "ALL" && /^\/(v1|healthz)/.test(path));
    const described = Object.entries(document.paths).flatMap(([path, item]) =>
      Object.keys(item).map((method) => shape(method, path)),
    );
    expect(new Set(described)).toEqual(new Set(routes.map(({ method, path }) => shape(method, path))));
  });
});
