/** A launch's sizes, where there is no compiler to ask. The rules are those of `clport_runtime::Sizes`. */

import type { Given } from "./arguments.js";
import type { Signature, Triple, WorkSize } from "./data.js";
import { failure, isObject, wholeNumber } from "./error.js";

/** As the caller gave them. */
export type Stated = { global: number[]; local?: number[]; offset?: number[] };

const MOST_WORK_ITEMS = 2 ** 40;
/** A GPU runs work-items in bundles of this many, or twice as many. */
const LANES = 32;

export const triple = (each: (dimension: number) => number): Triple => [0, 1, 2].map(each) as Triple;
export const product = (sizes: number[]): number => sizes.reduce((all, size) => all * size);

export function statedSizes(launch: Record<string, unknown>): Stated {
  const [global, local, offset] = ["global", "local", "offset"].map((key) => {
    const given = launch[key];
    const list = isObject(given) && Symbol.iterator in given ? [...(given as unknown as unknown[])] : [given];
    return given === undefined ? given : list.map((size) => wholeNumber("work-size", `\`${key}\``, size, key === "offset" ? 0 : 1));
  });
  if (!global) throw failure("job", "`global` is missing", "add `global: [1024]`");
  return { global, local, offset };
}

export function resolveSizes(signature: Signature, stated: Stated, args: Given[]): WorkSize {
  const wrong = (message: string) => failure("work-size", message);
  const dimensions = stated.global.length;
  if (dimensions < 1 || dimensions > 3 || Object.values(stated).some((sizes) => sizes && sizes.length !== dimensions)) {
    throw wrong("`global` takes 1 to 3 sizes, and `local` and `offset` as many");
  }
  const [global, offset] = [triple((d) => stated.global[d] ?? 1), triple((d) => stated.offset?.[d] ?? 0)];
  if (product(global) > MOST_WORK_ITEMS || global.some((size, d) => size >= 2 ** 32 || size + offset[d] > 2 ** 32)) {
    throw failure("limit", "the launch has an id over 2^32, or over 2^40 work-items");
  }
  const required = signature.required_group_size;
  const local = stated.local ? triple((d) => stated.local?.[d] ?? 1) : (required ?? chooseLocal(signature, global, args));
  if (required && String(required) !== String(local)) throw wrong(`the kernel's \`reqd_work_group_size\` is [${required}], not [${local}]`);
  const at = global.findIndex((size, d) => size % local[d] !== 0);
  if (at < 0 || signature.uneven) return { dimensions, global, local, offset };
  throw wrong(`the global size ${global[at]} is not a multiple of the local size ${local[at]}`);
}

/** One that divides `global`, and is no larger than the local arrays, which are probably indexed by local id. */
function chooseLocal({ parameters, most_items, most_size }: Signature, global: Triple, args: Given[]): Triple {
  const lengths = parameters.map((it, at) => (it.takes === "local" ? (args[at] as number) / it.size : 0));
  const mostItems = Math.min(most_items, ...lengths.filter((length) => length >= 4));
  const divisors = (d: number, room: number) =>
    Array.from({ length: Math.min(room, d || global[1] > 1 ? most_size[d] : room) }, (_, at) => at + 1).filter((size) => global[d] % size === 0);
  const sizes = divisors(0, mostItems).flatMap((x) => divisors(1, mostItems / x).flatMap((y) => divisors(2, mostItems / x / y).map((z): Triple => [x, y, z])));
  // Few idle lanes matter most, then enough items, then whole rows. Tree reductions need a power of two.
  const merit = ([x, y, z]: Triple): number => {
    const items = x * y * z;
    const busy = Math.floor((100 * items) / (Math.ceil(items / LANES) * LANES));
    const speed = busy * (2 * LANES + Math.min(items, 2 * LANES)) * (3 * LANES + Math.min(x, LANES));
    return [speed, Number((items & (items - 1)) === 0), items, Math.min(y, 8), x].reduce((all, part) => all * 257 + part);
  };
  return sizes.reduce((best, size) => (merit(size) < merit(best) ? best : size));
}
