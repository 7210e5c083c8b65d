/** A module of `clport build`, on the caller's own device with default limits. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { afterEach, before, describe, test } from "node:test";
import { clport, exportSession, ROOT } from "./support.js";

/** @typedef {Awaited<ReturnType<typeof import("./built/device.js").openDevice>>} Helpers */
/** @typedef {Record<string, import("clport").Kernel<object, unknown[]> & import("clport").Struct<object>>} Module */

const HERE = path.join(import.meta.dirname, "built");

describe("a built module", () => {
  const { folder, shared } = exportSession();
  /** Errors that the module let through to the page or the device. @type {string[]} */
  const uncaught = [];

  before(async () => {
    clport("build", path.join(HERE, "kernels.cl"), "-o", folder);
    clport("build", path.join(HERE, "kernels.cl"), "-o", path.join(folder, "flagged"), "--local", "reverse=2,255", "--same", "a,sum");
    fs.copyFileSync(path.join(HERE, "device.js"), path.join(folder, "device.js"));
    fs.writeFileSync(path.join(folder, "index.html"), '<!doctype html><link rel="icon" href="data:,">');
    await shared.page.goto(shared.site.url);
    await shared.page.evaluate(`(async () => {
      globalThis.given = [await (await import("./device.js")).openDevice(), await import("./kernels.js"), await import("./flagged/kernels.js")];
    })()`);
    shared.page.on("pageerror", (error) => uncaught.push(error.message));
    shared.page.on("console", (line) => uncaught.push(line.text()));
  });
  afterEach(() => assert.deepEqual(uncaught.splice(0), []));

  /** @param {string} name @param {unknown} expected @param {(helpers: Helpers, module: Module, flagged: Module) => Promise<unknown>} inPage */
  function gives(name, expected, inPage) {
    test(name, async () => assert.deepEqual(await shared.page.evaluate(`(${inPage})(...given)`), expected));
  }

  gives("any size, with one pipeline for sizes that are alike", [true, 1], async ({ device, buffer, read }, { count }) => {
    const { createComputePipeline } = device;
    let [isRight, made] = [true, 0];
    for (const [width, height] of [[1, 1], [1009, 1], [3, 257], [64, 64], [37, 41], [100, 9]]) {
      if (width === 64) device.createComputePipeline = (it) => (made++, createComputePipeline.call(device, it));
      const seen = buffer(4 * width * height + 4);
      await count.run(device, { global: [width, height], args: { seen, first: 0, width } });
      isRight &&= (await read(seen)).every((value, at) => value === (at < width * height ? 2001 + 10 * height : 0));
    }
    device.createComputePipeline = createComputePipeline;
    return [isRight, made];
  });

  gives("an offset, up to the last id", [1011, 1011, 1011, 1011], async ({ device, buffer, read }, { count }) => {
    const [low, high] = [buffer(8), buffer(8)];
    await count.run(device, { global: 2, offset: 7, args: [low, 7, 0] });
    await count.run(device, { global: 2, offset: 2 ** 32 - 2, args: [high, 2 ** 32 - 2, 0] });
    return [...(await read(low)), ...(await read(high))];
  });

  gives("more groups than one dispatch takes", true, async ({ device, buffer, read }, { groups }) => {
    const out = buffer(8 * 70_001);
    await groups.run(device, { global: 2 * 70_001, local: 2, offset: 5, args: [out] });
    return (await read(out)).every((value, at) => value === (at >> 1) + 70_001);
  });

  gives("a launch of millions, with the shader for a hardware GPU", [true, true], async ({ device, buffer, read }, { bytes }) => {
    const [x, codes] = [buffer(1 << 21), /** @type {string[]} */ ([])];
    const { createShaderModule } = device;
    device.createShaderModule = (it) => (codes.push(it.code), createShaderModule.call(device, it));
    Object.defineProperty(device, "adapterInfo", { value: { architecture: "other" }, configurable: true });
    await bytes.run(device, { global: x.size, args: [x] });
    Reflect.deleteProperty(device, "adapterInfo");
    device.createShaderModule = createShaderModule;
    return [codes[0].includes("@workgroup_size(64)"), (await read(x, Uint8Array)).every((value, at) => value === at % 251)];
  });

  gives("a large image in a buffer, with the shader for its format", [1, true], async ({ device, buffer, read }, { shift }) => {
    const [width, height, made] = [256, 256, /** @type {GPUComputePipelineDescriptor[]} */ ([])];
    const bytes = Uint8Array.from({ length: width * height }, (_, at) => at % 251);
    const [from, to] = [buffer(bytes), buffer(4 * bytes.length)];
    const { createComputePipeline } = device;
    device.createComputePipeline = (it) => (made.push(it), createComputePipeline.call(device, it));
    Object.defineProperty(device, "adapterInfo", { value: { architecture: "other" }, configurable: true });
    const images = [{ pixels: from, width, height, order: "R", channel: "UNORM_INT8" }, { pixels: to, width, height, order: "RG", channel: "UNORM_INT16" }];
    await shift.run(device, { global: [width, height], args: [...images, { addressing: "CLAMP" }] });
    Reflect.deleteProperty(device, "adapterInfo");
    device.createComputePipeline = createComputePipeline;
    const withFormats = made.filter(({ compute }) => Object.keys(compute.constants ?? {}).some((name) => name.includes("channel_type")));
    return [withFormats.length, (await read(to)).every((pixel, at) => pixel === (at % width ? 257 * bytes[at - 1] : 0))];
  });

  gives("local arrays of any length, and groups larger than the device's", [true, true, true, true, true], async ({ device, buffer, read }, { reverse }, flagged) => {
    /** @type {[Module[string], number[], number][]} */
    const launches = [[reverse, [3, 1], 3], [reverse, [16, 16], 16000], [reverse, [512, 1], 512], [reverse, [32, 32], 1024], [flagged.reverse, [2, 255], 510]];
    return Promise.all(
      launches.map(async ([kernel, [x, y], local]) => {
        const values = buffer(Int32Array.from({ length: 2 * x * y }, (_, at) => at % 127));
        await kernel.run(device, { global: [2 * x, y], local: [x, y], args: [values, { local }] });
        return (await read(values)).every((value, at) => value === (at - 2 * (at % (x * y)) + x * y - 1) % 127);
      }),
    );
  });

  gives("one buffer twice and thrice", [[12, 24], [22, 44], [4, 8], [3, 6]], async ({ device, buffer, read }, { add }) => {
    const [x, y, z, w, tens] = [...[0, 1, 2, 3].map(() => buffer(Int32Array.of(1, 2))), buffer(Int32Array.of(10, 20), GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST | GPUBufferUsage.STORAGE)];
    await add.run(device, { global: 2, args: [tens, tens, x] });
    await add.run(device, { global: 2, args: [buffer(Int32Array.of(1, 2)), tens, x] });
    await add.run(device, { global: 2, args: [y, tens, y] });
    await add.run(device, { global: 2, args: [z, z, z] });
    await add.run(device, { global: 2, args: [w, w, tens] });
    return Promise.all([x, y, z, tens].map((it) => read(it)));
  });

  gives("with `--same`, the other buffers are not copied", [22, 44], async ({ device, buffer, read }, _, { add }) => {
    const [x, tens] = [buffer(Int32Array.of(1, 2)), buffer(Int32Array.of(10, 20), GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_DST)];
    await add.run(device, { global: 2, args: [x, tens, x] });
    return read(x);
  });

  gives("ranges: aligned, unaligned, of one buffer, and overlapping", [[0, 2, 5, 0], [0, 1, 2, 3, 4, 7, 6, 7], [0, 1, 2, 0, 0, 5, 6, 7]], async ({ device, buffer, read }, { add }) => {
    const counting = (/** @type {number} */ length) => buffer(Int32Array.from({ length }, (_, at) => at));
    const [long, out, one, other] = [counting(128), buffer(16), counting(8), counting(8)];
    const zeros = { buffer: buffer(512), offset: 256 };
    await add.run(device, { global: 1, args: [{ buffer: long, offset: 4 }, zeros, { buffer: out, offset: 4, size: 4 }] });
    await add.run(device, { global: 1, args: [zeros, { buffer: long, offset: 20 }, { buffer: out, offset: 8 }] });
    await add.run(device, { global: 2, args: [{ buffer: one, offset: 4, size: 8 }, { buffer: one, offset: 8, size: 8 }, { buffer: one, offset: 16, size: 8 }] });
    await add.run(device, { global: 2, args: [zeros, zeros, { buffer: other, offset: 12, size: 8 }] });
    return Promise.all([out, one, other].map((it) => read(it)));
  });

  gives("null, and pointers that are compared", [[101, 102], [6, 8], 0, 1, 11, 10], async ({ device, buffer, read }, { masked, same }) => {
    const [x, y, one] = [buffer(Int32Array.of(1, 2)), buffer(Int32Array.of(1, 2)), buffer(Int32Array.of(1))];
    await masked.run(device, { global: 2, args: { x, mask: null } });
    await masked.run(device, { global: 2, args: { x: y, mask: buffer(Int32Array.of(5, 6)) } });
    const answers = [[null, one], [null, null], [one, one], [one, null]].map(async (pair) => {
      const answer = buffer(4);
      await same.run(device, { global: 1, args: [...pair, answer] });
      return (await read(answer))[0];
    });
    return Promise.all([read(x), read(y), ...answers]);
  });

  gives("a buffer that ends inside a vector", [2, 4, 6, 8, 5, 7], async ({ device, buffer, read }, { lanes }) => {
    const x = buffer(Int32Array.of(1, 2, 3, 4, 5, 6));
    await lanes.run(device, { global: 1, args: [x] });
    return read(x);
  });

  gives("more buffers than the device binds", [1, 1, 3, 4, 5, 6, 7, 8, 9, 10, 10, 21], async ({ device, buffer, read }, { twelve }) => {
    const args = Array.from({ length: 12 }, (_, at) => buffer(Int32Array.of(at)));
    await twelve.run(device, { global: 1, args });
    return (await Promise.all(args.map((it) => read(it)))).flat();
  });

  gives("each encoding keeps the arguments that it had", [[1233], [44]], async ({ device, buffer, submit, read }, { digit }) => {
    const [number, other] = [buffer(4), buffer(4)];
    const bound = await digit.bind(device, { global: 1, args: { number, next: 1 } });
    submit((encoder) => {
      bound.encode(encoder);
      bound.set({ next: 2 });
      bound.encode(encoder);
      for (let next = 500; next >= 3; next--) bound.set({ next });
      bound.encode(encoder, 2);
      bound.set({ number: other, next: 4 });
      bound.encode(encoder, 2);
    });
    await bound.output();
    return [await read(number), await read(other)];
  });

  gives("structs, packed and unpacked", [48, "1.5,2,3 3 3458764513820540935 1,-9"], async ({ device, buffer, read }, { move, Body }) => {
    const bodies = buffer(Body.pack([{ at: [1, 2, 3], kind: 3, id: 7n, marks: [1, 2] }]));
    await move.run(device, { global: 1, args: { bodies, by: { at: [0.5, 0, 0], kind: 0, id: 1n << 60n, marks: [-9, 0] } } });
    return [Body.size, Object.values(Body.unpack(Uint8Array.from(await read(bodies, Uint8Array)))[0]).join(" ")];
  });

  gives("textures, with no usage for a copy", [[0, 0, 0, 0, 255, 0, 51, 255], [0, 0, 0, 1, 0.25, 0, 0, 1]], async ({ device, texture, readTexture }, { shift }) => {
    const { TEXTURE_BINDING, STORAGE_BINDING, COPY_SRC } = GPUTextureUsage;
    const [bytes, floats] = [texture("rgba8unorm", [2, 1], STORAGE_BINDING | COPY_SRC), texture("rgba32float", [2, 1], STORAGE_BINDING | COPY_SRC)];
    const sampler = { addressing: "CLAMP" };
    await shift.run(device, { global: [2, 1], args: [texture("bgra8unorm", [2, 1], TEXTURE_BINDING, Uint8Array.of(51, 0, 255, 255, 1, 2, 3, 4)), bytes, sampler] });
    await shift.run(device, { global: [2, 1], args: [texture("r32float", [2, 1], TEXTURE_BINDING, Float32Array.of(0.25, 1)), floats, sampler] });
    return [await readTexture(bytes, 8, Uint8Array), await readTexture(floats, 8, Float32Array)];
  });

  gives("a format that cannot be stored to is copied, and so are pixels in a buffer", [[2, 0, 1, 5, 3, 4], [2, 0, 1, 5, 3, 4, 0, 0]], async ({ device, buffer, read, texture, readTexture }, { shift }) => {
    const { COPY_SRC, COPY_DST } = GPUTextureUsage;
    const [from, to] = [texture("r8unorm", [3, 2], COPY_SRC, Uint8Array.of(0, 1, 2, 3, 4, 5)), texture("r8unorm", [3, 2], COPY_SRC | COPY_DST)];
    const [pixels, sampler] = [buffer(8), { addressing: "REPEAT" }];
    await shift.run(device, { global: [3, 2], args: { from, to, sampler } });
    await shift.run(device, { global: [3, 2], args: { from, to: { pixels, width: 3, height: 2, order: "R", channel: "UNORM_INT8" }, sampler } });
    return [await readTexture(to, 3, Uint8Array), await read(pixels, Uint8Array)];
  });

  gives("a texture beside one buffer given thrice", [3, 6], async ({ device, buffer, read, texture }, { mix3 }) => {
    const [from, x] = [texture("rgba32float", [2, 1], GPUTextureUsage.TEXTURE_BINDING, Float32Array.of(0.5, 0, 0, 0, 1, 0, 0, 0)), buffer(Float32Array.of(1, 2))];
    await mix3.run(device, { global: 2, args: { from, a: x, b: x, out: x } });
    return read(x, Float32Array);
  });

  gives("integer textures of three dimensions, which saturate", [0, 1, 2, 100, 100, 1, 2, 100, 200, 1, 2, 100, 255, 1, 2, 100], async ({ device, texture, readTexture }, { widen }) => {
    const from = texture("r16uint", [1, 2, 2], GPUTextureUsage.TEXTURE_BINDING, Uint16Array.of(0, 1, 2, 3), "3d");
    const to = texture("rgba8uint", [1, 2, 2], GPUTextureUsage.STORAGE_BINDING | GPUTextureUsage.COPY_SRC);
    await widen.run(device, { global: [1, 2, 2], args: { from, to } });
    return readTexture(to, 4, Uint8Array);
  });

  gives("a kernel whose name JavaScript reserves", [7], async ({ device, buffer, read }, module) => {
    const x = buffer(4);
    await module.delete.run(device, { global: 1, args: [x] });
    return read(x);
  });

  const UNFIT = `texture("rgba8uint", [1, 1], GPUTextureUsage.TEXTURE_BINDING)`;
  /** @type {[string, RegExp][]} */
  const MISTAKES = [
    [`digit.run(device, { global: 1, args: { number: x, nxt: 1 } })`, /\[argument\]: `args` of `digit` has no key `nxt`\n.*number, next/],
    [`digit.run(device, { global: 1, args: { number: x } })`, /`next` is given no argument/],
    [`digit.run(device, { global: 1, args: [x, "1"] })`, /`next` takes a value, but is given a string/],
    [`digit.run(device, { global: 1, args: [x, 2 ** 32] })`, /4294967296 does not fit `int`/],
    [`digit.run(device, { kernel: "digit", global: 1, args: [x, 1] })`, /a launch has no key `kernel`/],
    [`digit.run(device, { global: [4, 4], local: 2, args: [x, 1] })`, /\[work-size\]/],
    [`digit.run(device, { global: 4, local: 3, args: [x, 1] })`, /the global size 4 is not a multiple of the local size 3/],
    [`digit.run(device, { global: 2, offset: 2 ** 32 - 1, args: [x, 1] })`, /\[limit\]/],
    [`digit.run(device, { global: 1, args: [{ buffer: x, offset: 4, size: 16 }, 1] })`, /the range for `number`/],
    [`digit.bind(device, { global: 1, args: [x, 1] }).then((it) => it.set({ nxt: 2 }))`, /no key `nxt`/],
    [`move.run(device, { global: 1, args: [x, { at: [1, 2], kind: 0, id: 0, marks: 0 }] })`, /for `by.at`, `float3` takes 3 values, not 2/],
    [`move.run(device, { global: 1, args: [x, { at: 1, kind: 0, marks: 0 }] })`, /`by.id` takes a value, but is given undefined/],
    [`reverse.run(device, { global: [2, 255], local: [2, 255], args: [x, { local: 510 }] })`, /\[device-limit\].*\n.*`--local 2,255,1`/],
    [`reverse.run(device, { global: 4, args: [x, { local: 20000 }] })`, /needs 20000 bytes of local memory/],
    [`add.run(device, { global: 1, args: [x, buffer(4, GPUBufferUsage.STORAGE), x] })`, /the buffer for `b` needs the usage COPY_SRC/],
    [`add.run(device, { global: 1, args: [x, buffer(128 << 20), x] })`, /\[device-limit\].*\n.*`--same`/],
    [`mix3.run(device, { global: 1, args: [${UNFIT}, x, x, buffer(4)] })`, /`from` has the format rgba8uint/],
    [`shift.run(device, { global: 1, args: [${UNFIT}, ${UNFIT}, device.createSampler()] })`, /a sampler has no key/],
  ];
  for (const [call, error] of MISTAKES) {
    test(`refuses ${call}`, () => {
      const attempt = `async ({ device, buffer, texture }, { add, digit, mix3, move, reverse, shift }) => { const x = buffer(16); await ${call}; }`;
      return assert.rejects(shared.page.evaluate(`(${attempt})(...given)`), error);
    });
  }

  test("its `printf` writes what the interpreter's does", async () => {
    const job = path.join(ROOT, "tests/browser/built/digits.toml");
    const expected = JSON.parse(clport("run", job, "--on", "sim", "--json"));
    clport("export", job, "-o", path.join(folder, "digits"));
    const found = await shared.page.evaluate(async (url) => (await (await import(url)).run()).printf, "./digits/job.js");
    assert.ok(found.length > 100_000);
    assert.deepEqual(found.split("\n"), expected.runs[0].printf.split("\n"));
  });
});
