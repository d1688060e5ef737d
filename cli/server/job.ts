/** Runs a request as a job on a service: upload in parts, wait, and read the results as they stream back. */
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { type JobStatus, jobStatusSchema } from "../../api/jobs/schema.ts";
import { InputError } from "../../core/problem.ts";
import type { Result } from "../../core/reply.ts";
import { type Failure, isFailure } from "../../core/result.ts";
import { wrongUsage } from "../flags.ts";
import { withPictures } from "../pictures.ts";
import type { FileItem } from "../run/items.ts";
import type { Run } from "../run/local.ts";
import { type Inputs, planFiles } from "../run/plan.ts";
import { listSources } from "../run/survey.ts";
import type { Setup } from "../run/work.ts";
import { say } from "../terminal.ts";
import { type Client, createClient } from "./client.ts";
import { cutParts, fingerprint, formOf, type Part, sendable } from "./parts.ts";

const UPLOADS_AT_ONCE = 3;
const LONGEST_POLL_MS = 2000;

async function statusOf(response: Promise<Response>): Promise<JobStatus> {
  const { data } = jobStatusSchema.safeParse(await (await response).json().catch(() => undefined));
  if (!data) throw new InputError("server-error", "The server does not answer as discwind does.", 502);
  return data;
}

async function open(call: Client, { task, options }: Setup, parts: Part[], resume?: string): Promise<JobStatus> {
  const label = fingerprint(parts, { task, options });
  if (resume) {
    const job = await statusOf(call("GET", `/${encodeURIComponent(resume)}`));
    if (job.label !== label) throw wrongUsage(`Job ${resume} was started with other files or options.`);
    return job;
  }
  const values = Object.entries({ ...options, task, parts: parts.length, label });
  const query = new URLSearchParams(values.map(([name, value]) => [name, `${value}`]).filter(([, text]) => text));
  const job = await statusOf(call("POST", `?${query}`));
  say(`Started a job. If this stops, run the same command with --resume ${job.id}`);
  return job;
}

async function upload(call: Client, job: JobStatus, parts: Part[], { overrides, progress }: Inputs): Promise<void> {
  const waiting = [...job.parts.missing];
  let sent = parts.length - waiting.length;
  async function sendAll() {
    for (let part = waiting.shift(); part !== undefined; part = waiting.shift()) {
      await (await call("PUT", `/${job.id}/parts/${part}`, formOf(parts[part], overrides))).arrayBuffer();
      progress?.("Uploading parts", ++sent, parts.length);
    }
  }
  await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, sendAll)).finally(() => waiting.splice(0));
}

async function finished(call: Client, id: string, { progress }: Inputs): Promise<JobStatus> {
  for (let waitMs = 50; ; waitMs = Math.min(1.3 * waitMs, LONGEST_POLL_MS)) {
    const job = await statusOf(call("GET", `/${id}`));
    if (job.status === "done") return job;
    progress?.("Analysing parts", job.parts.done, job.parts.total, job.results);
    await setTimeout(waitMs);
  }
}

/** A download that breaks off is taken up again, after the last whole result. */
async function* download(call: Client, job: JobStatus): AsyncGenerator<Result> {
  for (let read = 0; read < job.results; ) {
    const before = read;
    const { body } = await call("GET", `/${job.id}/results?format=ndjson`);
    let line = 0;
    try {
      for await (const text of createInterface({ input: Readable.from(body ?? []) })) {
        if (line++ < read) continue;
        yield JSON.parse(text);
        read++;
      }
    } catch {
      // A lost connection, or the half line that it left.
    }
    if (read === before) throw new InputError("server-error", `The results of job ${job.id} keep breaking off.`, 502);
  }
}

/** Puts the inputs that could not be sent in their places among the service's results. */
async function* merged(items: (FileItem | Failure)[], results: AsyncIterable<Result>): AsyncGenerator<Result> {
  let next = 0;
  let previous: string | undefined;
  for await (const result of results) {
    if (result.path !== previous) {
      for (let item = items[next]; item && isFailure(item); item = items[++next]) yield item;
      next++;
    }
    previous = result.path;
    yield result;
  }
  yield* items.slice(next).filter(isFailure);
}

export async function runOnServer(
  setup: Setup,
  inputs: Inputs,
  where: { server: string; resume?: string },
): Promise<Run> {
  const call = createClient(where.server);
  const planned = await planFiles(setup.task, inputs, async function* (batches) {
    for (const batch of batches) yield listSources(batch);
  });
  const items = planned.map(sendable);
  const parts = cutParts(
    items.filter((item): item is FileItem => !isFailure(item)),
    setup.options,
  );
  const [first] = items;
  if (parts.length === 0 && isFailure(first)) throw new InputError(first.error.code, first.error.detail);

  const opened = await open(call, setup, parts, where.resume);
  await upload(call, opened, parts, inputs);
  const job = await finished(call, opened.id, inputs);

  async function* outcomes() {
    for await (const result of merged(items, download(call, job)))
      yield [setup.pictures ? await withPictures(result, setup.pictures) : { result }];
  }
  return { provenance: { software: job.software, model: job.model }, outcomes: outcomes() };
}
