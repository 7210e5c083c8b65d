/** `run` and `bind`, for the npm package's programs and for the kernels of built modules. */

import type { BoundKernel, Output } from "./api.js";
import { checkArguments } from "./arguments.js";
import { bindAll, type Source } from "./bound.js";
import { type Pipelines, watched } from "./device.js";
import { checkKeys, failure, isObject, kindOf } from "./error.js";
import { statedSizes } from "./sizes.js";
import { Store } from "./store.js";

export interface Launcher {
  run(device: GPUDevice, launch: unknown): Promise<Output>;
  bind(device: GPUDevice, launch: unknown): Promise<BoundKernel>;
}

/** A launch may have the `moreKeys`, by which `sourceOf` finds its kernel. */
export function launcher(sourceOf: (launch: Record<string, unknown>) => Source, ...moreKeys: string[]): Launcher {
  const pipelinesOf = new WeakMap<GPUDevice, Pipelines>();

  /** Binds the launch and, if it `runs`, submits it before any `await`, so that launches keep the order of their calls. */
  async function bind(device: GPUDevice, launch: unknown, runs: boolean): Promise<BoundKernel> {
    if (!device?.queue) throw failure("job", `a launch takes a GPUDevice, but is given ${kindOf(device)}`);
    if (!isObject(launch)) throw failure("job", `a launch must be an object, and is ${kindOf(launch)}`);
    checkKeys("job", "a launch", launch, [...moreKeys, "global", "local", "offset", "args"]);
    const [source, stated, store] = [sourceOf(launch), statedSizes(launch), new Store(device)];
    const args = checkArguments(source.signature, launch.args ?? [], source.images);
    // A launch that runs at once cannot wait for the answer.
    if (!runs && source.tryFma) await source.tryFma(device).done;
    const pipelines: Pipelines = pipelinesOf.get(device) ?? new Map();
    pipelinesOf.set(device, pipelines);
    try {
      return await watched(device, () => {
        const { kernel, submit } = bindAll(store, pipelines, source, stated, args);
        if (runs) submit();
        return kernel;
      });
    } catch (error) {
      store.destroy();
      // The device says why it refuses a pipeline only when that is made.
      pipelines.clear();
      throw error;
    }
  }

  return {
    bind: (device, launch) => bind(device, launch, false),
    async run(device, launch) {
      const kernel = await bind(device, launch, true);
      return kernel.output().finally(kernel.destroy);
    },
  };
}
