/** Shaders that leave clport, in a browser with the limits that every one has. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { describe, test } from "node:test";
import { clport, exportSession, ROOT } from "./support.js";

/** @param {string} folder */
const jobsIn = (folder) => fs.readdirSync(path.join(ROOT, "tests/cases", folder)).map((name) => path.join(ROOT, "tests/cases", folder, name));

describe("shipped shaders", () => {
  const { folder, shared, open } = exportSession();
  fs.writeFileSync(path.join(folder, "index.html"), "<!doctype html>");

  /** What clport says of a source with no launch, and what the browser says of its shader. @param {string} code */
  async function translate(code) {
    const file = path.join(folder, "kernel.cl");
    fs.writeFileSync(file, code);
    const { shaders, diagnostics } = JSON.parse(clport("translate", file, "--json"));
    await shared.page.goto(shared.site.url);
    const refusal = await shared.page.evaluate(async ({ wgsl, overrides }) => {
      const device = await (await navigator.gpu.requestAdapter())?.requestDevice();
      if (!device) throw new Error("there is no adapter");
      const module = device.createShaderModule({ code: wgsl });
      const [error] = (await module.getCompilationInfo()).messages.filter((it) => it.type === "error");
      const constants = Object.fromEntries(overrides.map((/** @type {{name: string}} */ it) => [it.name, 4]));
      const made = device.createComputePipelineAsync({ layout: "auto", compute: { module, constants } });
      return error?.message ?? made.then(() => "", String);
    }, shaders[0]);
    return { refusal, warnings: diagnostics.map((/** @type {{message: string}} */ it) => it.message).join("\n") };
  }

  /** @param {string} job */
  const codeOf = (job) => fs.readFileSync(job, "utf8").split("'''")[1];

  for (const job of [...jobsIn("limits"), ...jobsIn("meaning")]) {
    if (fs.readFileSync(job, "utf8").startsWith("# finding")) continue;
    const name = path.parse(job).name;
    test(`${name} gives what is expected when exported`, async () => {
      assert.ok((await open(job)).ok, await shared.page.innerText("body"));
    });
  }

  for (const job of jobsIn("limits").filter((name) => !name.includes("private"))) {
    test(`${path.parse(job).name} makes a pipeline for any launch`, async () => {
      assert.deepEqual(await translate(codeOf(job)), { refusal: "", warnings: "" });
    });
  }

  test("where a shader needs more than a browser promises, clport says so", async () => {
    const nine = [..."abcdefghi"];
    const buffers = await translate(`kernel void k(${nine.map((it) => `global int *${it}`)}) { *a = ${nine.map((it) => `*${it}`).join("+")}; }`);
    assert.match(buffers.refusal, /storage buffers/);
    assert.match(buffers.warnings, /needs 9 storage buffers, and WebGPU promises 8/);
    const group = await translate("kernel __attribute__((reqd_work_group_size(257, 1, 1))) void k(global int *x) { *x = 1; }");
    assert.match(group.refusal, /257/);
    assert.match(group.warnings, /257 by 1 by 1 is too large/);
    const loops = await translate(`kernel void k(global int *x) { ${"while (x[1]) ".repeat(70)} x[0] = 1; }`);
    assert.match(loops.refusal, /nesting|recursive/);
    assert.match(loops.warnings, /nested too deep/);
    const tables = await translate(codeOf(path.join(ROOT, "tests/cases/meaning/three-private-tables.toml")));
    assert.match(tables.warnings, /private variables take 120\d\d bytes, and WGSL promises 8192/);
  });
});
