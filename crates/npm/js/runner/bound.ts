/** One launch, with its pipeline made and all its bindings filled. */

import type { BoundKernel, Output } from "./api.js";
import { checkArguments, type Given, type Images } from "./arguments.js";
import { choose } from "./choice.js";
import type { Recipe, Signature, Trial, Variables, WorkSize } from "./data.js";
import { drain, pipelineFor, type Pipelines } from "./device.js";
import { type Dispatch, dispatchesOf, type Plan } from "./dispatches.js";
import { failure, wholeNumber } from "./error.js";
import { checkEnded, MARKER_BYTES, markerIn } from "./marker.js";
import { placeAll } from "./memory.js";
import { type Stated } from "./sizes.js";
import type { Store } from "./store.js";

/** Where a kernel's shaders come from: a built module, or the compiler. */
export interface Source {
  signature: Signature;
  sizes(stated: Stated, args: Given[]): WorkSize;
  /** The better ones first. */
  recipes(device: GPUDevice, sizes: WorkSize, args: Given[]): Iterable<Recipe>;
  isFitted?: (recipe: Recipe, sizes: WorkSize, args: Given[]) => boolean;
  tryFma?: (device: GPUDevice) => Trial;
  images?: Images;
  variables?: Variables;
  /** Makes text of the words of a `printf` binding. */
  printf?: (words: Uint32Array) => Output;
}

export interface Bound {
  kernel: BoundKernel;
  /** Runs it with a submission for each dispatch, since a system limits the time of each. */
  submit: () => void;
}

export function bindAll(store: Store, pipelines: Pipelines, source: Source, stated: Stated, args: Given[]): Bound {
  const { device } = store;
  const planFor = (args: Given[]): Plan => {
    const sizes = source.sizes(stated, args);
    const choice = choose(device, source, sizes, args);
    const [memory, pipeline] = [placeAll(store, choice.recipe, args, source.variables), pipelineFor(device, pipelines, choice)];
    return { ...choice, ...memory, sizes, pipeline, layout: pipeline.getBindGroupLayout(0), views: choice.bindTextures?.() ?? [] };
  };
  let plan = planFor(args);
  let dispatches = dispatchesOf(store, plan, args);
  const marker = markerIn(device, store.buffer("marker", MARKER_BYTES));

  let [submitted, isDestroyed] = [0, false];
  const checkAlive = (): void => {
    if (isDestroyed) throw failure("job", "this launch has been destroyed");
  };
  /** `part` is some of the dispatches, in order. */
  const encode = (encoder: GPUCommandEncoder, part: Dispatch[], times: number): void => {
    if (part[0] === dispatches[0]) plan.copiesIn.forEach((copy) => copy(encoder));
    const pass = encoder.beginComputePass({ label: source.signature.name });
    marker.mark(pass, false);
    pass.setPipeline(plan.pipeline);
    for (let time = 0; time < times; time++) {
      for (const { groups, bindGroup } of part) {
        pass.setBindGroup(0, bindGroup);
        pass.dispatchWorkgroups(...groups);
      }
    }
    marker.mark(pass, true);
    pass.end();
    if (part.at(-1) === dispatches.at(-1)) plan.copiesOut.forEach((copy) => copy(encoder));
  };
  const submit = (): void => {
    for (const dispatch of dispatches) {
      const encoder = device.createCommandEncoder();
      encode(encoder, [dispatch], 1);
      device.queue.submit([encoder.finish()]);
      submitted++;
    }
  };
  const kernel: BoundKernel = {
    encode(encoder, times = 1) {
      checkAlive();
      encode(encoder, dispatches, wholeNumber("job", "`times`", times));
    },
    set(changes) {
      checkAlive();
      const changed = checkArguments(source.signature, changes, source.images, args);
      if (changed.some((now, at) => now !== args[at] && !(now instanceof DataView))) plan = planFor(changed);
      args = changed;
      dispatches = dispatchesOf(store, plan, args);
    },
    async output() {
      checkAlive();
      const drained = drain(device, [store.buffer("marker", MARKER_BYTES), store.buffer("status", 4), ...store.existing(["printf"])]);
      marker.reset();
      const words = new Uint32Array(await drained);
      checkEnded(words, submitted);
      if (words[MARKER_BYTES / 4]) throw failure("engine", "the driver ended a long loop early", "update Mesa");
      const { printf = "", diagnostics = [] } = source.printf?.(words.subarray(MARKER_BYTES / 4 + 1)) ?? {};
      return { printf, diagnostics: [...(plan.sizes.diagnostics ?? []), ...(plan.recipe.diagnostics ?? []), ...diagnostics] };
    },
    destroy() {
      isDestroyed = true;
      store.destroy();
    },
  };
  return { kernel, submit };
}
