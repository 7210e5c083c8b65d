/** How a launch's sizes become dispatches, and what each finds in its uniform blocks. */

import type { Given } from "./arguments.js";
import type { Choice } from "./choice.js";
import type { Field, Triple, WorkSize } from "./data.js";
import type { Memory } from "./memory.js";
import { triple } from "./sizes.js";
import type { Store } from "./store.js";

export interface Dispatch {
  groups: Triple;
  bindGroup: GPUBindGroup;
}

/** All of a launch but its values. */
export interface Plan extends Choice, Memory {
  sizes: WorkSize;
  pipeline: GPUComputePipeline;
  layout: GPUBindGroupLayout;
  views: GPUBindGroupEntry[];
}

const NULL_START = -1;

export function dispatchesOf(store: Store, plan: Plan, args: Given[]): Dispatch[] {
  const { recipe, items, sizes, layout, resources, views } = plan;
  const most = store.device.limits.maxComputeWorkgroupsPerDimension;
  const total = triple((d) => Math.ceil(sizes.global[d] / items[d]));
  const starts = (d: number) => Array.from({ length: Math.ceil(total[d] / most) }, (_, at) => at * most);
  const firsts = starts(2).flatMap((z) => starts(1).flatMap((y) => starts(0).map((x): Triple => [x, y, z])));
  return firsts.map((first) => {
    const entries = recipe.bindings.map((binding, at) => {
      if (binding.content !== "values") return { binding: binding.binding, resource: resources[at] as GPUBufferBinding };
      const block = new Uint8Array(binding.min_bytes);
      for (const field of binding.fields) block.set(bytesOf(field, plan, args, first), field.offset);
      return { binding: binding.binding, resource: store.constant(block.buffer) };
    });
    return { groups: triple((d) => Math.min(total[d] - first[d], most)), bindGroup: store.device.createBindGroup({ layout, entries: [...entries, ...views] }) };
  });
}

function bytesOf(field: Field, plan: Plan, args: Given[], first: Triple): Uint8Array {
  if (field.value === "argument") return new Uint8Array((args[field.parameter] as DataView).buffer, 0, field.bytes);
  return new Uint8Array(Uint32Array.from(wordsOf(field, plan, args, first)).buffer);
}

function wordsOf(field: Exclude<Field, { value: "argument" }>, { sizes, items, starts }: Plan, args: Given[], first: Triple): number[] {
  if (field.value === "widened") {
    const { parameter, lanes, lane_bytes, signed } = field;
    const get = `get${signed ? "Int" : "Uint"}${8 * lane_bytes}` as "getInt16";
    return Array.from({ length: lanes }, (_, lane) => (args[parameter] as DataView)[get](lane * lane_bytes, true));
  }
  // A pointer that is only compared has no binding, and needs only an address of its own.
  if (field.value === "start") return [args[field.parameter] === null ? NULL_START : (starts[field.parameter] ?? field.parameter << 20) / field.unit];
  const { dimensions, global, local, offset } = sizes;
  return {
    global_offset: offset,
    global_size: global,
    first_item: triple((d) => offset[d] + first[d] * items[d]),
    items_left: triple((d) => global[d] - first[d] * items[d]),
    first_group: first,
    num_groups: triple((d) => Math.ceil(global[d] / local[d])),
    work_dim: [dimensions],
    zero: [0],
  }[field.value];
}
