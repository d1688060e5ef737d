import { Hono } from "hono";
import * as z from "zod";
import { parseJson, validated } from "../../core/formats/json.ts";
import type { Task } from "../../core/network/types.ts";
import { parseOptions } from "../../core/options.ts";
import { replyWriter } from "../../core/reply.ts";
import { type Failure, isFailure } from "../../core/result.ts";
import { xraySimulationSchema } from "../../core/xray/options.ts";
import { ANALYSES } from "../analysis.ts";
import { readBody } from "../body.ts";
import { open } from "../guards/access.ts";
import type { AppContext, AppEnv } from "../platform.ts";
import { chooseFormat, paginate, refuseSoleFailure, streamed, typeHeader } from "../respond.ts";
import { watchResponses } from "../responses.ts";
import { simulationReply } from "../simulation.ts";
import { readUpload } from "../upload.ts";

async function analyse(c: AppContext, task: Task) {
  const { inputs, values } = await readUpload(c, task, c.req.queries());
  const { format: asked, ...options } = values;
  const format = chooseFormat(c, asked);
  const analysis = await ANALYSES[task](c.env.models, options);
  analysis.checkWork(inputs);

  const responses = watchResponses(inputs);
  const failures: Failure[] = [];
  let onlyFailures = true;
  const pages = paginate(replyWriter(format, task, analysis.provenance), analysis.run(inputs), (result) => {
    if (!isFailure(result)) onlyFailures = false;
    else if (failures.length < 10) failures.push(result);
    responses.see(result);
  });
  const headers = typeHeader(format);
  const { text = "", last } = pages.next().value ?? {};
  if (last) {
    if (onlyFailures) refuseSoleFailure(failures);
    await responses.keep(c.env.responses);
    return c.body(text, 200, headers);
  }
  async function* all() {
    yield text;
    for (const page of pages) yield page.text;
    await responses.keep(c.env.responses);
  }
  return c.body(streamed(c, all(), c.var.lease.holdLargest()), 200, headers);
}

async function simulate(c: AppContext) {
  const body = await readBody(c.req.raw, c.var.lease, 2 ** 16);
  const given = body.length > 0 ? validated(z.looseObject({}), parseJson(body)) : {};
  const request = parseOptions(xraySimulationSchema, { ...c.req.queries(), ...given });
  return c.json(await simulationReply(c.env.models, request));
}

export const analysisRoutes = new Hono<AppEnv>()
  .post("/optical/classify", open, (c) => analyse(c, "optical"))
  .post("/xray/fit", open, (c) => analyse(c, "xray"))
  .post("/xray/spectrum", open, simulate);
