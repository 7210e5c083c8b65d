/** Images, textures and samplers as arguments. A built module imports this only if a kernel has one. */

import type { Given, Images, Region, Textured } from "./arguments.js";
import { checkKeys, failure, isBuffer, isObject, kindOf, viewOf, wholeNumber } from "./clport-runner.js";
import type { Parameter, Recipe, TextureBinding } from "./data.js";
import { COMPUTE_STAGE } from "./device.js";

/** In the order of their values in OpenCL, each with its number of channels or its bytes. */
const ORDERS = { R: 1, A: 1, RG: 2, RA: 2, RGB: 3, RGBA: 4, BGRA: 4, ARGB: 4, INTENSITY: 1, LUMINANCE: 1, Rx: 1, RGx: 2, RGBx: 3 };
const CHANNELS = {
  ...{ SNORM_INT8: 1, SNORM_INT16: 2, UNORM_INT8: 1, UNORM_INT16: 2, UNORM_SHORT_565: 2, UNORM_SHORT_555: 2, UNORM_INT_101010: 4 },
  ...{ SIGNED_INT8: 1, SIGNED_INT16: 2, SIGNED_INT32: 4, UNSIGNED_INT8: 1, UNSIGNED_INT16: 2, UNSIGNED_INT32: 4, HALF_FLOAT: 2, FLOAT: 4 },
};
const [FIRST_ORDER, FIRST_CHANNEL] = [0x10b0, 0x10d0];
const ADDRESSING = ["NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"];
const FILTERS = ["NEAREST", "LINEAR"];

/** The formats of WebGPU that OpenCL has too. */
const FORMAT = /^(r|rg|rgba|bgra)(8|16|32)(unorm|snorm|sint|uint|float)$/;
/** Those that every device can store to. */
const STORABLE = /^(rgba8|rgba16(.int|float)|r(g|gba)?32)/;
const [TEXTURE_BINDING, STORAGE_BINDING] = [4, 8];
/** A copy of several rows needs each to start at a multiple of this. */
const ROW_ALIGN = 256;

interface BoundTexture {
  /** What the WGSL must declare it with. */
  format: string;
  layout: Partial<GPUBindGroupLayoutEntry>;
}

export const images: Images = { check, fit };

function check(parameter: Parameter, given: unknown): Given {
  const { name } = parameter;
  if (parameter.takes !== "image") return sampler(name, given);
  const isTexture = isObject(given) && "createView" in given;
  const region = isTexture ? texture(name, given as unknown as GPUTexture) : pixels(name, given);
  if (region.header?.slice(parameter.dimensions, 3).some((size) => size > 1)) throw failure("argument", `the image for \`${name}\` has more dimensions than its type`);
  return region;
}

function position(name: string, what: string, given: unknown, choices: string[]): number {
  if (choices.includes(given as string)) return choices.indexOf(given as string);
  throw failure("argument", `for \`${name}\`, ${String(given)} is not ${what}`, `it may be ${choices.join(", ")}`);
}

/** An exported job gives its bits. */
function sampler(name: string, given: unknown): DataView {
  if (given instanceof ArrayBuffer && given.byteLength === 4) return viewOf(given.slice(0));
  if (!isObject(given) || isBuffer(given) || typeof (given.normalized ?? false) !== "boolean") {
    throw failure("argument", `\`${name}\` takes a sampler, but is given ${kindOf(given)}`, 'write `{ normalized: false, addressing: "CLAMP_TO_EDGE", filter: "NEAREST" }`');
  }
  // A `GPUSampler` has no keys of its own, and would pass for the default.
  checkKeys("argument", "a sampler", "label" in given ? { label: 0 } : given, ["normalized", "addressing", "filter"]);
  const addressing = position(name, "an addressing mode", given.addressing ?? "CLAMP_TO_EDGE", ADDRESSING);
  const filter = position(name, "a filter", given.filter ?? "NEAREST", FILTERS);
  return viewOf(Uint32Array.of(Number(given.normalized ?? false) | (addressing << 1) | (0x10 << filter)));
}

/** Its header, and the bytes of its pixels. */
function describe(name: string, sizes: number[], order: unknown, channel: unknown): { header: number[]; size: number } {
  const orderAt = position(name, "a channel order", order, Object.keys(ORDERS));
  const channelAt = position(name, "a channel type", channel, Object.keys(CHANNELS));
  const isPacked = /5|0$/.test(channel as string);
  const pixelBytes = Object.values(CHANNELS)[channelAt] * (isPacked ? 1 : Object.values(ORDERS)[orderAt]);
  return { header: [...sizes, FIRST_ORDER + orderAt, FIRST_CHANNEL + channelAt, 0, 0, 0], size: sizes.reduce((all, size) => all * size, pixelBytes) };
}

function pixels(name: string, given: unknown): Region {
  if (!isObject(given) || !isBuffer(given.pixels)) {
    throw failure("argument", `\`${name}\` takes an image, but is given ${kindOf(given)}`, "give a GPUTexture, or `{ pixels: buffer, width, height, order, channel }`");
  }
  checkKeys("argument", "an image", given, ["pixels", "width", "height", "depth", "layers", "order", "channel"]);
  const { pixels: source, width, height, depth, layers } = given;
  // The layers of an array count as its next dimension.
  const sizes = height === undefined ? [width, layers ?? 1, depth ?? 1] : [width, height, depth ?? layers ?? 1];
  const image = describe(name, sizes.map((size) => wholeNumber("argument", `the size of \`${name}\``, size, 1)), given.order, given.channel);
  const needed = Math.ceil(image.size / 4) * 4;
  if (source.size < needed) throw failure("argument", `the buffer for \`${name}\` has ${source.size} bytes, and its image takes ${needed}`);
  return { name, source, offset: 0, ...image };
}

function texture(name: string, source: GPUTexture): Region {
  const { width, height, depthOrArrayLayers: depth, format } = source;
  const [, order, bits, kind] = FORMAT.exec(format) ?? [];
  if (!kind || source.sampleCount > 1) {
    throw failure("argument", `for \`${name}\`, OpenCL has no image like a ${source.sampleCount > 1 ? "multisampled" : format} texture`, "use a format such as rgba8unorm or rgba32float");
  }
  const channel = kind === "float" ? (bits === "16" ? "HALF_FLOAT" : "FLOAT") : `${{ sint: "SIGNED", uint: "UNSIGNED" }[kind] ?? kind.toUpperCase()}_INT${bits}`;
  const image = describe(name, [width, height, depth], order.toUpperCase(), channel);
  const bytesPerRow = image.size / height / depth;
  const copy: Region["copy"] = (encoder, buffer, start, isBack) => {
    const rows = bytesPerRow % ROW_ALIGN === 0 ? height : 1;
    for (let row = 0; row < height * depth; row += rows) {
      const there = { texture: source, origin: [0, row % height, Math.floor(row / height)] };
      const here = { buffer, offset: start + row * bytesPerRow, ...(rows > 1 && { bytesPerRow }) };
      if (isBack) encoder.copyBufferToTexture(here, there, [width, rows]);
      else encoder.copyTextureToBuffer(there, here, [width, rows]);
    }
  };
  return { name, source, offset: 0, ...image, copy };
}

function fit(device: GPUDevice, { wgsl, textures = [] }: Recipe, args: Given[]): Textured | undefined {
  const { maxStorageTexturesPerShaderStage: mostWritten, maxSampledTexturesPerShaderStage: mostRead } = device.limits;
  const regions = textures.map((it) => args[it.parameter] as Region);
  const all = textures.flatMap((it, at) => (regions[at].copy && bound(device, regions[at], it)) ?? []);
  const written = textures.filter((it) => it.is_written).length;
  if (all.length < textures.length || written > mostWritten || textures.length - written > mostRead) return undefined;
  const declare = (code: string, { binding }: TextureBinding, at: number) => code.replace(RegExp(`^(@group\\(0\\) @binding\\(${binding}\\) .*<)\\w+`, "m"), `$1${all[at].format}`);
  return {
    code: textures.reduce(declare, wgsl.join("\n")),
    layouts: textures.map(({ binding }, at) => ({ binding, visibility: COMPUTE_STAGE, ...all[at].layout })),
    bindTextures: () => textures.map(({ binding, dimension }, at) => ({ binding, resource: (regions[at].source as GPUTexture).createView({ dimension, mipLevelCount: 1 }) })),
  };
}

function bound({ features }: GPUDevice, region: Region, { dimension, is_written, texels }: TextureBinding): BoundTexture | undefined {
  const [name, source] = [region.name, region.source as GPUTexture];
  const { format, usage } = source;
  const kind = format.replace(/.*\d/, "");
  const isInteger = kind.endsWith("int");
  if (![kind, "any", isInteger ? "integer" : "float"].includes(texels)) {
    throw failure("argument", `\`${name}\` has the format ${format}, and the kernel takes its pixels for ${texels}`, "OpenCL leaves that undefined");
  }
  const isStorable = STORABLE.test(format) || (format === "bgra8unorm" && features.has("bgra8unorm-storage"));
  if (!dimension.startsWith(source.dimension) || !(is_written ? isStorable && usage & STORAGE_BINDING : usage & TEXTURE_BINDING)) return undefined;
  if (is_written) return { format, layout: { storageTexture: { format, viewDimension: dimension } } };
  const sampleType = (isInteger ? kind : "unfilterable-float") as GPUTextureSampleType;
  return { format: { sint: "i32", uint: "u32" }[kind] ?? "f32", layout: { texture: { sampleType, viewDimension: dimension } } };
}
