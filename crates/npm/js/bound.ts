/** A pipeline with all its bindings filled. */

import { BUSY, MAP_MODE_READ, Usage, watched } from "./device.js";
import { failure } from "./error.js";
import { checkEnded, Marker } from "./marker.js";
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

export interface Bound {
  kernel: BoundKernel;
  /** Runs it with a submission for each dispatch, since a system limits the time of each. */
  submit: () => void;
}

export function bindAll(device: GPUDevice, pipeline: GPUComputePipeline, plan: Plan, memory: Memory, decode: Decode): Bound {
  const { bindings } = plan.shader;
  const [status, marker] = [memory.allocate(4), new Marker(device, memory)];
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
  const encodePass = (encoder: GPUCommandEncoder, part: typeof dispatches): void => {
    const pass = encoder.beginComputePass({ label: plan.shader.kernel });
    marker.around(pass, () => {
      pass.setPipeline(pipeline);
      for (const { groups, bindGroup } of part) {
        pass.setBindGroup(0, bindGroup);
        pass.dispatchWorkgroups(...groups);
      }
    });
    pass.end();
  };
  let submitted = 0;
  const submit = (): void => {
    for (const dispatch of dispatches) {
      const encoder = device.createCommandEncoder();
      if (dispatch === dispatches[0]) memory.copyIn(encoder);
      encodePass(encoder, [dispatch]);
      if (dispatch === dispatches.at(-1)) memory.copyOut(encoder);
      device.queue.submit([encoder.finish()]);
      submitted++;
    }
  };
  const kernel: BoundKernel = {
    encode(encoder) {
      checkAlive();
      memory.copyIn(encoder);
      encodePass(encoder, dispatches);
      memory.copyOut(encoder);
    },
    async output() {
      checkAlive();
      const drained = drain(device, [marker.counts, status, ...(printf ? [printf] : [])]);
      marker.reset();
      const bytes = await drained;
      checkEnded(bytes, submitted);
      const reports = bytes.subarray(marker.counts.size);
      const output = decode(reports[0], reports.subarray(status.size));
      return { ...output, diagnostics: [...plan.diagnostics, ...output.diagnostics] };
    },
    destroy() {
      isDestroyed = true;
      memory.destroy();
    },
  };
  return { kernel, submit };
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
    throw failure("engine", `the device was lost or destroyed: ${(error as Error).message}`, BUSY);
  } finally {
    staging.destroy();
  }
}
