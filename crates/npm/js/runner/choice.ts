/** The first recipe whose assumptions hold for a launch. */

import { type Given, isRegion, type Region, type Textured } from "./arguments.js";
import type { Source } from "./bound.js";
import type { Binding, Recipe, Triple, WorkSize } from "./data.js";
import { failure } from "./error.js";
import { product, triple } from "./sizes.js";

/** A recipe, and what it needs to know of one launch. */
export interface Choice extends Partial<Textured> {
  recipe: Recipe;
  /** The work-items in one of the device's groups. */
  items: Triple;
  constants: Record<string, number>;
}

/** Shaders take a local size for no more. */
const MOST_GROUP_SIZE = 1024;
const MOST_FREE_ITEMS = 256;

export function parametersOf(binding: Binding): number[] {
  return binding.content === "buffer" ? [binding.parameter] : binding.content === "pool" ? binding.parts.map((it) => it.parameter) : [];
}

export function choose(device: GPUDevice, source: Source, sizes: WorkSize, args: Given[]): Choice {
  let reason = "";
  for (const recipe of source.recipes(device, sizes, args)) {
    const choice = (recipe.launch ? source.isFitted?.(recipe, sizes, args) : keepsApart(recipe, args)) && suits(device, recipe, sizes) && fit(device, source, recipe, sizes, args);
    if (typeof choice === "object") return choice;
    reason = choice || reason;
  }
  if (reason) throw failure("device-limit", ...(reason.split("\n") as [string]));
  throw failure("unsupported", "this kernel has no shader for these arguments");
}

function suits({ adapterInfo, features }: GPUDevice, recipe: Recipe, { global, local, offset }: WorkSize): boolean {
  const compilesSlowly = adapterInfo?.isFallbackAdapter || /swiftshader/i.test(adapterInfo?.architecture);
  return (
    String(recipe.local ?? local) === String(local) &&
    global.every((size, d) => offset[d] + size - 1 <= (recipe.last_id ?? Infinity)) &&
    (!recipe.sub_group_size || (features.has("subgroups") && Number(adapterInfo.subgroupMinSize) >= recipe.sub_group_size && product(local) === local[0])) &&
    (!recipe.least_items || (product(global) >= recipe.least_items && !compilesSlowly))
  );
}

/** WebGPU lets two bindings have one buffer only if both read it, or both write their own range. */
function keepsApart({ bindings, textures = [], nullable }: Recipe, args: Given[]): boolean {
  if (nullable && args.some((given, at) => given === null && !nullable.includes(at))) return false;
  const uses = args.flatMap((given, at) => {
    const binding = bindings.find((it) => parametersOf(it).includes(at));
    const texture = textures.find((it) => it.parameter === at);
    const writes = binding?.access === "read_write" || !!texture?.is_written;
    const isPooled = binding?.content === "pool";
    return isRegion(given) && (binding || texture || nullable) ? [{ ...given, binding, writes, isPooled }] : [];
  });
  return uses.every((a, at) =>
    uses.slice(at + 1).every((b) => {
      if (a.source !== b.source || (a.isPooled && b.isPooled)) return true;
      const areApart = a.offset + a.size <= b.offset || b.offset + b.size <= a.offset;
      return !nullable && a.writes === b.writes && (!a.writes || (areApart && !a.isPooled && !b.isPooled));
    }),
  );
}

/** Gives a text, with its hints on further lines, where the device has too little of something. */
function fit(device: GPUDevice, { images, tryFma }: Source, recipe: Recipe, { global, local }: WorkSize, args: Given[]): Choice | string | false {
  const { limits } = device;
  const [overrides, textured] = [recipe.constants ?? [], recipe.textures ? images?.fit(device, recipe, args) : {}];
  if (!textured) return false;

  const [mostItems, most] = [limits.maxComputeInvocationsPerWorkgroup, triple((d) => limits[`maxComputeWorkgroupSize${"XYZ"[d] as "X"}`])];
  const isLocal = overrides.some(({ value }) => value === "group_size");
  const items = recipe.any_group ? freeGroup(global, Math.min(mostItems, MOST_FREE_ITEMS)) : isLocal ? local : recipe.items_per_workgroup;
  if (!recipe.uneven && global.some((size, d) => size % items[d] !== 0)) return false;
  const invocations = triple((d) => (items[d] * recipe.workgroup_size[d]) / recipe.items_per_workgroup[d]);
  if (product(invocations) > mostItems || invocations.some((size, d) => size % 1 !== 0 || size > most[d] || (isLocal && items[d] > MOST_GROUP_SIZE))) {
    return `a work-group of ${local.join(" by ")} is too large for this device\nbuild it with \`--local ${local}\``;
  }

  let localBytes = recipe.local_bytes ?? 0;
  const constants = overrides.map((constant) => {
    if (constant.value === "group_size") return [constant.name, items[constant.dimension]];
    if (constant.value === "fuses") return [constant.name, tryFma?.(device).fuses ?? 0];
    const given = args[constant.parameter];
    if (constant.value !== "length") return [constant.name, (given as Region).header?.[constant.value === "order" ? 3 : 4]];
    const length = Math.ceil((given as number) / constant.unit);
    localBytes += Math.ceil((length * constant.stride) / 16) * 16;
    return [constant.name, length];
  });
  if (localBytes > limits.maxComputeWorkgroupStorageSize) {
    return `the kernel needs ${localBytes} bytes of local memory, and this device has ${limits.maxComputeWorkgroupStorageSize}\nask for a higher \`maxComputeWorkgroupStorageSize\``;
  }
  return { recipe, items, constants: Object.fromEntries(constants), ...textured };
}

/** Powers of two, so that few pipelines serve all sizes. A row is 32 wide where there are enough rows. */
function freeGroup(global: Triple, room: number): Triple {
  const fitting = (d: number, most: number) => Math.min(2 ** Math.ceil(Math.log2(global[d])), 2 ** Math.floor(Math.log2(most)));
  const y = fitting(1, room / fitting(0, 32));
  const z = fitting(2, Math.min(room / fitting(0, 32) / y, 64));
  return [fitting(0, room / y / z), y, z];
}
