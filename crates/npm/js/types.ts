/** The package's public types. Programs depend on them: add, but never rename. */

import type { Argument, BoundKernel, Diagnostic, Output, Sizes } from "./runner/api.js";

export type * from "./runner/api.js";

export interface CompileOptions {
  /** The source's path: diagnostics show it, and `#include` looks beside it. `kernel.cl` by default. */
  name?: string;
  /** As for `clBuildProgram`: `-DTILE=16 -I include`. */
  build?: string;
  /** The text of each file that the source may include, by path. */
  files?: Record<string, string>;
  /** The width of `size_t` and of pointers. 64 by default. */
  addressBits?: 32 | 64;
}

export interface TranslateOptions extends CompileOptions {
  /** The one kernel to translate. By default, all. */
  kernel?: string;
  /** Prefer the faster form to the more readable one. */
  optimize?: boolean;
}

export interface Translation {
  /** No diagnostic is an error. */
  ok: boolean;
  /** One for each kernel, in the source's order, but for any that has an error. */
  shaders: Shader[];
  diagnostics: Diagnostic[];
}

/** WGSL with its binding manifest, as `clport translate --json` gives them. */
export interface Shader {
  wgsl: string;
  kernel: string;
  entry_point: string;
  workgroup_size: [number, number, number];
  items_per_workgroup: [number, number, number];
  overrides: { name: string; meaning: string }[];
  bindings: Binding[];
}

export type Binding = { binding: number; name: string; access: "uniform" | "read" | "read_write"; min_bytes: number } & (
  | { content: "buffer"; parameter: number }
  | { content: "pool"; parts: { parameter: number; offset: number }[]; bytes: number }
  | { content: "tables"; words: number[] }
  | { content: "variables"; words: number[]; bytes: number }
  | { content: "values"; fields: Field[] }
  | { content: "printf" | "status" }
);

export type Field = { name: string; offset: number } & (
  | { value: "argument"; parameter: number; bytes: number }
  | { value: "widened"; parameter: number; lanes: number; lane_bytes: number; signed: boolean }
  | { value: "global_offset" | "global_size" | "first_group" | "num_groups" | "work_dim" | "zero" }
);

/** A compiled source. It keeps the shaders and pipelines of its launches for the next ones. */
export interface Program {
  /** Warnings and notes about the source. */
  readonly diagnostics: Diagnostic[];
  /** Submits the launch to the device's queue at once, and resolves when it has ended. */
  run(device: GPUDevice, launch: Launch): Promise<Output>;
  /** Makes the launch ready for command encoders of your own. */
  bind(device: GPUDevice, launch: Launch): Promise<BoundKernel>;
  /** Gives the variables of the program their first values again, after all that has been submitted. */
  resetVariables(device: GPUDevice): void;
}

export interface Launch extends Sizes {
  /** It may be left out where the source has one. */
  kernel?: string;
  /** In the kernel's order, or by parameter name. */
  args?: readonly Argument[] | { readonly [parameter: string]: Argument };
}
