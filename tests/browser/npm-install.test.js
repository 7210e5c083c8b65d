/** The examples of docs/npm.md, in a project that has installed the package. */

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { build, createServer } from "vite";
import { newProject, pageOf } from "./npm/project.js";
import { clport, launch, ROOT, serve } from "./support.js";

const examples = [...fs.readFileSync(path.join(ROOT, "docs/npm.md"), "utf8").matchAll(/```js\n(.*?)```/gs)].map((match) => match[1]);
/** What the comments say that it prints. @param {string} code */
const printed = (code) => [...code.matchAll(/console\.log.* \/\/ (.*)/g)].map((match) => match[1]);

describe("the npm package, installed", () => {
  const root = newProject({
    "index.html": pageOf("main.ts"),
    "main.ts": examples.join("\n"),
    "translate.js": examples[0],
    "translate-only.ts": examples[0],
    "wrong.ts": `import { translate } from "clport";\nawait translate("", { addressBits: 16 });`,
  });
  /** @type {import("playwright-core").Browser} */ let browser;
  before(async () => void (browser = await launch(true)));
  after(() => browser?.close());

  /** @param {string} url */
  async function assertExamplesRun(url) {
    const [page, expected] = [await browser.newPage(), printed(examples.join("\n"))];
    /** @type {string[]} */
    const lines = [];
    await new Promise((resolve, reject) => {
      page.on("pageerror", reject);
      page.on("console", (line) => line.type() === "log" && lines.push(line.text()) === expected.length && resolve(null));
      page.goto(url, { timeout: 0 }).catch(reject);
    });
    await page.close();
    assert.deepEqual(lines, expected);
  }

  /** @param {string} code The body of an async function that has the package as `clport`. @param {string[]} flags */
  function inNode(code, ...flags) {
    const script = `import * as clport from "clport"; console.log(JSON.stringify(await (async () => { ${code} })()));`;
    return JSON.parse(execFileSync(process.execPath, ["--input-type=module", ...flags], { cwd: root, input: script, encoding: "utf8" }));
  }

  /** @param {string[]} args */
  function tsc(...args) {
    const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
    return spawnSync(process.execPath, [path.join(ROOT, "node_modules/typescript/bin/tsc"), ...flags, ...args], { cwd: root, encoding: "utf8" });
  }

  test("under Vite's dev server", { timeout: 300_000 }, async (t) => {
    const server = await (await createServer({ root, logLevel: "warn", server: { host: "127.0.0.1", port: 0 } })).listen();
    t.after(() => server.close());
    await assertExamplesRun(server.resolvedUrls?.local[0] ?? "");
  });

  test("in Vite's production build, from a sub-path", { timeout: 300_000 }, async (t) => {
    await build({ root, base: "./", logLevel: "error" });
    const site = await serve(path.join(root, "dist"));
    t.after(site.close);
    await assertExamplesRun(site.url);
  });

  test("in Node", () => {
    const output = execFileSync(process.execPath, ["translate.js"], { cwd: root, encoding: "utf8" });
    assert.deepEqual(output.trim().split("\n"), printed(examples[0]));
  });

  test("its types hold, with WebGPU's and without", () => {
    const withWebGpu = tsc("--typeRoots", path.join(ROOT, "node_modules"), "--types", "@webgpu/types", "main.ts");
    assert.equal(withWebGpu.status, 0, withWebGpu.stdout);
    assert.match(tsc("translate-only.ts", "wrong.ts").stdout, /^wrong\.ts\(2,\d+\): error TS2322: Type '16'[^\n]*\n$/);
  });

  test("it translates as the command does", () => {
    const name = "kernels/tiled-filter.cl";
    const source = JSON.stringify(fs.readFileSync(path.join(ROOT, name), "utf8"));
    const translation = inNode(`return clport.translate(${source}, { name: "${name}", optimize: true, addressBits: 64 });`);
    assert.deepEqual({ file: name, ...translation }, JSON.parse(clport("translate", name, "--json", "-O", "--address-bits", "64")));
  });

  test("includes, build options and the choice of kernel", () => {
    const { shaders } = inNode(`return clport.translate(
      '#include "b.h"\\nkernel void a() {}\\nkernel void b(global int *x) { *x = N + M; }',
      { kernel: "b", build: "-DN=40 -I inc", files: { "./inc/b.h": "#define M 2" } });`);
    assert.equal(shaders.length, 1);
    assert.match(shaders[0].wgsl, /= 42;/);
  });

  test("mistakes in a source are data, and wrong calls are thrown", () => {
    const [{ ok, diagnostics }, ...thrown] = inNode(`
      const source = "kernel void f(global int *x) {\\n  *x = y; }";
      const calls = [clport.translate(source), clport.compile(source), clport.translate("", { kernal: "f" }),
        clport.translate(new Uint8Array(1)), clport.compile("", { addressBits: 16 })];
      return Promise.all(calls.map((call) => call.catch((error) => error instanceof clport.ClportError && error.message)));`);
    const { code, file, line, column } = diagnostics[0];
    assert.deepEqual([ok, code, file, line, column], [false, "undeclared", "kernel.cl", 2, 8]);
    const wanted = [/^kernel\.cl:2:8: error\[undeclared\]/, /unknown field `kernal`/, /must be a string, and is a Uint8Array/, /32 or 64 bits/];
    wanted.forEach((pattern, at) => assert.match(thrown[at], pattern));
  });

  const NESTED = `const nested = (depth) => "kernel void f(global int *x) { *x = " + "max(*x, ".repeat(depth) + "1" + ")".repeat(depth) + "; }";`;

  test("the stack holds the deepest source that is allowed", () => {
    const [deepest, deeper] = inNode(`${NESTED} return Promise.all([250, 100000].map((depth) => clport.translate(nested(depth))));`);
    assert.deepEqual([deepest.ok, deeper.diagnostics[0].code], [true, "limit"]);
  });

  test("a crash of the compiler is an error, and harms no other call", () => {
    const code = `${NESTED}
      const [earlier, message] = [await clport.compile(nested(1)), (error) => error.message];
      const crash = await clport.translate(nested(250)).catch(message);
      const launch = await earlier.run({ queue: {}, limits: {} }, { kernel: "g" }).catch(message);
      return [crash, launch, (await clport.translate(nested(1))).ok];`;
    const [crash, launch, ok] = inNode(code, "--stack-size=100");
    assert.match(crash, /\[engine\]: the compiler stopped/);
    assert.match(launch, /no kernel `g`.*`f`/s);
    assert.ok(ok);
  });
});
