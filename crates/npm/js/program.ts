/** A compiled source, and the launches of its kernels. */

import * as compiler from "./bindings.js";
import { bindAll, type Plan } from "./bound.js";
import { describe, Pipelines, watched } from "./device.js";
import { checkKeys, writeJob } from "./job.js";
import { Memory } from "./memory.js";
import type { BoundKernel, Launch, Program } from "./types.js";
import { call, lasting } from "./wasm.js";

export function open(source: string, options: string): Program {
  const compiled = lasting(() => new compiler.Program(source, options));
  const ask = (question: (program: compiler.Program) => string) => JSON.parse(call(() => question(compiled())));
  const pipelinesOf = new WeakMap<GPUDevice, Pipelines>();

  /** Binds the launch and, if it `runs`, submits it before any `await`, so that launches keep the order of their calls. */
  async function bind(device: GPUDevice, launch: Launch, runs: boolean): Promise<BoundKernel> {
    const abilities = describe(device);
    checkKeys(launch);
    const signature = ask((program) => program.signature(launch.kernel));
    const { job, buffers } = writeJob(launch, signature);
    const plan: Plan = ask((program) => program.plan(signature.name, job, abilities));
    const pipelines = pipelinesOf.get(device) ?? new Pipelines();
    pipelinesOf.set(device, pipelines);
    const memory = new Memory(device, plan.buffers, buffers);
    try {
      return await watched(device, () => {
        const pipeline = pipelines.get(device, plan.shader);
        const { kernel, submit } = bindAll(device, pipeline, plan, memory, (status, printf) => ask((program) => program.output(status, printf)));
        if (runs) submit();
        return kernel;
      });
    } catch (error) {
      memory.destroy();
      pipelines.forget(plan.shader);
      throw error;
    }
  }

  return {
    diagnostics: ask((program) => program.diagnostics()),
    bind: (device, launch) => bind(device, launch, false),
    async run(device, launch) {
      const kernel = await bind(device, launch, true);
      return kernel.output().finally(kernel.destroy);
    },
  };
}
