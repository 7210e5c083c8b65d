/** `fma` in a built module rounds once, on a device that fuses and on one that does not. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, before, describe, test } from "node:test";
import { clport, launch, launchFirefox, scratchFolder, serve } from "./support.js";

/** The products are shared, constant and the same in each pass, all of which tempt a driver to take an `fma` apart. */
const SOURCE = `kernel void errors(global const float *x, global float4 *out, int passes) {
    float a = x[get_global_id(0)], square = a * a, sum = -square;
    for (int k = 0; k < passes; k++) sum = fma(a, a, sum);
    out[get_global_id(0)] = (float4)(square, fma(a, a, -square), sum, fma(a, 0x1.001p0f, -1.0f));
}`;
const X = [1 + 2 ** -12, 1 + 2 ** -20, 1 - 2 ** -15, 3.000001].map(Math.fround);
/** A `double` holds each of these sums exactly. */
const EXPECTED = X.flatMap((a) => [a * a, a * a - Math.fround(a * a), a * a - Math.fround(a * a), a * (1 + 2 ** -12) - 1].map(Math.fround));

/** Runs the kernel at once, and then bound. Gives both results, and what each new pipeline was told of the device. */
const IN_PAGE = `(async () => {
  const [{ device, buffer, submit, read }, { errors }] = [await (await import("./device.js")).openDevice(), await import("./errors.js")];
  const [told, { createComputePipeline }] = [[], device];
  device.createComputePipeline = (it) => (told.push(it.compute.constants?.fuses ?? []), createComputePipeline.call(device, it));
  const [x, first, second] = [buffer(Float32Array.of(${X})), buffer(64), buffer(64)];
  await errors.run(device, { global: 4, args: [x, first, 1] });
  submit((await errors.bind(device, { global: 4, args: [x, second, 1] })).encode);
  return [await read(first, Float32Array), await read(second, Float32Array), told.flat()];
})()`;

describe("fma in a built module", () => {
  const folder = scratchFolder();
  /** @type {Awaited<ReturnType<typeof serve>>} */
  let site;

  before(async () => {
    fs.writeFileSync(path.join(folder, "errors.cl"), SOURCE);
    clport("build", path.join(folder, "errors.cl"), "-o", folder);
    fs.copyFileSync(path.join(import.meta.dirname, "built/device.js"), path.join(folder, "device.js"));
    fs.writeFileSync(path.join(folder, "index.html"), "<!doctype html>");
    site = await serve(folder);
  });
  after(() => site?.close());

  for (const [name, open, told] of /** @type {const} */ ([
    ["stays software on SwiftShader", () => launch(true), [0]],
    ["becomes the device's own on lavapipe, once that has been tried", launchFirefox, [0, 1]],
  ])) {
    test(name, async (context) => {
      const browser = await open();
      context.after(() => browser.close());
      const page = /** @type {import("playwright-core").Page} */ (await browser.newPage());
      await page.goto(site.url);
      assert.deepEqual(await page.evaluate(IN_PAGE), [EXPECTED, EXPECTED, told]);
    });
  }
});
