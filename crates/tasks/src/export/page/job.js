// Runs a port of an OpenCL job on plain WebGPU.
//
//   import { run } from "./job.js";
//   const { buffers } = await run({ buffers: { name: myData }, values: { n: Int32Array.of(8) } });
//
// Data of your own must keep the sizes below. For other sizes, launch the kernels of `kernels.js` yourself.

export const title = ""; // title

/** @type {BufferEntry[]} */
export const buffers = []; // buffers

/** @type {Launch[]} */
const launches = []; // launches

/** Each run starts with the first values of the programs' variables. @type {((device: GPUDevice) => void)[]} */
const resets = []; // resets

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

/** A system may stop a submission that runs long. The time to aim for in one, and the most repeats that it gets. */
const [PART_MS, PART_REPEATS] = [250, 16384];

/** @returns {Promise<GPUDevice>} a device with all that its adapter allows */
export async function requestDevice() {
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter) throw new Error("this browser offers no WebGPU adapter");
  // An older browser rejects the name of a limit that it does not know.
  const known = LIMITS.filter((name) => adapter.limits[name] !== undefined);
  const requiredFeatures = /** @type {GPUFeatureName[]} */ (adapter.features.has("subgroups") ? ["subgroups"] : []);
  return adapter.requestDevice({ requiredFeatures, requiredLimits: Object.fromEntries(known.map((name) => [name, adapter.limits[name]])) });
}

/**
 * @param {{device?: GPUDevice, buffers?: Record<string, ArrayBufferView>, values?: Record<string, ArrayBufferView>}} [given]
 *   what to use in place of the job's own buffers and arguments, by name
 * @returns {Promise<{buffers: Record<string, Numbers>, printf: string}>} every buffer after the last launch, and all that was printed
 */
export async function run(given = {}) {
  const [inputs, values] = [given.buffers, given.values].map((it) => new Map(Object.entries(it ?? {})));
  checkNames("option", Object.keys(given), ["device", "buffers", "values"]);
  checkNames("buffer", inputs.keys(), buffers.map((it) => it.name));
  checkValues(inputs, values);
  const contents = await Promise.all(buffers.map((it) => inputs.get(it.name) ?? load(it.data)));
  const device = given.device ?? (await requestDevice());
  /** @type {GPUBuffer[]} */
  let memory = [];
  try {
    await watched(device, () => (memory = buffers.map((it, at) => upload(device, it, contents[at]))));
    for (const reset of resets) reset(device);
    let printf = "";
    for (const { kernel, repeat, args, ...sizes } of launches) {
      const bound = await kernel.bind(device, { ...sizes, args: args.map((it) => argument(it, memory, values)) });
      printf += await submitInParts(device, bound, repeat).finally(bound.destroy);
    }
    const results = buffers.map(async ({ name, type, length }, at) => [name, new type(await read(device, memory[at]), 0, length)]);
    return { buffers: Object.fromEntries(await Promise.all(results)), printf };
  } finally {
    for (const buffer of memory) buffer.destroy();
    if (!given.device) device.destroy();
  }
}

/** @param {string} kind @param {Iterable<string>} names @param {string[]} known */
function checkNames(kind, names, known) {
  const stray = [...names].find((name) => !known.includes(name));
  if (stray !== undefined) throw new Error(`there is no ${kind} "${stray}"; the ${kind}s are: ${[...new Set(known)].join(", ") || "none"}`);
}

/** What is given must hold the right kind of number, or plain bytes. @param {Map<string, ArrayBufferView>} inputs @param {Map<string, ArrayBufferView>} values */
function checkValues(inputs, values) {
  const kind = (/** @type {Function} */ { name }) => name.replace(/Clamped|Big/, "").replace(/Uint|Float(?=16)/, "Int").replace("DataView", "Int8Array");
  /** @param {string} name @param {unknown} given @param {Function} type @param {number} bytes */
  const check = (name, given, type, bytes) => {
    const fits = ArrayBuffer.isView(given) && (kind(type) === "Int8Array" || [kind(type), "Int8Array", "Buffer"].includes(kind(given.constructor)));
    if (!fits) throw new Error(`${name} must be given as ${type.name}, or as bytes`);
    if (given.byteLength !== bytes) throw new Error(`${name} must have ${bytes} bytes`);
  };
  const own = launches.flatMap((it) => it.args).flatMap(({ value, ...rest }) => (value ? [{ value, ...rest }] : []));
  checkNames("value", values.keys(), own.map((it) => it.name));
  for (const { name, value, isNarrow } of own) {
    if (values.has(name) && !isWidened(values.get(name), value, isNarrow)) check(name, values.get(name), value.constructor, value.byteLength);
  }
  for (const { name, type, length } of buffers) if (inputs.has(name)) check(name, inputs.get(name), type, length * type.BYTES_PER_ELEMENT);
}

/** A `char` or a `short` may be given in 32 bits. @param {unknown} given @param {Numbers} own @param {boolean} [isNarrow] */
const isWidened = (given, own, isNarrow) => isNarrow && (given instanceof Int32Array || given instanceof Uint32Array) && given.length === own.length;

/** Does `action`, and throws any error that the device finds in it. @param {GPUDevice} device @param {() => unknown} action */
async function watched(device, action) {
  device.pushErrorScope("out-of-memory");
  device.pushErrorScope("validation");
  action();
  const [invalid, full] = await Promise.all([device.popErrorScope(), device.popErrorScope()]);
  if (full ?? invalid) throw new Error((full ?? invalid)?.message);
}

/** @param {Numbers | string} [data] the numbers themselves, or the file that holds them */
export async function load(data) {
  if (typeof data !== "string") return data;
  const response = await fetch(new URL(data, import.meta.url));
  if (!response.ok) throw new Error(`cannot load ${data}: ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** With zeros after it, to make `size` bytes. @param {ArrayBufferView} view @param {number} size */
function padded(view, size) {
  const bytes = new Uint8Array(size);
  bytes.set(new Uint8Array(view.buffer, view.byteOffset, view.byteLength));
  return bytes.buffer;
}

/** @param {GPUDevice} device @param {BufferEntry} entry @param {ArrayBufferView} [content] */
function upload(device, { size }, content) {
  const buffer = device.createBuffer({ size, usage: GPUBufferUsage.STORAGE | GPUBufferUsage.COPY_SRC | GPUBufferUsage.COPY_DST });
  if (content) device.queue.writeBuffer(buffer, 0, padded(content, size));
  return buffer;
}

/** @param {Argument} argument @param {GPUBuffer[]} memory @param {Map<string, ArrayBufferView>} values */
function argument({ name, buffer, value, size = 0, isNarrow, fixed }, memory, values) {
  const given = values.get(name);
  if (value) return padded(isWidened(given, value, isNarrow) ? Reflect.construct(value.constructor, [given]) : (given ?? value), size);
  const at = buffers.findIndex((it) => it.name === buffer);
  return at < 0 ? fixed : buffers[at].image ? { pixels: memory[at], ...buffers[at].image } : memory[at];
}

/** The first part is one launch, and each part's time sizes the next. @param {GPUDevice} device @param {Bound} bound @param {number} repeat */
async function submitInParts(device, bound, repeat) {
  let printed = "";
  for (let [left, times] = [repeat, 1]; left > 0; ) {
    const began = performance.now();
    await watched(device, () => {
      const encoder = device.createCommandEncoder();
      bound.encode(encoder, times);
      device.queue.submit([encoder.finish()]);
    });
    const { printf, diagnostics } = await bound.output();
    printed += printf + diagnostics.map(({ message }) => `(${message})\n`).join("");
    left -= times;
    times = Math.max(Math.min(Math.floor((times * PART_MS) / (performance.now() - began)), 8 * times, PART_REPEATS, left), 1);
  }
  return printed;
}

/** @param {GPUDevice} device @param {GPUBuffer} buffer */
async function read(device, buffer) {
  const staging = device.createBuffer({ size: buffer.size, usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST });
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(buffer, 0, staging, 0, buffer.size);
  device.queue.submit([encoder.finish()]);
  try {
    await staging.mapAsync(GPUMapMode.READ);
    return staging.getMappedRange().slice(0);
  } finally {
    staging.destroy();
  }
}

/**
 * @typedef {import("./clport-runner.js").Kernel<object, unknown[]>} Kernel
 * @typedef {import("./clport-runner.js").BoundKernel<object>} Bound
 * @typedef {ArrayBufferView & ArrayLike<number | bigint>} Numbers
 * @typedef {{BYTES_PER_ELEMENT: number, new (bytes: ArrayBufferLike, offset: number, length: number): Numbers}} NumbersType
 *
 * @typedef {object} BufferEntry
 * @property {string} name
 * @property {NumbersType} type
 * @property {number} length in numbers of that type
 * @property {number} size in bytes on the device, with padding
 * @property {Numbers | string} [data] its first content, or the file that holds it; else zeros
 * @property {{width: number, height: number, depth: number, order: string, channel: string}} [image]
 * @property {number[]} [shape] width and height
 *
 * @typedef {object} Argument
 * @property {string} name
 * @property {string} [buffer] one of `buffers`
 * @property {Numbers} [value]
 * @property {number} [size] of the value, in bytes and with padding
 * @property {boolean} [isNarrow] its numbers have under 32 bits
 * @property {object | null} [fixed] a null pointer, or a size of local memory
 *
 * @typedef {{kernel: Kernel, global: number[], local: number[], offset: number[], repeat: number, args: Argument[]}} Launch
 */
