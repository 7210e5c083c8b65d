import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { assertFailed, assertPassed, session } from "./support.js";

const ENDLESS = `code = "__kernel void spin(__global volatile int *flag) { while (flag[0] == 0) flag[1]++; }"
buffers.flag = { type = "int", values = [0, 0] }
launch = [{ global = [1], args = ["flag"] }]`;

describe("without WebGPU", () => {
  const browser = session({ webgpu: false, first: "example=reduce" });

  test("the page says so, and runs on sim", async () => {
    const { tab } = browser;
    assertPassed(await tab.verdict(), "sim");
    await tab.shows("#no-webgpu", "no WebGPU");
    await tab.shows("#wgsl", "workgroupBarrier");
    await tab.shows("#local h3", "int partial[64]");
    assertFailed(await tab.open("example=reduce-mistake"), /data-race/);
    assertPassed(await tab.paste("__kernel void one(__global int *out) { out[get_global_id(0)] = 1; }"), "sim");
  });

  test("an endless kernel leaves the editor working, and stops at a click", async () => {
    const { tab } = browser;
    const ended = tab.openJob(ENDLESS);
    await tab.shows("#verdict", "Running on sim");
    await tab.append(" oops");
    await tab.shows("#problems", "error");
    await tab.click("Stop");
    assertFailed(await ended, /the run was stopped/);
    assertPassed(await tab.open("example=saxpy"), "sim");
  });
});

describe("with WebGPU", () => {
  const browser = session();

  test("an endless kernel is held on sim, where it can be stopped, and the next job runs", async () => {
    const { tab } = browser;
    const ended = tab.openJob(ENDLESS.replace("global = [1]", "global = [4096]"));
    await tab.shows("#verdict", "Running on sim");
    await tab.click("Stop");
    assertFailed(await ended, /the run was stopped/);
    assertPassed(await tab.open("example=saxpy"));
  });

  test("a buffer past the limit is refused by name", async () => {
    assertFailed(await browser.tab.openJob(ENDLESS.replace("values = [0, 0]", "len = 1_000_000_000")), /limit.*flag/);
  });

  test("a deeply nested source does not overflow the stack", async () => {
    const nested = `${"(".repeat(20_000)}1${")".repeat(20_000)}`;
    assertFailed(await browser.tab.paste(`__kernel void deep(__global int *out) { *out = ${nested}; }`), /error: limit/);
  });

  test("a source nested to just inside the limit runs", async () => {
    const body = `${"{".repeat(120)} *out = ${"(".repeat(120)}1${")".repeat(120)}; ${"}".repeat(120)}`;
    assertPassed(await browser.tab.paste(`__kernel void inside(__global int *out) { ${body} }`));
  });

  test("a deeply nested job does not overflow the stack", async () => {
    const nested = `a = ${`{ ${"a.".repeat(70)}a = `.repeat(70)}1${"}".repeat(70)}`;
    assertFailed(await browser.tab.run(() => browser.tab.drop("deep.toml", nested)), /limit.*nesting/s);
  });

  test("a job with too many launches is refused by name", async () => {
    const job = `code = ""\n${"[[launch]]\nglobal = 1\n".repeat(65_537)}`;
    assertFailed(await browser.tab.run(() => browser.tab.drop("many.toml", job)), /limit.*launches/s);
  });

  test("a file may be UTF-16, and Latin-1 in its comments", async () => {
    const { tab } = browser;
    const source = "// Größe\r\n__kernel void wide(__global int *out) { out[get_global_id(0)] = 1; }";
    const utf16 = () => Buffer.from(`\ufeff${source}`, "utf16le");
    for (const [bytes, shown] of /** @type {const} */ ([[utf16(), "Größe"], [Buffer.from(source, "latin1"), "Gr\ufffd\ufffde"], [utf16().swap16(), "Größe"]])) {
      assertPassed(await tab.run(() => tab.drop("wide.cl", bytes)));
      await tab.shows("#source .cm-content", shown);
    }
  });

  test("a lost device is opened again", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    // The device of the next submission is destroyed under the engine's feet.
    for (const worker of tab.page.workers()) {
      await worker.evaluate(() => {
        const { createCommandEncoder } = GPUDevice.prototype;
        GPUDevice.prototype.createCommandEncoder = function () {
          GPUDevice.prototype.createCommandEncoder = createCommandEncoder;
          this.destroy();
          return this.createCommandEncoder();
        };
      });
    }
    assertFailed(await tab.run(() => tab.page.click("#run")), /error: engine/);
    assertPassed(await tab.run(() => tab.page.click("#run")));
  });

  test("a launch that the system cuts short is an error", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    // The third dispatch is the marker after the kernel's own.
    for (const worker of tab.page.workers()) {
      await worker.evaluate(() => {
        const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
        let count = 0;
        GPUComputePassEncoder.prototype.dispatchWorkgroups = function (/** @type {[number]} */ ...groups) {
          if (++count !== 3) return dispatchWorkgroups.apply(this, groups);
        };
      });
    }
    assertFailed(await tab.run(() => tab.page.click("#run")), /the system stopped the launch/);
    assertPassed(await tab.run(() => tab.page.click("#run")));
  });

  test("an adapter is asked only for the limits that it lists", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    const isGranted = await tab.page.workers()[0].evaluate(async () => {
      const adapter = /** @type {GPUAdapter} */ (await navigator.gpu.requestAdapter());
      const device = await adapter.requestDevice({ requiredLimits: { maxOfTheFuture: 1, maxBufferSize: adapter.limits.maxBufferSize } });
      return device.limits.maxBufferSize === adapter.limits.maxBufferSize;
    });
    assert.ok(isGranted);
  });

  test("a translation that never ends gives way to the next text", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    for (const worker of tab.page.workers()) await worker.evaluate(() => void (globalThis.postMessage = () => {}));
    await tab.append("// first");
    await tab.append("\nint second = ;");
    await tab.shows("#problems", "error: syntax");
    await tab.load("example=saxpy");
  });

  test("a worker that crashes is replaced, and the text is kept", async () => {
    const { tab } = browser;
    await tab.open("example=saxpy");
    await tab.append("// kept");
    for (const worker of tab.page.workers()) await worker.evaluate(() => postMessage("out of memory"));
    await tab.shows("#problems", "the worker crashed: out of memory");
    assertPassed(await tab.run(() => tab.page.click("#run")));
    assert.match(await tab.text("#source .cm-content"), /\/\/ kept/);
  });
});
