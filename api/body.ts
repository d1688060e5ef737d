import { checkLimit, LIMITS } from "../core/formats/limits.ts";
import { InputError } from "../core/problem.ts";
import type { Lease } from "./guards/admission.ts";
import { SECOND_MS, within } from "./time.ts";

const UPLOAD_MS = 120 * SECOND_MS;
const DISCARD_MS = 0.7 * SECOND_MS;
const PIECE_BYTES = 2 ** 18;
/** Only there is a body a byte stream, and this is its extension of them. */
const IN_WORKERD = "readAtLeast" in ReadableStreamBYOBReader.prototype;

/** A stream of unknown length, within a limit, claiming its memory as it arrives. */
export async function readStream(stream: ReadableStream<Uint8Array>, lease: Lease, limit: number, what: string) {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream.values({ preventCancel: true })) {
    size += chunk.length;
    checkLimit(size, limit, what);
    await lease.claim(chunk.length);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A byte stream in large pieces, each of which overwrites the last. */
async function* piecesOf(stream: ReadableStream<Uint8Array>, size: number): AsyncGenerator<Uint8Array> {
  const reader = stream.getReader({ mode: "byob" });
  for (let left = size, piece = new ArrayBuffer(PIECE_BYTES); left > 0; ) {
    const { value } = await reader.read(new Uint8Array(piece), { min: Math.min(PIECE_BYTES, left) });
    if (!value?.length) return;
    yield value;
    left -= value.length;
    piece = value.buffer;
  }
}

/** `arrayBuffer()` gathers a body and then copies it. This takes half the memory, and half the time. */
async function readStated(request: Request, size: number, lease: Lease): Promise<Uint8Array> {
  if (size < PIECE_BYTES || !request.body) return lease.own(await request.arrayBuffer());
  const body = lease.own(new ArrayBuffer(size));
  let at = 0;
  for await (const piece of IN_WORKERD ? piecesOf(request.body, size) : request.body) {
    body.set(piece, at);
    at += piece.length;
  }
  if (at < size) throw new Error("The body is shorter than its stated length.");
  return body;
}

async function receive(request: Request, lease: Lease, limit: number): Promise<Uint8Array> {
  const what = "bytes in one request";
  const stated = request.headers.get("Content-Length");
  if (stated === null) return request.body ? readStream(request.body, lease, limit, what) : new Uint8Array();
  checkLimit(Number(stated), limit, what);
  await lease.claim(Number(stated));
  return readStated(request, Number(stated), lease);
}

/** A request's body. One that states too great a length is refused unread. */
export function readBody(request: Request, lease: Lease, limit: number = LIMITS.requestBytes): Promise<Uint8Array> {
  const late = () => new InputError("slow-upload", `The upload took more than ${UPLOAD_MS / SECOND_MS} s.`, 408);
  return within(UPLOAD_MS, receive(request, lease, limit), late).catch((error) => {
    throw error instanceof InputError ? error : new InputError("broken-upload", "The upload broke off.", 400);
  });
}

/** Reads on for a moment before a refusal is sent. Python's clients see a broken pipe if it comes while they write. */
export async function discardRest({ body }: Request): Promise<void> {
  if (body && !body.locked)
    await within(DISCARD_MS, body.pipeTo(new WritableStream()), () => new Error()).catch(() => {});
}
