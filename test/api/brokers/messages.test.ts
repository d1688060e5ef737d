import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { XMLParser } from "fast-xml-parser";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { hasSharedData, shared } from "../../support/available.ts";
import {
  asText,
  example,
  KEYS,
  ok,
  onDisk,
  post,
  problem,
  RUNTIMES,
  serveFiles,
  spectrum,
  startStandIn,
} from "../support/service.ts";

const wind = spectrum("p-cygni");
const inNm = wind.wavelength.map((value) => value / 10);
const nicer = [onDisk(example("xray-soft.pha")), onDisk(example("xray-soft.bkg"))];
const DETECTED = { outflow: { verdict: "detected" } };

const packet = (what, attributes = 'version="2.0" role="test" ivorn="ivo://example.org/survey#a&amp;1"') =>
  `<voe:VOEvent xmlns:voe="http://www.ivoa.net/xml/VOEvent/v2.0" ${attributes}><What>${what}</What>
   <Why><Name>&lt;b&gt; "J1820"</Name></Why></voe:VOEvent>`;
const TABLE = `<Table><Field name="x" ucd="em.wl" unit="nm"/><Field name="y" ucd="phot.flux.density"/>
  <Data>${inNm.map((value, i) => `<TR><TD>${value}</TD><TD>${wind.flux[i]}</TD></TR>`).join("")}</Data></Table>`;

describe.each(RUNTIMES)("on %s", (_, start) => {
  let service;
  let archive;
  const send = (broker, body) => post(`${service.url}/v1/brokers/${broker}`, body);
  const link = (name) => `${archive.url}/${name}`;

  beforeAll(async () => {
    archive = await startStandIn(serveFiles({ "wind.txt": asText(wind), ...Object.fromEntries(nicer) }));
    service = await start({ vars: { ...KEYS, DISCWIND_OUTBOUND_ORIGINS: archive.url } });
  });
  afterAll(() => Promise.all([service.close(), archive.close()]));

  test("a HERMES message comes back byte for byte, but for data.discwind", async () => {
    const entry = { target_name: "J1820", date_obs: "2026-03-17T12:00:00Z", wavelength: inNm, flux: wind.flux };
    const spectroscopy = JSON.stringify([entry, { ...entry, spec_type: "Sky" }, { ...entry, flux: [1] }]);
    const head = `{"title": "Hα \\u00c5}", "topic": "t",\n "data": {"gaia": 4472832130942575873, "mag": 17.0, "spectroscopy": ${spectroscopy} `;
    const tail = '}, "submitter": "s"}\n';
    const reply = await (await send("hermes", head + tail)).text();
    const { discwind } = JSON.parse(reply).data;
    expect(reply).toBe(`${head},"discwind":${JSON.stringify(discwind)}${tail}`);
    expect(discwind).toMatchObject({
      results: [
        { id: "J1820#1", mjd: 61116.5, ...DETECTED },
        { id: "J1820#3", error: { code: "unequal-lengths" } },
      ],
      skipped: [{ id: "J1820#2" }],
    });
    expect(await (await send("hermes", reply)).text()).toBe(reply);
  });

  test("a message is held to the limit on redraws", async () => {
    const spectroscopy = Array(6).fill({ wavelength: inNm, flux: wind.flux });
    expect(await problem(send("hermes?monteCarlo=1000", { data: { spectroscopy } }))).toMatchObject({
      status: 413,
      detail: expect.stringContaining("monteCarlo"),
    });
  });

  test("HERMES: frequencies, a target's redshift, linked files and OGIP sets, and no spectra at all", async () => {
    const wavelength = wind.wavelength.map((value) => 2997924.58 / (value * 1.000276 * 1.02));
    const spectroscopy = [
      { target_name: "far", wavelength, flux: wind.flux, flux_error: wind.error, wavelength_units: "THz" },
      {
        target_name: "near",
        file_info: ["wind.txt", "gone.txt", nicer[0][0]].map((name) => ({ name, url: link(name) })),
      },
    ];
    const { data } = await ok(send("hermes", { data: { targets: [{ name: "far", redshift: 0.02 }], spectroscopy } }));
    expect(data.discwind).toMatchObject({
      results: [DETECTED, { id: "wind.txt", object: "near", ...DETECTED }, { error: { code: "link-failed" } }],
      xray: { model: { name: "nicer" }, results: [{ status: "ok", files: { background: { name: nicer[1][0] } } }] },
    });
    expect((await ok(send("hermes", { data: {} }))).data.discwind.results).toEqual([]);
    expect(await problem(send("hermes", { title: "no data" }))).toMatchObject({ status: 400 });
  });

  test("a TOM's three shapes give the same flat extras", async () => {
    const { wavelength, flux } = wind;
    const values = [
      { wavelength: inNm, flux, wavelength_units: "nm", flux_units: "erg / (Angstrom s cm2)" },
      Object.fromEntries(wavelength.map((value, i) => [i, { wavelength: value, flux: flux[i] }])),
      { wavelength, flux, error: [], flux_unit: "erg / (Angstrom s cm2)" },
    ];
    const data = values.map((value) => ({
      data_type: "spectroscopy",
      target: 7,
      timestamp: "2026-03-17T12:00:00Z",
      value,
    }));
    const replies = await Promise.all(data.map((datum) => ok(send("tom", datum))));
    for (const { extras } of replies) {
      expect(extras).toMatchObject({ discwind_outflow: "detected", discwind_observed_at: data[0].timestamp });
      expect(extras.discwind_velocity_kms).toBeCloseTo(replies[0].extras.discwind_velocity_kms, 0);
    }
    const linked = { data_type: "spectroscopy", target: 7, urls: nicer.map(([name]) => link(name)) };
    const { extras } = await ok(
      send("tom", [...data, linked, { data_type: "photometry", target: 7, value: { magnitude: 17 } }]),
    );
    expect(extras).toMatchObject({ discwind_n_detected: 3, discwind_xray_kT: expect.any(Number) });
    expect(await problem(send("tom", [data[0], { ...data[0], target: 8 }]))).toMatchObject({ code: "several-targets" });
  });

  test("a VOEvent gets a follow-up that cites it, and the follow-up gets nothing", async () => {
    const xml = await (await send("voevent", packet(TABLE))).text();
    const event = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "" }).parse(xml)["voe:VOEvent"];
    expect(event).toMatchObject({
      role: "test",
      ivorn: expect.stringMatching(/^ivo:\/\/discwind\.local\/followup#\w+$/),
      Citations: { EventIVORN: { cite: "followup", "#text": "ivo://example.org/survey#a&1" } },
      Why: { Inference: { Name: '<b> "J1820"' } },
    });
    expect(Number(event.Why.Inference.probability)).toBeGreaterThan(0.9);
    expect(event.What.Param).toContainEqual(expect.objectContaining({ name: "velocity_kms", unit: "km/s" }));
    expect((await send("voevent", xml)).status).toBe(204);
  });

  test.each([
    ["a DTD", `<!DOCTYPE a [<!ENTITY b "c">]>${packet("&b;")}`, /DTD/],
    ["half a packet", packet(TABLE).slice(0, 900), /well-formed/],
    ["another version", packet(TABLE, 'version="1.1" ivorn="ivo://example.org/a#1"'), /2\.0 and 2\.1/],
    ["no spectrum", packet('<Param name="mag" value="17"/>'), /no spectra/],
  ])("a VOEvent with %s is refused", async (_, body, cause) => {
    expect((await problem(send("voevent", body))).detail).toMatch(cause);
  });

  test.runIf(hasSharedData())("follow-ups pass the VOEvent 2.0 schema", async () => {
    const references = ["wind.txt", "gone.txt", nicer[0][0]].map((name) => `<Reference uri="${link(name)}"/>`).join("");
    const real = ["Gaia16aac", "ASASSN_2016fvf", "SWIFT_bat_position_v2.0_example"].map((name) =>
      readFileSync(shared(`data/brokers/voevent/${name}.xml`), "utf8")
        .replace(/uri="[^"]*"/g, `uri="${link("gone.txt")}"`)
        .replace("</What>", `<Reference uri="${link("wind.txt")}"/></What>`),
    );
    for (const body of [
      packet(TABLE + TABLE),
      packet(references, 'version="2.1" ivorn="ivo://example.org/a#2"'),
      ...real,
    ]) {
      const response = await send("voevent", body);
      const input = await response.text();
      expect(response.status, input).toBe(200);
      const schema = shared("data/brokers/voevent/VOEvent-v2.0.xsd");
      execFileSync("xmllint", ["--nonet", "--noout", "--schema", schema, "-"], { input, stdio: "pipe" });
    }
  });
});
