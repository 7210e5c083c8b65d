/** Shaders that were made for one launch. Only an exported job and the npm package have them. */

import type { Given, Region } from "./arguments.js";
import { isRegion } from "./clport-runner.js";
import type { Recipe, WorkSize } from "./data.js";

export const isFitted = (recipe: Recipe, sizes: WorkSize, args: Given[]): boolean => JSON.stringify(recipe.launch) === JSON.stringify(shapeOf(sizes, args));

/** All of a launch that a shader may be fitted to. */
export function shapeOf({ dimensions, global, local, offset }: WorkSize, args: Given[]): unknown[] {
  return [dimensions, global, local, offset, argumentShapes(args)];
}

/** Memory is the first parameter that has it, its bytes and its format. Where that has another range or format, the first is -1: no shader is fitted to that. */
export function argumentShapes(args: Given[]): unknown[] {
  const key = (it: Region) => String([it.offset, it.size, it.header]);
  return args.map((given) => {
    if (!isRegion(given)) return given instanceof DataView ? 0 : given;
    const first = args.findIndex((other) => isRegion(other) && other.source === given.source);
    return [key(args[first] as Region) === key(given) ? first : -1, given.size, ...(given.header?.slice(3, 5) ?? [])];
  });
}
