/** The npm package's launches on the caller's own device: the right result, or an error that says why not. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, afterEach, before, describe, test } from "node:test";
import { build } from "vite";
import { newProject, pageOf } from "./npm/project.js";
import { launch, serve } from "./support.js";

/** @typedef {Awaited<ReturnType<typeof import("./npm/harness.js").open>>} Harness */

describe("the npm package's launches", () => {
  /** @type {Awaited<ReturnType<typeof serve>>} */ let site;
  /** @type {import("playwright-core").Browser} */ let browser;
  /** @type {import("playwright-core").Page} */ let page;
  /** Errors that the package let through to the page or the device. @type {string[]} */
  const uncaught = [];

  before(async () => {
    const scripts = ["npm/harness.js", "built/device.js"].map((name) => [name, fs.readFileSync(path.join(import.meta.dirname, name), "utf8")]);
    const root = newProject({ "index.html": pageOf("npm/harness.js"), ...Object.fromEntries(scripts) });
    await build({ root, base: "./", logLevel: "error" });
    [site, browser] = await Promise.all([serve(path.join(root, "dist")), launch(true)]);
    page = await browser.newPage();
    page.setDefaultTimeout(180_000);
    await page.goto(site.url);
    await page.waitForFunction("globalThis.harness");
    page.on("pageerror", (error) => uncaught.push(error.message));
    page.on("console", (line) => uncaught.push(line.text()));
  });
  afterEach(() => assert.deepEqual(uncaught.splice(0), []));
  after(async () => {
    await browser?.close();
    site?.close();
  });

  /** @param {string} name @param {unknown} expected @param {(harness: Harness) => Promise<unknown>} inPage */
  function gives(name, expected, inPage) {
    test(name, async () => assert.deepEqual(await page.evaluate(`(${inPage})(harness)`), expected));
  }

  gives("values of every kind", [-3, 65535, 0x12345678, -1, 6, 7, 8, 9, 1, 1, 1, 1, 10], async ({ run, buffer, read }) => {
    const source = `typedef struct { char c; double d; short s[2]; } S;
      kernel void f(global int *out, char c, ushort u, ulong l, float3 v, S s, double tenth, float zero, float nan, float big, int raw) {
        int all[] = { c, u, l >> 32, l, v.x + v.y + v.z, s.c, s.d, s.s[1], tenth == 0.1, signbit(zero), isnan(nan), big == -INFINITY, raw };
        for (int i = 0; i < 13; i++) out[i] = all[i];
      }`;
    const [out, s] = [buffer(52), { c: 7, d: 8.5, s: [0, 9] }];
    await run(source, { global: 1, args: [out, -3, 65535, 0x12345678ffffffffn, Float32Array.of(1, 2, 3), s, 0.1, -0, NaN, -Infinity, Int32Array.of(10).buffer] });
    return read(out);
  });

  gives("variables of the program, in groups with a remainder", [35, 10], async ({ compile, device, buffer, read }) => {
    const source = `int total = 10;
      kernel void add(void) { atomic_add(&total, get_local_size(0)); }
      kernel void tell(global int *out, int at) { out[at] = total; }`;
    const [program, out] = [await compile(source, { build: "-cl-std=CL3.0" }), buffer(8)];
    await program.run(device, { kernel: "add", global: 7, local: 4 });
    await program.run(device, { kernel: "tell", global: 1, args: [out, 0] });
    program.resetVariables(device);
    await program.run(device, { kernel: "tell", global: 1, args: [out, 1] });
    return read(out);
  });

  gives("one buffer twice, and a null one", [11, 22], async ({ run, buffer, read }) => {
    const source = `kernel void f(global int *a, global const int *b, global int *none) {
      int i = get_global_id(0); a[i] *= 10; a[i] = b[i] + (none ? 0 : i + 1); }`;
    const x = buffer(Int32Array.of(1, 2));
    await run(source, { global: 2, args: { a: x, b: x, none: null } });
    return read(x);
  });

  gives("local memory, an offset, and a group larger than the device's", [515, 4, 1027, 516], async ({ run, buffer, read }) => {
    const source = `kernel void f(global int *out, local int *tile) {
      int lid = get_local_id(0); tile[lid] = get_global_id(0);
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0) - 4] = tile[get_local_size(0) - 1 - lid]; }`;
    const out = buffer(4096);
    await run(source, { global: [1024], local: [512], offset: [4], args: [out, { local: 512 }] });
    return read(out).then((all) => [all[0], all[511], all[512], all[1023]]);
  });

  gives("a table that is too long to list in WGSL", [7, 0, 9], async ({ run, buffer, read }) => {
    const source = `constant int table[3001] = { 7, [3000] = 9 };
      kernel void f(global int *out) { out[get_global_id(0)] = table[1500 * get_global_id(0)]; }`;
    const out = buffer(12);
    await run(source, { global: 3, args: [out] });
    return read(out);
  });

  gives("more groups than one dispatch takes", true, async ({ run, buffer, read }) => {
    const out = buffer(4 * 70_001);
    await run("kernel void f(global int *out) { out[get_global_id(0)] += get_group_id(0) + get_num_groups(0); }", { global: 70_001, local: 1, args: [out] });
    return (await read(out)).every((value, at) => value === at + 70_001);
  });

  gives("more buffers than the device binds", [1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23], async ({ run, buffer, read }) => {
    const names = Array.from({ length: 12 }, (_, at) => `b${at}`);
    const source = `kernel void f(${names.map((name) => `global int *${name}`)}) { ${names.map((name, at) => `*${name} += ${at + 1};`).join("")} }`;
    const args = names.map((_, at) => buffer(Int32Array.of(at)));
    await run(source, { global: 1, args });
    return (await Promise.all(args.map((it) => read(it)))).flat();
  });

  gives("a buffer that ends inside a vector", [2, 4, 6, 8, 5, 6], async ({ run, buffer, read }) => {
    const x = buffer(Int32Array.of(1, 2, 3, 4, 5, 6));
    await run("kernel void f(global int4 *x) { x[0] *= 2; }", { global: 1, args: [x] });
    return read(x);
  });

  gives("images and samplers", [1, 1, 51, 0], async ({ run, buffer, read }) => {
    const source = `kernel void f(read_only image2d_t from, write_only image2d_t to, sampler_t s) {
      int x = get_global_id(0); write_imagef(to, (int2)(x, 0), read_imagef(from, s, (int2)(x - 1, 0))); }`;
    const from = { pixels: buffer(Float32Array.of(1 / 255, 0.2, 1)), width: 3, height: 1, order: "R", channel: "FLOAT" };
    const to = { ...from, pixels: buffer(4), channel: "UNORM_INT8" };
    await run(source, { global: 3, args: { from, to, s: { addressing: "CLAMP_TO_EDGE" } } });
    return read(to.pixels, Uint8Array);
  });

  gives("a texture, and ranges of one buffer", [1, 2, 11, 22], async ({ run, buffer, read, texture }) => {
    const source = `kernel void f(read_only image2d_t from, global const int *a, global int *b) {
      int x = get_global_id(0); b[x] = a[x] + read_imagei(from, (int2)(x, 0)).x; }`;
    const [from, x] = [texture("r32sint", [2, 1], GPUTextureUsage.TEXTURE_BINDING, Int32Array.of(10, 20)), buffer(Int32Array.of(1, 2, 0, 0))];
    await run(source, { global: 2, args: [from, { buffer: x, size: 8 }, { buffer: x, offset: 8 }] });
    return read(x);
  });

  gives("pointers into one buffer, compared", [3], async ({ run, buffer, read }) => {
    const [x, count] = [buffer(Int32Array.of(1, 1, 1, 1)), buffer(4)];
    await run("kernel void f(global const int *p, global const int *end, global int *n) { for (int i = 0; p + i != end && i < 4; i++) *n += p[i]; }", { global: 1, args: [x, { buffer: x, offset: 12 }, count] });
    return read(count);
  });

  gives("overlapping ranges", [1, 2, 3, 0], async ({ run, buffer, read }) => {
    const x = buffer(Int32Array.of(1, 0, 0, 0));
    await run("kernel void f(global int *a, global int *b) { b[0] = a[0] + 1; b[1] = a[1] + 1; }", { global: 1, args: [x, { buffer: x, offset: 4 }] });
    return read(x);
  });

  gives("printf, once for each run", ["0: 0.50 -5\n1: 0.50 -5\n", "", "0: 0.50 -5\n1: 0.50 -5\n"], async ({ compile, device }) => {
    const program = await compile(String.raw`kernel void f(long l) { printf("%d: %.2f %ld\n", (int)get_global_id(0), 0.5f, l); }`);
    const kernel = await program.bind(device, { global: 2, args: [-5] });
    const texts = [];
    for (const runs of [true, false, true]) {
      const encoder = device.createCommandEncoder();
      if (runs) kernel.encode(encoder);
      device.queue.submit([encoder.finish()]);
      texts.push((await kernel.output()).printf);
    }
    return texts;
  });

  gives("a launch that the system cuts short is an error", ["the system stopped the launch before its end", "ran"], async ({ run, buffer }) => {
    const { dispatchWorkgroups } = GPUComputePassEncoder.prototype;
    const attempt = () => run("kernel void f(global int *x) { *x = 1; }", { global: 1, args: [buffer(4)] }).then(() => "ran", (error) => error.diagnostics[0].message);
    let left = 2;
    GPUComputePassEncoder.prototype.dispatchWorkgroups = function (/** @type {[number]} */ ...groups) {
      if (left-- > 0) return dispatchWorkgroups.apply(this, groups);
    };
    const cutShort = await attempt();
    GPUComputePassEncoder.prototype.dispatchWorkgroups = dispatchWorkgroups;
    return [cutShort, await attempt()];
  });

  gives("printf that overflows says so", ["limit"], async ({ run }) => {
    const { diagnostics } = await run(`kernel void f() { printf("%v16d", (int16)0); }`, { global: 65536 });
    return diagnostics.map(({ code }) => code);
  });

  gives("launches keep the order of their calls, with or without await", [123], async ({ compile, device, buffer, read }) => {
    const [program, x] = [await compile("kernel void f(global int *x, int digit) { *x = *x * 10 + digit; }"), buffer(4)];
    const runs = [1, 2, 3].map((digit) => program.run(device, { global: 1, args: [x, digit] }));
    return (await Promise.all([read(x), ...runs]))[0];
  });

  gives("warnings about the source are kept", ["address-bits"], async ({ compile }) => {
    return (await compile("kernel void f(global size_t *x) { *x = 1; }", { addressBits: 32 })).diagnostics.map(({ code }) => code);
  });

  const SOURCE = `kernel void f(global int *x, uchar n, local int *tile) { tile[get_local_id(0)] = n; barrier(CLK_LOCAL_MEM_FENCE); *x = tile[0]; }
    kernel __attribute__((reqd_work_group_size(2, 1, 1))) void pairs() {}
    kernel void picture(read_only image2d_t from, global float4 *to) { *to = read_imagef(from, (int2)0); }`;
  const IMAGE = `pixels: buffer(16), order: "RGBA", channel: "FLOAT"`;
  /** Each changes one thing in a launch that is right. @type {[string, RegExp][]} */
  const MISTAKES = [
    [`kernel: "g"`, /\[job\]: the source has no kernel `g`/],
    [`kernel: undefined`, /\[job\]: the source has 3 kernels/],
    [`localSize: 2`, /\[job\]: a launch has no key `localSize`/],
    [`global: undefined`, /`global` is missing\n {2}help: add `global: \[1024\]`/],
    [`global: 1.5`, /expected a whole number/],
    [`global: 0`, /\[work-size\]/],
    [`local: 3`, /\[work-size\]: the global size 4 is not a multiple of the local size 3/],
    [`kernel: "pairs", local: 4, args: []`, /\[work-size\].*reqd_work_group_size/],
    [`args: [x, 1]`, /\[argument\]: `f` takes 3 arguments, but is given 2/],
    [`args: { x, m: 1, tile }`, /\[argument\].*no key `m`/],
    [`args: [x, undefined, tile]`, /\[argument\]: `n` takes a value, but is given undefined/],
    [`args: [x, 256, tile]`, /\[argument\]: for `n`, 256 does not fit `uchar`/],
    [`args: [x, 0.5, tile]`, /\[argument\]: for `n`, `uchar` holds whole numbers/],
    [`args: [x, x, tile]`, /\[argument\]: `n` takes a value, but is given a buffer/],
    [`args: [x, 1, 4]`, /\[argument\]: `tile` is `__local`: it takes a size, as `\{ local: ELEMENTS \}`/],
    [`args: [new Int32Array(4), 1, tile]`, /\[argument\]: `x` takes a GPUBuffer or null, but is given an Int32Array/],
    [`args: [buffer(6), 1, tile]`, /\[argument\]: the buffer for `x` has 6 bytes/],
    [`args: [buffer(4, GPUBufferUsage.UNIFORM), 1, tile]`, /\[argument\]: the buffer for `x` needs the usage STORAGE/],
    [`args: [x, 1, { local: 1 << 20 }]`, /\[(device-limit|limit)\]/],
    [`args: [buffer(device.limits.maxStorageBufferBindingSize + 4), 1, tile]`, /\[device-limit\].*maxStorageBufferBindingSize/],
    [`args: [(x.destroy(), x), 1, tile]`, /\[engine\]: the device refused the launch\n.*destroyed/],
    [`args: [(await openHarness()).buffer(4), 1, tile]`, /\[engine\]: the device refused the launch/],
    [`kernel: "picture", args: [x, buffer(16)]`, /\[argument\]: `from` takes an image/],
    [`kernel: "picture", args: [{ ${IMAGE}, width: 2, height: 2 }, buffer(16)]`, /\[argument\].* has 16 bytes, and its image takes 64/],
  ];
  for (const [change, error] of MISTAKES) {
    test(`refuses ${change}`, () => {
      const attempt = `async ({ run, buffer, device }) => {
        const [x, tile] = [buffer(4), { local: 4 }];
        await run(${JSON.stringify(SOURCE)}, { kernel: "f", global: 4, args: [x, 1, tile], ${change} });
      }`;
      return assert.rejects(page.evaluate(`(${attempt})(harness)`), error);
    });
  }

  test("a lost device is an error", () => {
    const attempt = `openHarness().then(({ run, device }) => (device.destroy(), run("kernel void f() {}", { global: 1 })))`;
    return assert.rejects(page.evaluate(attempt), /\[engine\]: the device was lost/);
  });
});
