import * as z from "zod";
import { provenanceSchema, REPLY_FORMATS } from "../../core/reply.ts";

/** Reading a job's results takes a call to the bucket for each part, and a request may make 10,000. */
export const MAX_PARTS = 5000;

/** The usual size of a part. */
export const BYTES_A_PART = 2 ** 22;
/** With eight lines these take about 160 s of CPU, and wrangler.toml allows 300. */
const REDRAWS_A_PART = 20_000;
export const spectraAPart = (options: object): number =>
  Math.min(100, Math.floor(REDRAWS_A_PART / ("monteCarlo" in options ? Number(options.monteCarlo) : 0)));

const task = z.enum(["optical", "xray"]);

export const jobQuerySchema = z.object({
  task: task.describe("Which analysis to run; its options go in the same query"),
  parts: z
    .int()
    .min(1)
    .max(MAX_PARTS)
    .optional()
    .describe("How many parts will be PUT. Without it, the body is the job"),
  label: z.string().max(200).optional().describe("Any text, given back in the job's status"),
});

export const resultsQuerySchema = z.strictObject({
  format: z
    .enum([...REPLY_FORMATS, "ndjson"])
    .optional()
    .describe("ndjson gives one result a line (default: by Accept, else json)"),
});

const url = z.string().min(1).max(4096);
const linkSchema = z.union([
  url.transform((text) => ({ url: text })),
  z.strictObject({ url, background: url.optional(), arf: url.optional(), rmf: url.optional() }),
]);
export type Link = { url: string; background?: string; arf?: string; rmf?: string };

export const linkListSchema = z.strictObject({ urls: z.array(linkSchema).min(1) });

const descriptionSchema = provenanceSchema.extend({
  id: z.string(),
  task,
  label: z.string().optional(),
  options: z.record(z.string(), z.unknown()).describe("With the model pinned to one version"),
  created: z.string(),
  expires: z.string().describe("When the job, its files and its results are deleted"),
});

/** A job as the bucket holds it. It never changes. */
export const jobSchema = descriptionSchema.extend({ format: z.literal(1), owner: z.string(), parts: z.int() });
export type Job = z.infer<typeof jobSchema>;

export const jobStatusSchema = descriptionSchema
  .extend({
    status: z.enum(["uploading", "running", "done"]),
    parts: z.object({
      total: z.int(),
      received: z.int(),
      done: z.int(),
      missing: z.array(z.int()).describe("The parts still to be PUT, counted from 0"),
    }),
    results: z.int().describe("So far, failures included"),
    failures: z.int().describe("Results that hold an error"),
  })
  .meta({ id: "Job" });
export type JobStatus = z.infer<typeof jobStatusSchema>;
