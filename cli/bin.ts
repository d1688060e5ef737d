#!/usr/bin/env node
import { launch } from "./launch.ts";

if (Number.parseInt(process.versions.node, 10) < 22) {
  console.error(
    `discwind needs Node 22.12 or later, not ${process.version}. In a checkout, npx discwind brings its own.`,
  );
  process.exit(2);
}
const [, , use = ""] = process.argv;
const engine = use === "classify" || use === "fit" ? await import("./engine.ts") : undefined;
engine?.tuneCompiler();
await launch(use, ({ main }, keepCode) => {
  engine?.tuneLongRun(keepCode);
  return main(process.argv);
});
