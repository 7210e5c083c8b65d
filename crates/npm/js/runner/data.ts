/** What the compiler tells the runner. `crates/tasks/src/build/data.rs` writes it. */

import type { Diagnostic } from "./api.js";

export type Triple = [number, number, number];

/** A type as C lays it out. A scalar is its name in OpenCL. */
export type Layout = string | Sequence | Fields;
export type Sequence = { name: string; size: number; element: Layout; length: number };
export type Fields = { name: string; size: number; fields: [name: string, offset: number, layout: Layout][]; is_union: boolean };

export type Parameter = { name: string } & (
  | { takes: "buffer"; align: number }
  | { takes: "local"; size: number }
  | { takes: "value"; layout: Layout }
  | { takes: "image"; dimensions: number }
  | { takes: "sampler" }
);

export interface Signature {
  name: string;
  parameters: Parameter[];
  required_group_size?: Triple;
  /** Its shaders may ask whether the device fuses. */
  has_fma?: boolean;
  /** The local size need not divide the global size. */
  uneven?: boolean;
  /** What its own `__local` arrays suggest for a local size that is chosen: in all, and in each dimension of several. */
  most_items: number;
  most_size: Triple;
}

/** A `printf` format, already parsed. An integer is cut to `bits` before it is shown. */
export type Format = (string | Conversion)[];
export type Conversion = { flags: string; width: number; precision?: number; letter: string; scalar: string; lanes: number; bits: number };

/** `clport_wgsl::recipe::Recipe` says what each part means. */
export interface Recipe {
  /** To be joined. Shaders share these. */
  wgsl: string[];
  entry_point: string;
  workgroup_size: Triple;
  items_per_workgroup: Triple;
  bindings: Binding[];
  textures?: TextureBinding[];
  constants?: Constant[];
  local_bytes?: number;
  unwritten?: number[];
  /** The `shapeOf` the one launch that it serves. */
  launch?: unknown;
  local?: Triple;
  any_group?: boolean;
  /** `takes_remainders`. */
  uneven?: boolean;
  last_id?: number;
  least_items?: number;
  sub_group_size?: number;
  most_bytes?: number;
  nullable?: number[];
  diagnostics?: Diagnostic[];
}

export type Binding = { binding: number; access: "uniform" | "read" | "read_write"; min_bytes: number } & (
  | { content: "buffer"; parameter: number }
  // With 0 `bytes`, the runner places the parts itself.
  | { content: "pool"; parts: { parameter: number; offset: number }[]; bytes: number }
  | { content: "tables"; words: number[] }
  | { content: "variables"; words: number[]; bytes: number }
  | { content: "values"; fields: Field[] }
  | { content: "printf" | "status" }
);

/** Gives the buffer that all kernels of a program share on a device. */
export type Variables = (device: GPUDevice, binding: { words: number[]; bytes: number }) => GPUBuffer;

export type Field = { offset: number } & (
  | { value: "argument"; parameter: number; bytes: number }
  | { value: "widened"; parameter: number; lanes: number; lane_bytes: number; signed: boolean }
  | { value: "start"; parameter: number; unit: number }
  | { value: "global_offset" | "global_size" | "first_item" | "items_left" | "first_group" | "num_groups" | "work_dim" | "zero" }
);

export interface TextureBinding {
  binding: number;
  parameter: number;
  dimension: GPUTextureViewDimension;
  is_written: boolean;
  texels: "any" | "float" | "integer" | "sint" | "uint";
}

export type Constant = { name: string } & (
  | { value: "group_size"; dimension: number }
  | { value: "length"; parameter: number; unit: number; stride: number }
  | { value: "order" | "channel"; parameter: number }
  | { value: "fuses" }
);

/** Of whether a device rounds `fma` once. `fuses` is 0 at least until it is `done`. */
export interface Trial {
  fuses: number;
  done: Promise<unknown>;
}

/** Dimensions past the last have size 1 and offset 0. */
export interface WorkSize {
  dimensions: number;
  global: Triple;
  local: Triple;
  offset: Triple;
  diagnostics?: Diagnostic[];
}
