/** In the page: the package, a device with WebGPU's default limits, and short ways to use buffers. */

import { compile } from "clport";

const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;

export async function open() {
  const device = await /** @type {GPUAdapter} */ (await navigator.gpu.requestAdapter()).requestDevice();
  return {
    device,
    compile,
    /** @param {string} source @param {import("clport").Launch} launch */
    run: async (source, launch) => (await compile(source)).run(device, launch),
    /** @param {ArrayBufferView<ArrayBuffer> | number} content data, or a size in bytes */
    buffer(content, usage = STORAGE | COPY_SRC | COPY_DST) {
      const buffer = device.createBuffer({ size: typeof content === "number" ? content : content.byteLength, usage });
      if (typeof content !== "number") device.queue.writeBuffer(buffer, 0, content);
      return buffer;
    },
    /** @param {GPUBuffer} buffer @param {new (bytes: ArrayBuffer) => Iterable<number>} [type] */
    async read(buffer, type = Int32Array) {
      const [staging, encoder] = [device.createBuffer({ size: buffer.size, usage: MAP_READ | COPY_DST }), device.createCommandEncoder()];
      encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
      device.queue.submit([encoder.finish()]);
      await staging.mapAsync(GPUMapMode.READ);
      return [...new type(staging.getMappedRange())];
    },
  };
}

Object.assign(globalThis, { harness: await open(), openHarness: open });
