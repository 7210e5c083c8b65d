/**
 * Proof that a launch ran to its end. On Metal, a command buffer that the system kills for running long
 * completes like any other, so a tiny dispatch counts each pass as it begins, and another as it ends.
 */

import { BUSY } from "./device.js";
import { failure } from "./error.js";
import type { Memory } from "./memory.js";

const SHADER = `@group(0) @binding(0) var<storage, read_write> count: u32;
@compute @workgroup_size(1) fn mark() { count++; }`;

/** Where the count of ends lies. Every device can bind a buffer from there. */
const ENDS = 256;
/** Not 0, which is what a read gives that the system dropped too. */
const FIRST_COUNT = 1;

const pipelines = new WeakMap<GPUDevice, GPUComputePipeline>();

export class Marker {
  readonly counts: GPUBuffer;
  readonly #pipeline: GPUComputePipeline;
  readonly #groups: GPUBindGroup[];

  constructor(
    private readonly device: GPUDevice,
    memory: Memory,
  ) {
    const make = () => device.createComputePipeline({ layout: "auto", compute: { module: device.createShaderModule({ code: SHADER }), entryPoint: "mark" } });
    this.#pipeline = pipelines.get(device) ?? make();
    pipelines.set(device, this.#pipeline);
    this.counts = memory.allocate(ENDS + 4);
    const layout = this.#pipeline.getBindGroupLayout(0);
    this.#groups = [0, ENDS].map((offset) => device.createBindGroup({ layout, entries: [{ binding: 0, resource: { buffer: this.counts, offset } }] }));
    this.reset();
  }

  reset(): void {
    for (const offset of [0, ENDS]) this.device.queue.writeBuffer(this.counts, offset, Uint32Array.of(FIRST_COUNT));
  }

  /** Adds `work` to `pass`, between the two marks. */
  around(pass: GPUComputePassEncoder, work: () => void): void {
    const mark = (group: GPUBindGroup): void => {
      pass.setPipeline(this.#pipeline);
      pass.setBindGroup(0, group);
      pass.dispatchWorkgroups(1);
    };
    mark(this.#groups[0]);
    work();
    mark(this.#groups[1]);
  }
}

/** Throws unless, by the bytes of a marker's `counts`, each pass that began has ended, and at least `passes` have. */
export function checkEnded(counts: Uint8Array, passes: number): void {
  const [begun, ended] = [0, ENDS].map((at) => new DataView(counts.buffer, counts.byteOffset).getUint32(at, true));
  if (begun !== ended || ended < FIRST_COUNT + passes) throw failure("engine", "the system stopped the launch before its end", BUSY);
}
