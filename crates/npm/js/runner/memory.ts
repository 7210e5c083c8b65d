/** What stands behind each storage binding: the caller's buffer where WebGPU can bind it, and else a copy. */

import { type Given, isRegion, type Region } from "./arguments.js";
import { parametersOf } from "./choice.js";
import type { Binding, Recipe, Variables } from "./data.js";
import { Usage } from "./device.js";
import { failure } from "./error.js";
import { ALIGN, roundUp, type Store } from "./store.js";

type Copy = (encoder: GPUCommandEncoder) => void;

export interface Memory {
  /** One for each of the recipe's bindings, but for the uniform blocks. */
  resources: (GPUBufferBinding | undefined)[];
  /** By parameter: the byte of its binding at which it starts. */
  starts: number[];
  copiesIn: Copy[];
  copiesOut: Copy[];
}

/** One of the caller's buffers or images, as far as some `parameters` reach. */
type Span = Region & { parameters: number[]; place: number };

const HEADER_BYTES = 32;
/** As `clport_wgsl::PRINTF_BYTES`. */
const PRINTF_BYTES = 4 << 20;

export function placeAll(store: Store, recipe: Recipe, args: Given[], variables?: Variables): Memory {
  const memory: Memory = { resources: [], starts: [], copiesIn: [], copiesOut: [] };
  memory.resources = recipe.bindings.map((binding) => {
    const { content, min_bytes } = binding;
    if (content === "values") return undefined;
    if (content === "tables") return { buffer: store.buffer(binding, Math.max(4 * binding.words.length, min_bytes), binding.words) };
    if (content === "variables") return { buffer: (variables as Variables)(store.device, binding) };
    if (content === "printf" || content === "status") return { buffer: store.buffer(content, content === "printf" ? PRINTF_BYTES : 4) };
    return place(store, recipe, binding, args, memory);
  });
  return memory;
}

function place(store: Store, recipe: Recipe, binding: Binding, args: Given[], memory: Memory): GPUBufferBinding {
  const { limits } = store.device;
  const fitted = binding.content === "pool" && binding.bytes > 0 ? binding : undefined;
  const spans = spansOf(binding, args, binding.content === "pool" && !fitted);
  let bytes = 0;
  for (const span of spans) {
    span.place = fitted?.parts.find((part) => part.parameter === span.parameters[0])?.offset ?? roundUp(bytes, ALIGN);
    bytes = span.place + (span.header ? HEADER_BYTES : 0) + span.size;
    for (const at of span.parameters) memory.starts[at] = span.place + (args[at] as Region).offset - span.offset;
  }
  bytes = fitted?.bytes ?? bytes;
  const names = spans.flatMap((span) => span.parameters.map((at) => `\`${(args[at] as Region).name}\``)).join(", ");
  const limit = (["maxStorageBufferBindingSize", "maxBufferSize"] as const).find((name) => bytes > limits[name]);
  if (limit || bytes > (recipe.most_bytes ?? bytes)) {
    const hint = `ask for a higher limit, or ${spans.length > 1 ? "build it with `--same`" : "split the buffer"}`;
    throw failure("device-limit", `the binding for ${names} needs ${bytes} bytes, and ${limit ? `this device's ${limit} is ${limits[limit]}` : `the shader reaches ${recipe.most_bytes}`}`, hint);
  }

  const [only] = spans;
  // WGSL would not see a last element that is only partly there.
  if (spans.length === 1 && !fitted && !only.header && only.offset % limits.minStorageBufferOffsetAlignment === 0 && bytes % binding.min_bytes === 0) {
    return { buffer: withUsage(only, "STORAGE"), offset: only.offset, size: bytes };
  }
  const buffer = store.buffer(binding, roundUp(Math.max(bytes, 1), binding.min_bytes));
  for (const span of spans) {
    const isWritten = binding.access === "read_write" && span.parameters.some((at) => !recipe.unwritten?.includes(at));
    stage(store, span, buffer, isWritten, memory);
  }
  return { buffer };
}

/** Where the runner `places` them, ranges of one buffer stay together, so that they overlap as they did. */
function spansOf(binding: Binding, args: Given[], places: boolean): Span[] {
  const spans: Span[] = [];
  for (const at of parametersOf(binding)) {
    const given = args[at];
    if (!isRegion(given)) continue;
    const same = spans.find((it) => places && it.source === given.source);
    if (same && String(same.header) !== String(given.header)) throw failure("argument", `\`${same.name}\` and \`${given.name}\` are one buffer in two formats`);
    const span = same ?? spans[spans.push({ ...given, parameters: [], place: 0 }) - 1];
    const end = Math.max(span.offset + span.size, given.offset + given.size);
    span.offset = Math.min(span.offset, given.offset - (places ? given.offset % ALIGN : 0));
    span.size = end - span.offset;
    span.parameters.push(at);
  }
  return spans;
}

function stage(store: Store, span: Span, buffer: GPUBuffer, isWritten: boolean, { copiesIn, copiesOut }: Memory): void {
  const { offset, header, copy } = span;
  const [start, size] = [span.place + (header ? HEADER_BYTES : 0), roundUp(span.size, 4)];
  if (header) {
    const kept = store.constant(Uint32Array.from(header).buffer);
    copiesIn.push((encoder) => encoder.copyBufferToBuffer(kept.buffer, kept.offset, buffer, span.place, HEADER_BYTES));
  }
  const own = withUsage(span, "COPY_SRC");
  copiesIn.push((encoder) => (copy ? copy(encoder, buffer, start, false) : encoder.copyBufferToBuffer(own, offset, buffer, start, size)));
  if (!isWritten) return;
  withUsage(span, "COPY_DST");
  copiesOut.push((encoder) => (copy ? copy(encoder, buffer, start, true) : encoder.copyBufferToBuffer(buffer, start, own, offset, size)));
}

function withUsage({ name, source, copy }: Region, usage: keyof typeof Usage): GPUBuffer {
  // A texture's flags for copies are two bits lower.
  if (source.usage & (Usage[usage] >> (copy ? 2 : 0))) return source as GPUBuffer;
  throw failure("argument", `the ${copy ? "texture" : "buffer"} for \`${name}\` needs the usage ${usage} in this launch`);
}
