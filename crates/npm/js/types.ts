/** The package's public types. Programs depend on them: add, but never rename. */

/* eslint-disable @typescript-eslint/no-empty-object-type -- These merge with WebGPU's types where a project has them, and stand in where it does not. */
declare global {
  interface GPUDevice {}
  interface GPUBuffer {}
  interface GPUCommandEncoder {}
}
/* eslint-enable @typescript-eslint/no-empty-object-type */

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

export interface Diagnostic {
  /** `syntax`, `argument`, `device-limit` and so on. Later releases may add more. */
  code: string;
  severity: "error" | "warning" | "note";
  message: string;
  file: string | null;
  line: number | null;
  column: number | null;
  /** The first is the place of the fault; the others explain it. */
  labels: Place[];
  hints: string[];
  /** Edits that mend the source. `start` and `end` count bytes of UTF-8. */
  fixes: (Place & { start: number; end: number; replacement: string })[];
}

/** Lines and columns count from 1. */
export interface Place {
  file: string;
  line: number;
  column: number;
  message: string;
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
  | { content: "values"; fields: Field[] }
  | { content: "printf" | "status" }
);

export type Field = { name: string; offset: number } & (
  | { value: "argument"; parameter: number; bytes: number }
  | { value: "widened"; parameter: number; lanes: number; lane_bytes: number; signed: boolean }
  | { value: "global_offset" | "first_group" | "num_groups" | "work_dim" | "zero" }
);

/** A compiled source. It keeps the shaders and pipelines of its launches for the next ones. */
export interface Program {
  /** Warnings and notes about the source. */
  readonly diagnostics: Diagnostic[];
  /** Submits the launch to the device's queue at once, and resolves when it has ended. */
  run(device: GPUDevice, launch: Launch): Promise<Output>;
  /** Makes the launch ready for command encoders of your own. */
  bind(device: GPUDevice, launch: Launch): Promise<BoundKernel>;
}

export interface Launch {
  /** It may be left out where the source has one. */
  kernel?: string;
  /** Work-items, in one to three dimensions. */
  global: number | readonly number[];
  /** The size of a group. If it is left out, clport chooses one. */
  local?: number | readonly number[];
  offset?: number | readonly number[];
  /** In the kernel's order, or by parameter name. */
  args?: readonly Argument[] | { readonly [parameter: string]: Argument };
}

export type Argument = GPUBuffer | null | { local: number } | { local_bytes: number } | Image | Sampler | Value;

/** A number, a list for a vector or array, an object for a struct, or the bytes of any of them. */
export type Value = number | bigint | boolean | ArrayBuffer | ArrayBufferView | readonly Value[] | { readonly [field: string]: Value };

export interface Image {
  /** Tightly packed, in the image's own format. */
  pixels: GPUBuffer;
  width: number;
  height?: number;
  depth?: number;
  layers?: number;
  /** `RGBA` for `CL_RGBA`, and so on. */
  order: string;
  /** `FLOAT` for `CL_FLOAT`, and so on. */
  channel: string;
}

export interface Sampler {
  normalized?: boolean;
  addressing?: "NONE" | "CLAMP_TO_EDGE" | "CLAMP" | "REPEAT" | "MIRRORED_REPEAT";
  filter?: "NEAREST" | "LINEAR";
}

/** One launch, which may be encoded any number of times. */
export interface BoundKernel {
  encode(encoder: GPUCommandEncoder): void;
  /** Waits for what has been submitted. Gives what it printed since the last call, or throws if it failed. */
  output(): Promise<Output>;
  /** Frees the buffers that clport made for it. Yours are left alone. */
  destroy(): void;
}

export interface Output {
  printf: string;
  /** Warnings and notes about the launch. */
  diagnostics: Diagnostic[];
}
