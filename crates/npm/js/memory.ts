/** The buffers behind one launch's bindings: the caller's, and those made for it. */

import { checkSize, Usage } from "./device.js";
import { failure } from "./error.js";
import type { Binding } from "./types.js";

/** One of the caller's buffers, as the planner sees it. An image has a header. */
export interface Planned {
  name: string;
  bytes: number;
  header: number[];
}

/** A buffer that cannot be bound as it is, and the place of its copy. */
interface Staged {
  own: GPUBuffer;
  copy: GPUBuffer;
  offset: number;
  bytes: number;
  isWritten: boolean;
}

const wholeWords = (bytes: number): number => Math.ceil(bytes / 4) * 4;

export class Memory {
  readonly #made: GPUBuffer[] = [];
  readonly #staged: Staged[] = [];

  /** `planned` has an entry for each parameter, and `given` the caller's buffers by name. */
  constructor(
    private readonly device: GPUDevice,
    private readonly planned: (Planned | null)[],
    private readonly given: Map<string, GPUBuffer>,
  ) {}

  /** It starts as zeros, with `content` at its start. */
  allocate(bytes: number, content: ArrayLike<number> = [], usage = Usage.STORAGE | Usage.COPY_SRC): GPUBuffer {
    const buffer = this.device.createBuffer({ size: wholeWords(Math.max(bytes, 1)), usage: usage | Usage.COPY_DST });
    this.#made.push(buffer);
    if (content.length > 0) this.device.queue.writeBuffer(buffer, 0, Uint8Array.from(content));
    return buffer;
  }

  argument(parameter: number, { access, min_bytes }: Binding): GPUBuffer {
    const planned = this.planned[parameter];
    if (!planned) return this.allocate(min_bytes);
    const { name, bytes, header } = planned;
    checkSize(this.device, `the buffer for \`${name}\``, header.length + bytes);
    if (header.length > 0) {
      const copy = this.allocate(Math.max(header.length + bytes, min_bytes));
      this.#stage(planned, copy, 0, access, "an image is copied to a buffer that also holds its format");
      return copy;
    }
    if (bytes < min_bytes) throw failure("argument", `the buffer for \`${name}\` has ${bytes} bytes, and one element takes ${min_bytes}`);
    return this.#own(planned, ["STORAGE"], "a kernel's buffers are storage buffers");
  }

  pool({ parts, bytes, access, min_bytes }: Binding & { content: "pool" }): GPUBuffer {
    checkSize(this.device, parts.length > 0 ? `the binding that ${parts.length} buffers share` : "the stand-in for local memory", bytes);
    const pool = this.allocate(Math.max(bytes, min_bytes));
    const why = "the kernel has more buffers than the device's maxStorageBuffersPerShaderStage, so the smallest are copied into one";
    for (const { parameter, offset } of parts) {
      const planned = this.planned[parameter];
      if (planned) this.#stage(planned, pool, offset, access, why);
    }
    return pool;
  }

  copyIn(encoder: GPUCommandEncoder): void {
    for (const { own, copy, offset, bytes } of this.#staged) encoder.copyBufferToBuffer(own, 0, copy, offset, bytes);
  }

  copyOut(encoder: GPUCommandEncoder): void {
    for (const { own, copy, offset, bytes } of this.#staged.filter((it) => it.isWritten)) encoder.copyBufferToBuffer(copy, offset, own, 0, bytes);
  }

  destroy(): void {
    for (const buffer of this.#made) buffer.destroy();
  }

  #stage(planned: Planned, copy: GPUBuffer, offset: number, access: Binding["access"], why: string): void {
    const { header, bytes } = planned;
    const isWritten = access === "read_write";
    const own = this.#own(planned, isWritten ? ["COPY_SRC", "COPY_DST"] : ["COPY_SRC"], why);
    this.device.queue.writeBuffer(copy, offset, Uint8Array.from(header));
    this.#staged.push({ own, copy, offset: offset + header.length, bytes: wholeWords(bytes), isWritten });
  }

  #own({ name, bytes }: Planned, usages: (keyof typeof Usage)[], why: string): GPUBuffer {
    const buffer = this.given.get(name) as GPUBuffer;
    const what = `the buffer for \`${name}\``;
    const lacking = usages.filter((usage) => (buffer.usage & Usage[usage]) === 0);
    if (lacking.length > 0) throw failure("argument", `${what} needs the usage ${lacking.join(" and ")}`, why);
    if (buffer.size < bytes) throw failure("argument", `${what} has ${buffer.size} bytes, and its image takes ${bytes}`);
    return buffer;
  }
}
