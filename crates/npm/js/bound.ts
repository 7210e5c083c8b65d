/** A pipeline with all its bindings filled. */

import { MAP_MODE_READ, Usage, watched } from "./device.js";
import { failure } from "./error.js";
import type { Memory, Planned } from "./memory.js";
import type { Binding, BoundKernel, Diagnostic, Output, Shader } from "./types.js";

/** What `Program::plan` in `../src/program.rs` gives. */
export interface Plan {
  shader: Shader;
  buffers: (Planned | null)[];
  dispatches: { groups: [number, number, number]; values: number[] }[];
  printfBytes: number;
  diagnostics: Diagnostic[];
}

type Decode = (status: number, printf: Uint8Array) => Output;

export function bindAll(device: GPUDevice, pipeline: GPUComputePipeline, plan: Plan, memory: Memory, decode: Decode): BoundKernel {
  const { bindings } = plan.shader;
  // Even with nothing to report it is read, which is how a lost device shows.
  const status = memory.allocate(4);
  const printf = bindings.some(({ content }) => content === "printf") ? memory.allocate(plan.printfBytes) : undefined;
  const shared = (binding: Binding): GPUBuffer | undefined => {
    if (binding.content === "buffer") return memory.argument(binding.parameter, binding);
    if (binding.content === "pool") return memory.pool(binding);
    if (binding.content === "tables") {
      const bytes = new Uint8Array(Uint32Array.from(binding.words).buffer);
      return memory.allocate(Math.max(bytes.length, binding.min_bytes), bytes);
    }
    return { status, printf, values: undefined }[binding.content];
  };
  const [buffers, layout] = [bindings.map(shared), pipeline.getBindGroupLayout(0)];
  const dispatches = plan.dispatches.map(({ groups, values }) => {
    const block = () => memory.allocate(values.length, values, Usage.UNIFORM | Usage.STORAGE);
    const entries = bindings.map(({ binding }, at) => ({ binding, resource: { buffer: buffers[at] ?? block() } }));
    return { groups, bindGroup: device.createBindGroup({ layout, entries }) };
  });

  let isDestroyed = false;
  const checkAlive = (): void => {
    if (isDestroyed) throw failure("job", "this launch has been destroyed", "bind it again");
  };
  return {
    encode(encoder) {
      checkAlive();
      memory.copyIn(encoder);
      const pass = encoder.beginComputePass({ label: plan.shader.kernel });
      pass.setPipeline(pipeline);
      for (const { groups, bindGroup } of dispatches) {
        pass.setBindGroup(0, bindGroup);
        pass.dispatchWorkgroups(...groups);
      }
      pass.end();
      memory.copyOut(encoder);
    },
    async output() {
      checkAlive();
      const bytes = await drain(device, printf ? [status, printf] : [status]);
      const output = decode(bytes[0], bytes.subarray(status.size));
      return { ...output, diagnostics: [...plan.diagnostics, ...output.diagnostics] };
    },
    destroy() {
      isDestroyed = true;
      memory.destroy();
    },
  };
}

/** The bytes of `buffers`, one after another, once all submitted work is done. They are left as zeros. */
async function drain(device: GPUDevice, buffers: GPUBuffer[]): Promise<Uint8Array> {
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
    return new Uint8Array(staging.getMappedRange().slice(0));
  } catch (error) {
    const hint = "a system resets a GPU that is busy for some seconds: look for an endless loop, or split the launch";
    throw failure("engine", `the device was lost or destroyed: ${(error as Error).message}`, hint);
  } finally {
    staging.destroy();
  }
}
