import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";

async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

test("npm start has every released model from its first answer", async () => {
  const port = await freePort();
  const child = spawn(process.execPath, ["scripts/start.ts"], { env: { ...process.env, PORT: port }, stdio: "ignore" });
  const closed = once(child, "close");
  onTestFinished(async () => {
    child.kill();
    await closed;
    rmSync(`.wrangler/${port}`, { recursive: true, force: true });
  });
  const status = async (model) => (await fetch(`http://127.0.0.1:${port}/v1/models/${model}`)).status;
  const first = await vi.waitFor(() => Promise.all(["field@940b2bdf6e80", "paper-r2500r"].map(status)), {
    timeout: 60_000,
    interval: 20,
  });
  expect(first).toEqual([200, 200]);
});
