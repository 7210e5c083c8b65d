import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { describe, test } from "node:test";
import { unzipSync } from "fflate";
import { assertPassed, CLPORT, DIST, Playground, ROOT, scratchFolder, serve, session } from "./support.js";

describe("beyond the page", () => {
  const browser = session();

  test("clport serve opens its jobs, and runs OpenCL only on a click", async (context) => {
    const env = { ...process.env, CLPORT_DIST: DIST };
    const server = spawn(CLPORT, ["serve", "--no-open", "kernels/reduce.toml"], { cwd: ROOT, env, stdio: ["ignore", "pipe", "inherit"] });
    context.after(() => server.kill());
    const [url] = await once(createInterface(server.stdout), "line", { signal: AbortSignal.timeout(60_000) });
    const tab = new Playground(await browser.browser.newPage(), url);
    assertPassed(await tab.load());
    await tab.shows(".lesson", "Reduction");
    assertPassed(await tab.run(() => tab.click("Run on OpenCL")), "wgpu,opencl,sim");
    assert.deepEqual((await tab.rows())[0], ["0", "2080", "2080", "2080", "2080"]);
    assertPassed(await tab.run(() => tab.page.click("#run")));
    await tab.click("Share");
    assert.doesNotMatch(await tab.page.getByLabel("Link", { exact: true }).inputValue(), /token/);
    assert.deepEqual(tab.faults, []);
  });

  test("an export runs with nothing of ours", async (context) => {
    const { tab } = browser;
    await tab.open("example=reduce");
    const folder = scratchFolder();
    const files = Object.entries(unzipSync((await tab.download(() => tab.click("Export"))).bytes));
    for (const [name, bytes] of files) {
      fs.mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
      fs.writeFileSync(path.join(folder, name), bytes);
    }
    assert.ok(files.some(([name]) => name.endsWith(".wgsl")));
    const site = await serve(folder);
    context.after(site.close);
    await tab.page.goto(site.url);
    assert.equal(await tab.page.locator("#verdict[data-ok]").getAttribute("data-ok"), "true");
    assert.deepEqual(tab.faults.splice(0).filter((fault) => !fault.includes(site.url)), []);
  });
});
