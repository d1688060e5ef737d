/** A part is a job's unit of work: one object in the bucket, and one message in the queue. */

import { ascii } from "../../core/formats/bytes.ts";
import { isJson, itemsOf, membersOf, parseJson, validated } from "../../core/formats/json.ts";
import { COMPANION_KINDS, type CompanionKind } from "../../core/formats/ogip/types.ts";
import type { InputFile } from "../../core/formats/types.ts";
import type { Task } from "../../core/network/types.ts";
import { InputError } from "../../core/problem.ts";
import { isFailure, orFailure } from "../../core/result.ts";
import { checkLargeResponses, type Inputs } from "../analysis.ts";
import { allowedUrl } from "../outbound.ts";
import { everyFile } from "../upload.ts";
import { BYTES_A_PART, type Link, linkListSchema } from "./schema.ts";

export type Part = Inputs | { links: Link[] };

/** Each link may take 20 s, and a consumer has 15 minutes. */
export const LINKS_A_PART = 10;

/** An upload as a part. `{"urls": [...]}` is a list of links, refused whole if any may not be called. */
export function partOf(inputs: Inputs, task: Task, origins: string[]): Part {
  if (task === "xray") checkLargeResponses(inputs);
  const [{ bytes }, ...others] = inputs.files;
  if (others.length > 0 || !isJson(bytes) || !/^[^"]*"urls"/.test(ascii(bytes, 0, 256))) return inputs;
  const { urls: links } = validated(linkListSchema, parseJson(bytes));
  if (inputs.rmf || inputs.arf || inputs.background)
    throw new InputError("invalid-form", "In a list of URLs, give each entry's companions as URLs too.", 400);
  if (task === "optical" && links.some((link) => Object.keys(link).length > 1))
    throw new InputError("invalid-json", "An optical spectrum has no background, ARF or RMF.", 400);
  for (const url of links.flatMap((link) => Object.values(link))) allowedUrl(url, origins);
  return { links };
}

function batches<T>(items: T[], count: number, size: (item: T) => number): T[][] {
  const all: T[][] = [];
  let bytes = Infinity;
  for (const item of items) {
    bytes += size(item);
    if (bytes > BYTES_A_PART || all[all.length - 1].length === count) {
      all.push([]);
      bytes = size(item);
    }
    all[all.length - 1].push(item);
  }
  return all;
}

/** A long `{ "spectra": [...] }` as a file for each entry, which gives the same results under the same ids. */
function entryFiles(file: InputFile, most: number): InputFile[] {
  const list = orFailure({ id: file.name }, () =>
    isJson(file.bytes) ? itemsOf(membersOf(file.bytes).get("spectra") ?? new Uint8Array()) : [],
  );
  if (isFailure(list) || list.length <= most) return [file];
  const [open, close] = [Buffer.from('{"spectra":['), Buffer.from("]}")];
  return list.map((entry, index) => ({
    name: `${file.name}#${index + 1}`,
    path: file.path,
    // Made when the part is stored, so that the upload is not held twice.
    get bytes() {
      return Buffer.concat([open, entry, close]);
    },
  }));
}

/** Parts of at `most` so many files, for several consumers. OGIP files stay together, since any may be another's companion. */
export function splitPart(part: Part, task: Task, most: number): Part[] {
  if ("links" in part) return batches(part.links, LINKS_A_PART, () => 0).map((links) => ({ links }));
  if (task === "xray" && !everyFile(part).every(({ bytes }) => isJson(bytes))) return [part];
  const entries = part.files.flatMap((file) => entryFiles(file, most));
  return batches(entries, most, (file) => file.bytes.length).map((files) => ({ files }));
}

type Entry = Omit<InputFile, "bytes"> & { size: number; kind?: CompanionKind };

/** One line of JSON that lists the files or the links, and then the files' bytes. */
export function encodePart(part: Part): Uint8Array {
  if ("links" in part) return Buffer.from(`${JSON.stringify(part)}\n`);
  const files = [...part.files, ...COMPANION_KINDS.flatMap((kind) => (part[kind] ? { ...part[kind], kind } : []))];
  const entries: Entry[] = files.map(({ bytes, ...entry }) => ({ ...entry, size: bytes.length }));
  return Buffer.concat([Buffer.from(`${JSON.stringify({ entries })}\n`), ...files.map((file) => file.bytes)]);
}

export function decodePart(stored: Uint8Array): Part {
  let end = stored.indexOf(0x0a) + 1;
  const index: { links: Link[] } | { entries: Entry[] } = JSON.parse(new TextDecoder().decode(stored.subarray(0, end)));
  if ("links" in index) return index;
  const inputs: Inputs = { files: [] };
  for (const { size, kind, ...names } of index.entries) {
    const file = { ...names, bytes: stored.subarray(end, end + size) };
    end += size;
    if (kind) inputs[kind] = file;
    else inputs.files.push(file);
  }
  return inputs;
}
