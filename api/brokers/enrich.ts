/** What every broker's adapter shares: from a message's entries to results. */

import { type Entry, readEntry } from "../../core/formats/brokers/entry.ts";
import { listFile } from "../../core/formats/kind.ts";
import { checkLimit } from "../../core/formats/limits.ts";
import { mjdFromTime } from "../../core/formats/time.ts";
import type { InputFile } from "../../core/formats/types.ts";
import { classifySpectrum } from "../../core/optical/classify.ts";
import type { OpticalResult } from "../../core/optical/results.ts";
import { InputError, toProblem } from "../../core/problem.ts";
import type { Provenance } from "../../core/reply.ts";
import { type Failure, isFailure, orFailure } from "../../core/result.ts";
import type { XrayResult } from "../../core/xray/results.ts";
import { checkRedraws, opticalAnalysis, xrayAnalysis } from "../analysis.ts";
import { createDownloader, linkFailure } from "../links.ts";
import { pinOf } from "../models/store.ts";
import type { AppContext } from "../platform.ts";

/** A broker's reply is built whole in memory. */
const MAX_RESULTS = 2000;
const MAX_LINKS = 100;
const XRAY_PREFIX = "xray.";

export interface Enrichment extends Provenance {
  results: (OpticalResult | Failure)[];
  /** Only where the message links X-ray files. */
  xray?: { model: Provenance["model"]; results: (XrayResult | Failure)[] };
  skipped: { id: string; reason: string }[];
}

export interface Enriched {
  enrichment: Enrichment;
  /** The entry that a result came from. */
  entryOf: Map<object, Entry>;
}

function splitOptions(values: Record<string, unknown>) {
  const pairs = Object.entries(values);
  if (pairs.some(([name]) => name.endsWith("include")))
    throw new InputError("unknown-option", 'A broker\'s reply has no room for "include".', 400);
  const xray = pairs.flatMap(([name, value]) =>
    name.startsWith(XRAY_PREFIX) ? [[name.slice(XRAY_PREFIX.length), value]] : [],
  );
  const optical = pairs.filter(([name]) => !name.startsWith(XRAY_PREFIX));
  return { optical: Object.fromEntries(optical), xray: Object.fromEntries(xray) };
}

/** The options for one entry: its own redshift serves unless the caller gave one. */
export function entryOptions(values: Record<string, unknown>, { redshift }: Entry) {
  return { ...(redshift ? { redshift } : {}), ...splitOptions(values).optical };
}

function isXray(file: InputFile): boolean {
  const listing = orFailure({ id: file.name }, () => listFile(file));
  return !isFailure(listing) && listing.kind !== "other";
}

/** An entry's linked files by kind, with the companions that X-ray headers name. */
async function follow(c: AppContext, links: string[]) {
  const downloader = createDownloader(c.env.settings.outboundOrigins, c.var.lease);
  const failures: Failure[] = [];
  const fail = (link: string) => (error: unknown) => void failures.push(linkFailure(link, error));
  for (const link of links) await downloader.get(link).catch(fail(link));
  const linked = Map.groupBy(downloader.files, ([, file]) => (isXray(file) ? "xray" : "optical"));
  let xray = (linked.get("xray") ?? []).map(([, file]) => file);
  for (const [link, file] of linked.get("xray") ?? []) {
    const found = await downloader.companions(link, { files: xray }).catch(fail(link));
    xray = found ? [...new Set([...xray, ...found])] : xray.filter((other) => other !== file);
  }
  return { failures, xray, optical: (linked.get("optical") ?? []).map(([, file]) => file) };
}

/** `values` are the optical options, and the X-ray ones with `xray.` before their names. */
export async function enrich(c: AppContext, entries: Entry[], values: Record<string, unknown>): Promise<Enriched> {
  checkLimit(entries.length, MAX_RESULTS, "spectra in one message");
  checkLimit(entries.flatMap((entry) => (entry.load ? [] : entry.links)).length, MAX_LINKS, "links in one message");
  const options = splitOptions(values);
  const { provenance, options: given } = await opticalAnalysis(c.env.models, options.optical);
  checkRedraws(entries.length * given.monteCarlo);
  const model = pinOf(provenance.model);
  const enrichment: Enrichment = { ...provenance, results: [], skipped: [] };
  const entryOf = new Map<object, Entry>();

  function add<T extends OpticalResult | XrayResult | Failure>(list: T[], entry: Entry, results: Iterable<T>) {
    for (const result of results) {
      result.object ??= entry.object;
      result.mjd ??= mjdFromTime(entry.time);
      if ("lines" in result && entry.redshift && !("redshift" in values))
        result.notes.push({ code: "redshift", message: `Took the message's redshift of ${entry.redshift}.` });
      checkLimit(entryOf.set(result, entry).size, MAX_RESULTS, "spectra in one message");
      list.push(result);
    }
  }

  async function analyse(entry: Entry, id: string) {
    const optical = await opticalAnalysis(c.env.models, { ...entryOptions(values, entry), model });
    if (entry.load || entry.links.length === 0) {
      const spectrum = readEntry(entry, { id }, optical.options);
      return add(enrichment.results, entry, [classifySpectrum(spectrum, optical.options, optical.model)]);
    }
    const files = await follow(c, entry.links);
    optical.checkWork({ files: files.optical });
    add(enrichment.results, entry, optical.run({ files: files.optical }));
    add(enrichment.results, entry, files.failures);
    if (files.xray.length === 0) return;
    const xray = await xrayAnalysis(c.env.models, options.xray);
    xray.checkWork({ files: files.xray });
    enrichment.xray ??= { model: xray.provenance.model, results: [] };
    add(enrichment.xray.results, entry, xray.run({ files: files.xray }));
  }

  for (const [index, entry] of entries.entries()) {
    const id = (entry.object ?? "spectrum") + (entries.length > 1 ? `#${index + 1}` : "");
    if (entry.other) enrichment.skipped.push({ id, reason: `It is "${entry.other}", not a spectrum of the source.` });
    else
      await analyse(entry, id).catch((error) => {
        if (!(error instanceof InputError) || error.status === 429) throw error;
        add(enrichment.results, entry, [{ id, notes: [], error: toProblem(error) }]);
      });
  }
  return { enrichment, entryOf };
}

export const allResults = ({ results, xray }: Enrichment) => [...results, ...(xray?.results ?? [])];
