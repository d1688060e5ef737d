import { existsSync, readFileSync } from "node:fs";
import { BatchClient, SubmitJobCommand } from "@aws-sdk/client-batch";
import { Command, Option } from "commander";
import { sha256 } from "../core/hash.ts";
import { InputError } from "../core/problem.ts";
import { JOB_KEY, type Job, jobFolder } from "../train/cloud/job.ts";
import { runCommand, wholeNumber } from "../train/command.ts";
import { planFor, readConfig } from "../train/plans.ts";
import { follow } from "./follow.ts";
import { JOB_CPUS, type Outputs, STACK_NAME } from "./names.ts";

type Flags = Pick<Job, "seed" | "backend" | "threads"> & { outputs: string; pollSeconds: number };

async function submit(models: string[], { outputs: path, pollSeconds, ...settings }: Flags): Promise<void> {
  if (!existsSync(path)) throw new InputError("not-deployed", `There is no ${path}. Deploy the stack first.`);
  const outputs: Outputs = JSON.parse(readFileSync(path, "utf8"))[STACK_NAME];
  const configs = models.map(readConfig);
  const names = (await Promise.all(configs.map(planFor))).map(({ name }) => name);
  if (new Set(names).size < names.length) throw new InputError("same-name", "Two of these models have the same name.");

  const ids = await Promise.all(
    configs.map(async (config, index) => {
      // A new image is a new revision of the definition, so only the very same training finds these checkpoints again.
      const hash = sha256(JSON.stringify([config, settings.seed, outputs.JobDefinition]));
      const id = `${names[index]}-${hash.slice(0, 12)}`;
      const job: Job = { config, ...settings };
      await jobFolder(outputs.CheckpointsUrl, id).write(JOB_KEY, new TextEncoder().encode(JSON.stringify(job)));
      return id;
    }),
  );

  const batch = new BatchClient({ region: outputs.Region });
  // An array must have at least two jobs.
  const isArray = ids.length > 1;
  const { jobId } = await batch.send(
    new SubmitJobCommand({
      jobName: "discwind-training",
      jobQueue: outputs.JobQueue,
      jobDefinition: outputs.JobDefinition,
      arrayProperties: isArray ? { size: ids.length } : undefined,
      containerOverrides: { environment: [{ name: "DISCWIND_JOBS", value: ids.join(",") }] },
    }),
  );
  console.log(`Submitted ${jobId}. It goes on if you stop following it.`);
  const byId = new Map(names.map((name, index) => [isArray ? `${jobId}:${index}` : `${jobId}`, name]));
  if (!(await follow(batch, outputs, byId, pollSeconds))) process.exitCode = 1;
}

await runCommand(
  new Command("npm run train:cloud --")
    .description("Trains models on AWS Batch, one a job, and publishes those that pass the gate.")
    .argument("<models...>", "names in train/configs, or JSON files like those")
    .addOption(new Option("--backend <name>", "where to train").choices(["webgpu", "wasm"]).default("webgpu"))
    .option("--seed <n>", "seed of the weights and the simulations", wholeNumber, 1)
    .option("--threads <n>", "simulation threads a job", wholeNumber, JOB_CPUS - 1)
    .option("--outputs <file>", "the deployed stack's outputs", `${import.meta.dirname}/outputs.json`)
    .option("--poll-seconds <n>", "time between looks at the jobs", wholeNumber, 15)
    .action(submit),
);
