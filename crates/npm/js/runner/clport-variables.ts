/** The variables of one program. A built module imports this only if it has any. */

import type { Variables } from "./data.js";
import { Usage } from "./device.js";

/** Gives the buffer of each device, and a function that puts their first values back. */
export function variables(): [Variables, (device: GPUDevice) => void] {
  const kept = new WeakMap<GPUDevice, [GPUBuffer, number[]]>();
  function reset(device: GPUDevice): void {
    const [buffer, words] = kept.get(device) ?? [];
    if (!buffer || !words) return;
    const content = new Uint32Array(buffer.size / 4);
    content.set(words);
    device.queue.writeBuffer(buffer, 0, content);
  }
  const bufferOf: Variables = (device, { words, bytes }) => {
    const known = kept.get(device);
    if (known) return known[0];
    const buffer = device.createBuffer({ size: bytes, usage: Usage.STORAGE | Usage.COPY_DST });
    kept.set(device, [buffer, words]);
    reset(device);
    return buffer;
  };
  return [bufferOf, reset];
}
