// Runs a port of an OpenCL job on plain WebGPU.
//
//   import { run } from "./job.js";
//   const { buffers } = await run({ buffers: { name: myData }, values: { n: Int32Array.of(8) } });
//
// The shaders were made for the sizes below, so data of your own must keep them.

export const title = ""; // title

/** @type {BufferEntry[]} */
export const buffers = []; // buffers

/** @type {Launch[]} */
const launches = []; // launches

const LIMITS = /** @type {const} */ ([
  "maxBufferSize",
  "maxStorageBufferBindingSize",
  "maxStorageBuffersPerShaderStage",
  "maxComputeInvocationsPerWorkgroup",
  "maxComputeWorkgroupSizeX",
  "maxComputeWorkgroupSizeY",
  "maxComputeWorkgroupSizeZ",
  "maxComputeWorkgroupStorageSize",
]);

/** @returns {Promise<GPUDevice>} a device with all that its adapter allows */
export async function requestDevice() {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("this browser offers no WebGPU adapter");
  const requiredLimits = Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]]));
  return adapter.requestDevice({ requiredLimits });
}

/**
 * @param {{device?: GPUDevice, buffers?: Record<string, ArrayBufferView>, values?: Record<string, ArrayBufferView>}} [given]
 *   what to use in place of the job's own buffers and arguments, by name
 * @returns {Promise<{buffers: Record<string, Numbers>, printf: Uint32Array[]}>}
 *   every buffer after the last launch, and each launch's printf records
 */
export async function run(given = {}) {
  const device = given.device ?? (await requestDevice());
  const [inputs, values] = [given.buffers, given.values].map((it) => new Map(Object.entries(it ?? {})));
  const contents = await Promise.all(buffers.map((it) => inputs.get(it.name) ?? load(it.data)));
  const shaders = await Promise.all(launches.map(async (it) => (await download(it.shader)).text()));
  const tables = await Promise.all(launches.map((it) => Promise.all(it.bindings.map(({ data }) => load(data)))));
  /** @type {GPUBuffer[]} */
  const made = [];
  /** @type {Allocate} */
  const allocate = (size, usage = GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC) => {
    made.push(device.createBuffer({ size, usage: usage | GPUBufferUsage.COPY_DST }));
    return made[made.length - 1];
  };
  try {
    device.pushErrorScope("out-of-memory");
    device.pushErrorScope("validation");
    const memory = new Map(buffers.map((it, at) => [it.name, upload(device, allocate, it, contents[at])]));
    const printed = launches.map((it, at) => launch({ device, allocate, memory, values }, it, shaders[at], tables[at]));
    const [invalid, full] = await Promise.all([device.popErrorScope(), device.popErrorScope()]);
    if (full ?? invalid) throw new Error((full ?? invalid)?.message);

    const results = buffers.map(async ({ name, type, length, header }) => {
      const bytes = await read(device, allocate, /** @type {GPUBuffer} */ (memory.get(name)));
      return [name, new type(bytes, header?.byteLength ?? 0, length)];
    });
    const records = printed.map(async (it) => new Uint32Array(it ? await read(device, allocate, it) : []));
    return { buffers: Object.fromEntries(await Promise.all(results)), printf: await Promise.all(records) };
  } finally {
    for (const buffer of made) buffer.destroy();
    if (!given.device) device.destroy();
  }
}

/** @param {Numbers | string} [data] the numbers themselves, or the file that holds them */
export async function load(data) {
  return typeof data === "string" ? new Uint8Array(await (await download(data)).arrayBuffer()) : data;
}

/** @param {string} file */
async function download(file) {
  const response = await fetch(new URL(file, import.meta.url));
  if (!response.ok) throw new Error(`cannot load ${file}: ${response.status}`);
  return response;
}

/** @param {ArrayBufferView} view */
const bytesOf = (view) => new Uint8Array(view.buffer, view.byteOffset, view.byteLength);

/** @param {GPUDevice} device @param {Allocate} allocate @param {BufferEntry} entry @param {ArrayBufferView} [content] */
function upload(device, allocate, { name, type, length, size, header }, content) {
  const [buffer, bytes] = [allocate(size), length * type.BYTES_PER_ELEMENT];
  if (content && content.byteLength !== bytes) throw new Error(`${name} must have ${bytes} bytes`);
  const padded = new Uint8Array(size);
  if (header) padded.set(bytesOf(header));
  if (content) padded.set(bytesOf(content), header?.byteLength);
  device.queue.writeBuffer(buffer, 0, padded);
  return buffer;
}

/**
 * @param {{device: GPUDevice, allocate: Allocate, memory: Map<string, GPUBuffer>, values: Map<string, ArrayBufferView>}} context
 * @param {Launch} launch @param {string} code @param {(Numbers | undefined)[]} tables the data of each binding
 * @returns {GPUBuffer | undefined} its printf records, if it prints
 */
function launch({ device, allocate, memory, values }, { entryPoint, repeat, bindings, dispatches }, code, tables) {
  const visibility = GPUShaderStage.COMPUTE;
  const entries = bindings.map(({ binding, type }) => ({ binding, visibility, buffer: { type } }));
  const layout = device.createBindGroupLayout({ entries });
  const pipeline = device.createComputePipeline({
    layout: device.createPipelineLayout({ bindGroupLayouts: [layout] }),
    compute: { module: device.createShaderModule({ code }), entryPoint },
  });
  const named = (/** @type {string} */ name) => /** @type {GPUBuffer} */ (memory.get(name));
  const bound = bindings.map(({ buffer, size = 4 }) => (buffer === undefined ? allocate(size) : named(buffer)));
  tables.forEach((data, at) => data && device.queue.writeBuffer(bound[at], 0, Uint8Array.from(bytesOf(data))));
  const pooled = bindings.flatMap(({ parts = [] }, at) => parts.map((part) => ({ ...part, pool: bound[at] })));
  const groups = dispatches.map((dispatch) => {
    const entries = bindings.map(({ binding, holds, size = 0 }, at) => {
      if (holds !== "values") return { binding, resource: { buffer: bound[at] } };
      const [buffer, block] = [allocate(size, GPUBufferUsage.UNIFORM | GPUBufferUsage.STORAGE), new Uint8Array(size)];
      for (const { name, offset, data } of dispatch.values) block.set(bytesOf(values.get(name) ?? data), offset);
      device.queue.writeBuffer(buffer, 0, block);
      return { binding, resource: { buffer } };
    });
    return device.createBindGroup({ layout, entries });
  });

  const encoder = device.createCommandEncoder();
  for (const it of pooled) encoder.copyBufferToBuffer(named(it.buffer), 0, it.pool, it.offset, it.size);
  const pass = encoder.beginComputePass();
  pass.setPipeline(pipeline);
  for (let round = 0; round < repeat; round++) {
    dispatches.forEach(({ workgroups }, at) => {
      pass.setBindGroup(0, groups[at]);
      pass.dispatchWorkgroups(...workgroups);
    });
  }
  pass.end();
  for (const it of pooled) encoder.copyBufferToBuffer(it.pool, it.offset, named(it.buffer), 0, it.size);
  device.queue.submit([encoder.finish()]);
  return bound[bindings.findIndex(({ holds }) => holds === "printf")];
}

/** @param {GPUDevice} device @param {Allocate} allocate @param {GPUBuffer} buffer */
async function read(device, allocate, buffer) {
  const [staging, encoder] = [allocate(buffer.size, GPUBufferUsage.MAP_READ), device.createCommandEncoder()];
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  await staging.mapAsync(GPUMapMode.READ);
  return staging.getMappedRange().slice(0);
}

/**
 * @typedef {ArrayBufferView & ArrayLike<number | bigint>} Numbers
 * @typedef {{BYTES_PER_ELEMENT: number, new (bytes: ArrayBufferLike, offset: number, length: number): Numbers}} NumbersType
 * @typedef {(size: number, usage?: number) => GPUBuffer} Allocate
 *
 * @typedef {object} BufferEntry
 * @property {string} name
 * @property {NumbersType} type
 * @property {number} length in numbers of that type
 * @property {number} size in bytes on the device, with header and padding
 * @property {Numbers | string} [data] its first content, or the file that holds it; else zeros
 * @property {Uint32Array} [header] an image's size and format, which come before its pixels
 * @property {number[]} [shape] width and height
 *
 * @typedef {object} Binding
 * @property {number} binding
 * @property {GPUBufferBindingType} type
 * @property {string} [buffer] one of `buffers`; with none, `size` bytes of zeros
 * @property {number} [size]
 * @property {Numbers | string} [data] in place of the zeros: the kernel's constant tables
 * @property {"values" | "printf"} [holds]
 * @property {{buffer: string, offset: number, size: number}[]} [parts] buffers that share this binding
 *
 * @typedef {object} Launch
 * @property {string} shader
 * @property {string} entryPoint
 * @property {number} repeat
 * @property {Binding[]} bindings
 * @property {{workgroups: [number, number, number], values: {name: string, offset: number, data: Numbers}[]}[]} dispatches
 */
