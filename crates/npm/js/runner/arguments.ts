/** A launch's `args`, held against the kernel's parameters. */

import type { Parameter, Recipe, Signature } from "./data.js";
import { checkKeys, failure, isBuffer, isObject, kindOf, wholeNumber } from "./error.js";
import { sizeOf, viewOf, write } from "./values.js";

/** An argument that has been checked: memory, the bytes of a `__local` array, or those of a value. */
export type Given = Region | null | number | DataView;

/** Some bytes of the caller's. */
export interface Region {
  name: string;
  source: GPUBuffer | GPUTexture;
  offset: number;
  size: number;
  /** Of an image: the eight words that come before its pixels in a buffer. */
  header?: number[];
  /** Of a texture: copies it to `buffer`, or back. */
  copy?: (encoder: GPUCommandEncoder, buffer: GPUBuffer, offset: number, isBack: boolean) => void;
}

/** A recipe's shader, made ready for the textures of a launch. */
export interface Textured {
  code: string;
  layouts: GPUBindGroupLayoutEntry[];
  bindTextures(): GPUBindGroupEntry[];
}

/** Only a kernel that has an image or a sampler brings this code along. */
export interface Images {
  check(parameter: Parameter, given: unknown): Given;
  /** Unless one of the recipe's textures cannot be bound. */
  fit(device: GPUDevice, recipe: Recipe, args: Given[]): Textured | undefined;
}

const MOST_LOCAL_BYTES = 2 ** 30;

export const isRegion = (given: Given): given is Region => isObject(given) && "source" in given;

/** Those that `args` does not name are taken from `before`, if there is one. */
export function checkArguments({ name, parameters }: Signature, args: unknown, images?: Images, before?: Given[]): Given[] {
  if (!isObject(args) || isBuffer(args)) throw failure("argument", `\`args\` must be a list or an object, and is ${kindOf(args)}`);
  const [names, isList] = [parameters.map((it) => it.name), Array.isArray(args)];
  if (!isList) checkKeys("argument", `\`args\` of \`${name}\``, args, names);
  else if (args.length !== names.length) {
    throw failure("argument", `\`${name}\` takes ${names.length} arguments, but is given ${args.length}`);
  }
  return parameters.map((parameter, at) => {
    const key = isList ? at : parameter.name;
    if (Object.hasOwn(args, key)) return checkArgument(parameter, args[key], images as Images);
    if (before) return before[at];
    throw failure("argument", `\`${parameter.name}\` is given no argument`);
  });
}

function checkArgument(parameter: Parameter, given: unknown, images: Images): Given {
  const { name, takes } = parameter;
  const what = `\`${name}\``;
  if (takes === "value") {
    const view = viewOf(new ArrayBuffer(sizeOf(parameter.layout)));
    write(view, 0, parameter.layout, given, name);
    return view;
  }
  if (takes === "local") {
    const [key, ...more] = isObject(given) ? Object.keys(given) : [];
    if (!["local", "local_bytes"].includes(key) || more.length > 0) throw failure("argument", `${what} is \`__local\`: it takes a size, as \`{ local: ELEMENTS }\``);
    const bytes = wholeNumber("argument", what, (given as Record<string, unknown>)[key], 1) * (key === "local" ? parameter.size : 1);
    if (bytes > MOST_LOCAL_BYTES) throw failure("limit", `${what} has ${bytes} bytes of local memory`);
    return bytes;
  }
  if (takes !== "buffer") return images.check(parameter, given);
  if (given === null) return null;
  const range = isBuffer(given) ? { buffer: given } : given;
  if (!isObject(range) || !isBuffer(range.buffer)) {
    throw failure("argument", `${what} takes a GPUBuffer or null, but is given ${kindOf(given)}`);
  }
  checkKeys("argument", `the range for ${what}`, range, ["buffer", "offset", "size"]);
  const [source, offset] = [range.buffer, wholeNumber("argument", what, range.offset ?? 0)];
  const size = wholeNumber("argument", what, range.size ?? Math.max(source.size - offset, 0));
  if (size === 0 || size % 4 !== 0) throw failure("argument", `the buffer for ${what} has ${size} bytes`, "it needs a multiple of 4");
  if (offset % parameter.align !== 0 || offset + size > source.size) {
    throw failure("argument", `the range for ${what} must start at a multiple of ${parameter.align} bytes, and end in its buffer`);
  }
  return { name, source, offset, size };
}
