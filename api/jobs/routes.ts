import { Hono } from "hono";
import { checkLimit } from "../../core/formats/limits.ts";
import { parseOptions } from "../../core/options.ts";
import { InputError } from "../../core/problem.ts";
import { replyWriter } from "../../core/reply.ts";
import { ANALYSES } from "../analysis.ts";
import { readBody } from "../body.ts";
import { keyed } from "../guards/access.ts";
import { logFault } from "../log.ts";
import { pinOf } from "../models/store.ts";
import type { AppContext, AppEnv } from "../platform.ts";
import { chooseFormat, streamed, typeHeader } from "../respond.ts";
import { KEPT_DAYS, KEPT_MS } from "../time.ts";
import { type Query, readUpload } from "../upload.ts";
import { LINKS_A_PART, partOf, splitPart } from "./part.ts";
import { readPages, rewritten } from "./results.ts";
import { type Job, jobQuerySchema, MAX_PARTS, resultsQuerySchema, spectraAPart } from "./schema.ts";
import { deleteJob, enqueue, type JobBindings, jobKeys, jobStatus, readJob, storePart } from "./store.ts";

type Handler = (c: AppContext, jobs: JobBindings) => Promise<Response>;

/** Gives a handler the bucket and the queue. Their faults pass, so the caller is told to try again. */
const withStorage = (handler: Handler) => async (c: AppContext) => {
  if (!c.env.jobs) throw new InputError("needs-worker", "Jobs need the Worker, with its bucket and queue.", 501);
  try {
    return await handler(c, c.env.jobs);
  } catch (fault) {
    if (fault instanceof InputError) throw fault;
    logFault(fault, { requestId: c.var.requestId });
    throw new InputError("storage-unavailable", "The job's storage failed. Send this again in a moment.", 503);
  }
};

/** Another key's job looks like no job. */
async function ownJob(c: AppContext, { bucket }: JobBindings): Promise<Job> {
  const id = c.req.param("id") ?? "";
  const job = /^[0-9a-f-]{36}$/.test(id) ? await readJob(bucket, id) : undefined;
  if (job?.owner === c.var.owner) return job;
  throw new InputError("unknown-job", `This key has no such job. Jobs are kept for ${KEPT_DAYS} days.`, 404);
}

async function readWholeJob(c: AppContext, task: Job["task"], query: Query) {
  const { inputs, values } = await readUpload(c, task, query);
  return { whole: partOf(inputs, task, c.env.settings.outboundOrigins), values };
}

async function readAnnouncement(c: AppContext, query: Query) {
  if ((await readBody(c.req.raw, c.var.lease)).length === 0) return { whole: undefined, values: query };
  throw new InputError("invalid-option", 'With "parts", send no body here, and PUT each part.', 400);
}

const create: Handler = async (c, jobs) => {
  const { task, parts: announced, label } = parseOptions(jobQuerySchema, c.req.queries());
  const query = Object.fromEntries(Object.entries(c.req.queries()).filter(([name]) => !(name in jobQuerySchema.shape)));
  const { whole, values } = await (announced ? readAnnouncement(c, query) : readWholeJob(c, task, query));
  const { provenance, options } = await ANALYSES[task](c.env.models, values);
  const parts = whole ? splitPart(whole, task, spectraAPart(options)) : [];
  checkLimit(parts.length, MAX_PARTS, `parts in one job, of ${LINKS_A_PART} URLs each`);
  const job: Job = {
    format: 1,
    id: crypto.randomUUID(),
    owner: c.var.owner,
    task,
    label,
    ...provenance,
    options: { ...options, model: pinOf(provenance.model) },
    parts: announced ?? parts.length,
    created: new Date().toISOString(),
    expires: new Date(Date.now() + KEPT_MS).toISOString(),
  };
  try {
    for (const [n, part] of parts.entries()) await storePart(jobs.bucket, job.id, n, part);
    await jobs.bucket.put(jobKeys(job.id).job, JSON.stringify(job));
    await enqueue(jobs, job.id, [...parts.keys()]);
    return c.json(await jobStatus(jobs.bucket, job), 202, { Location: `/v1/jobs/${job.id}` });
  } catch (fault) {
    // The caller never learns this id. Whatever is missed here, the sweep removes.
    await deleteJob(jobs.bucket, job.id);
    throw fault;
  }
};

const putPart: Handler = async (c, jobs) => {
  const job = await ownJob(c, jobs);
  const n = Number(c.req.param("n"));
  if (n >= job.parts) throw new InputError("unknown-part", `This job's parts run from 0 to ${job.parts - 1}.`, 404);
  const { inputs, values } = await readUpload(c, job.task, c.req.queries());
  const [option] = Object.keys(values);
  if (option) throw new InputError("unknown-option", `"${option}" belongs to the job, not to a part.`, 400);
  const part = partOf(inputs, job.task, c.env.settings.outboundOrigins);
  if ("links" in part) checkLimit(part.links.length, LINKS_A_PART, "URLs in one part");
  await storePart(jobs.bucket, job.id, n, part);
  // Also for a part that was sent before: its first message may be what failed.
  await enqueue(jobs, job.id, [n]);
  return c.json({ id: job.id, part: n });
};

const results: Handler = async (c, jobs) => {
  const job = await ownJob(c, jobs);
  const format = parseOptions(resultsQuerySchema, c.req.queries()).format ?? chooseFormat(c, undefined);
  const { parts } = await jobStatus(jobs.bucket, job);
  if (parts.done < parts.total)
    throw new InputError("job-not-done", `${parts.done} of the job's ${parts.total} parts are done.`, 409);
  const pages = readPages(jobs.bucket, job);
  if (format === "ndjson") return c.body(streamed(c, pages), 200, { "Content-Type": "application/x-ndjson" });
  const writer = replyWriter(format, job.task, { software: job.software, model: job.model });
  return c.body(streamed(c, rewritten(pages, writer)), 200, typeHeader(format));
};

const status: Handler = async (c, jobs) => c.json(await jobStatus(jobs.bucket, await ownJob(c, jobs)));

const remove: Handler = async (c, jobs) => {
  await deleteJob(jobs.bucket, (await ownJob(c, jobs)).id);
  return c.body(null, 204);
};

export const jobRoutes = new Hono<AppEnv>()
  .use(keyed)
  .post("/", withStorage(create))
  .get("/:id", withStorage(status))
  .delete("/:id", withStorage(remove))
  .put("/:id/parts/:n{[0-9]+}", withStorage(putPart))
  .get("/:id/results", withStorage(results));
