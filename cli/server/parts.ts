/** Cuts the inputs into a job's parts. The same inputs always give the same parts, which lets a job resume. */
import { createHash } from "node:crypto";
import { statSync } from "node:fs";
import { BYTES_A_PART, MAX_PARTS, spectraAPart } from "../../api/jobs/schema.ts";
import { contentSize } from "../../core/formats/bytes.ts";
import { checkLimit, LIMITS } from "../../core/formats/limits.ts";
import { COMPANION_KINDS } from "../../core/formats/ogip/types.ts";
import { type Failure, isFailure, orFailure } from "../../core/result.ts";
import type { FileItem } from "../run/items.ts";
import { checkReadable, identityOf, type Overrides, readSource, type Source } from "../run/sources.ts";

/** Room for the form's own headers. */
const LARGEST_PART = LIMITS.requestBytes - 2 ** 20;

/** Each file of one request, by its path. */
export type Part = Map<string | undefined, Source>;

function filesOf({ source, pairings = [] }: FileItem): Part {
  const companions = pairings.flatMap(({ found }) => COMPANION_KINDS.flatMap((kind) => found[kind] ?? []));
  return new Map([source, ...companions].map((file) => [file.path, file]));
}

const bytesOf = (files: Iterable<Source>) => [...files].reduce((sum, { size }) => sum + size, 0);

/** The Worker takes one such response at a time. */
const isLarge = (file: Source) => contentSize(readSource(file).bytes) > LIMITS.workerFileBytes / 2;

/** The item, or the reason why it cannot be sent. */
export function sendable(item: FileItem | Failure): FileItem | Failure {
  if (isFailure(item)) return item;
  return orFailure(identityOf(item.source), () => {
    const files = [...filesOf(item).values()];
    checkLimit(bytesOf(files), LARGEST_PART, "bytes to send for one spectrum (run it without --server)");
    files.forEach(checkReadable);
    return item;
  });
}

/** A response that many spectra share is sent with each part, so a part carries at least its weight in spectra. */
export function cutParts(items: FileItem[], options: object): Part[] {
  const most = Math.max(spectraAPart(options), Math.ceil((2 * items.length) / MAX_PARTS));
  const parts: Part[] = [];
  let open = { spectra: most, bytes: 0, firstBytes: 0, isHeavy: false, files: new Map() as Part };
  for (const item of items) {
    const files = filesOf(item);
    const added = () => bytesOf([...files.values()].filter(({ path }) => !open.files.has(path)));
    const limit = Math.min(Math.max(BYTES_A_PART, 2 * open.firstBytes), LARGEST_PART);
    const isHeavy = () => item.pairings?.some(({ found: { rmf } }) => rmf && !open.files.has(rmf.path) && isLarge(rmf));
    const isFull = open.spectra === most || open.bytes + added() > limit || (open.isHeavy && isHeavy());
    if (isFull || open.files.has(item.source.path)) {
      open = { spectra: 0, bytes: 0, firstBytes: bytesOf(files.values()), isHeavy: false, files: new Map() };
      parts.push(open.files);
    }
    open.spectra++;
    open.isHeavy ||= isHeavy() ?? false;
    open.bytes += added();
    for (const [path, file] of files) open.files.set(path, file);
  }
  checkLimit(parts.length, MAX_PARTS, "parts for one job (send the files in several)");
  return parts;
}

export function formOf(part: Part, overrides: Overrides): FormData {
  const form = new FormData();
  for (const [path, file] of part) {
    const field = Object.entries(overrides).find(([, override]) => override.path === path)?.[0] ?? "file";
    form.append(field, new Blob([Buffer.from(readSource(file).bytes)]), path);
  }
  return form;
}

/** Changes with the options, and with any file's name, size or time. */
export function fingerprint(parts: Part[], request: object): string {
  const hash = createHash("sha256").update(JSON.stringify(request));
  for (const part of parts)
    hash.update(JSON.stringify(Array.from(part, ([path = "", { size }]) => [path, size, statSync(path).mtimeMs])));
  return hash.digest("hex");
}
