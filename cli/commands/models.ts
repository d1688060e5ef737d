import type { Command } from "commander";
import * as z from "zod";
import { directoryModels } from "../../api/directory.ts";
import type { Card } from "../../core/network/manifest.ts";
import { SOFTWARE } from "../../core/reply.ts";
import { createAligner } from "../../core/tables/aligned.ts";
import { printable } from "../../core/tables/escape.ts";
import { addFlags, readFlags } from "../flags.ts";
import { machineSchema } from "../run/machine.ts";
import { print } from "../terminal.ts";

const schema = machineSchema.pick({ modelsDir: true }).extend({
  format: z.enum(["table", "json"]).default("table").describe("json is the HTTP reply"),
});

function scoreOf({ scores }: Card): string {
  if (!scores) return "not scored";
  const { name, error, standardError } = scores.quantised.headline;
  return `${name} ${error.toPrecision(3)} ± ${standardError.toPrecision(1)} (${scores.size} simulations)`;
}

function listing(cards: Card[]): string {
  const rows = [
    ["name", "version", "task", "size", "score (lower is better)"],
    ...cards.map((card) => [
      card.name,
      card.version,
      card.task,
      `${Math.round(card.weights.bytes / 1000)} kB`,
      scoreOf(card),
    ]),
  ];
  const aligner = createAligner();
  return (rows.map((row) => aligner.add(row.map(printable))).join("") + aligner.flush()).trimEnd();
}

export function addModels(program: Command): void {
  const command = program
    .command("models")
    .description("List the models, or show one's card")
    .argument("[name]", "A model, whose card is printed as JSON");
  addFlags(command, schema).action(async (name?: string) => {
    const { format, modelsDir } = readFlags(command, schema);
    const store = directoryModels(modelsDir);
    if (name) return print(`${JSON.stringify(await store.card(name), null, format === "json" ? 0 : 2)}\n`);
    const models = await store.cards();
    await print(`${format === "json" ? JSON.stringify({ software: SOFTWARE, models }) : listing(models)}\n`);
  });
}
