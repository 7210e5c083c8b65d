/** The caller's device: its errors, and the pipelines made on it. */

import type { Choice } from "./choice.js";
import { failure } from "./error.js";

/** WebGPU's constants, which have no globals in Node. */
export const Usage = { MAP_READ: 1, COPY_SRC: 4, COPY_DST: 8, UNIFORM: 64, STORAGE: 128 };
const MAP_MODE_READ = 1;
export const COMPUTE_STAGE = 4;

export const BUSY = "look for an endless loop, or split the launch";

const BINDING_TYPES = { uniform: "uniform", read: "read-only-storage", read_write: "storage" } as const;
const MOST_PIPELINES_KEPT = 128;

/** Does `action` at once, and throws any error that the device finds in it. */
export async function watched<T>(device: GPUDevice, action: () => T): Promise<T> {
  const filters = ["validation", "internal", "out-of-memory"] as const;
  for (const filter of filters) device.pushErrorScope(filter);
  let result: T;
  let errors: Promise<GPUError | null>[];
  try {
    result = action();
  } finally {
    // A lost device may reject these; reading the output reports that.
    errors = filters.map(() => device.popErrorScope().catch(() => null));
  }
  const [memory, internal, validation] = await Promise.all(errors);
  if (memory) throw failure("device-limit", "the device ran out of memory");
  const error = internal ?? validation;
  if (error) throw failure("engine", "the device refused the launch", error.message.trim());
  return result;
}

/** The pipelines of one kernel on one device, by all that they were made from. */
export type Pipelines = Map<string, GPUComputePipeline>;

/** OpenCL lets some lanes stay out of an operation, and so does every device. */
const SUB_GROUPS = "enable subgroups; diagnostic(off, subgroup_uniformity); ";

export function pipelineFor(device: GPUDevice, kept: Pipelines, { recipe, constants, code = recipe.wgsl.join("\n"), layouts = [] }: Choice): GPUComputePipeline {
  const { bindings, entry_point: entryPoint } = recipe;
  // A derived layout would drop the bindings that the shader does not use.
  const entries: GPUBindGroupLayoutEntry[] = bindings.map(({ binding, access }) => ({ binding, visibility: COMPUTE_STAGE, buffer: { type: BINDING_TYPES[access] } }));
  entries.push(...layouts);
  const key = JSON.stringify([constants, entries]) + code;
  let pipeline = kept.get(key);
  if (!pipeline) {
    const layout = device.createPipelineLayout({ bindGroupLayouts: [device.createBindGroupLayout({ entries })] });
    pipeline = device.createComputePipeline({ label: entryPoint, layout, compute: { module: device.createShaderModule({ code: recipe.sub_group_size ? SUB_GROUPS + code : code }), entryPoint, constants } });
    if (kept.size === MOST_PIPELINES_KEPT) kept.clear();
    kept.set(key, pipeline);
  }
  return pipeline;
}

/** The bytes of `buffers`, one after another, once all submitted work is done. They are left as zeros. */
export async function drain(device: GPUDevice, buffers: GPUBuffer[]): Promise<ArrayBuffer> {
  const staging = await watched(device, () => {
    const size = buffers.reduce((sum, buffer) => sum + buffer.size, 0);
    const staging = device.createBuffer({ size, usage: Usage.MAP_READ | Usage.COPY_DST });
    const encoder = device.createCommandEncoder();
    let offset = 0;
    for (const buffer of buffers) {
      encoder.copyBufferToBuffer(buffer, 0, staging, offset, buffer.size);
      encoder.clearBuffer(buffer);
      offset += buffer.size;
    }
    device.queue.submit([encoder.finish()]);
    return staging;
  });
  try {
    await staging.mapAsync(MAP_MODE_READ);
    return staging.getMappedRange().slice(0);
  } catch (error) {
    throw failure("engine", `the device was lost or destroyed: ${(error as Error).message}`, BUSY);
  } finally {
    staging.destroy();
  }
}
