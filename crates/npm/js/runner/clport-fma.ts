/**
 * Tries once whether a device rounds `fma` once. A built module imports this only if a kernel uses `fma`.
 *
 * A driver that takes an `fma` apart may or may not join it again, by what else uses the product and by where each
 * operand is kept. Shaders use only the form of `lone_fma_f32` in the library, whose product nothing else can use. So it
 * is enough to try that form with each operand as a literal, as a uniform value, and as a value of the invocation's own.
 */

import type { Trial } from "./data.js";
import { Usage } from "./device.js";

const [ULP, LARGE] = [2 ** -23, 2 ** 127];
/** Each is a, b, c, and a * b + c when it is rounded once, to the nearest. */
const CASES = [
  [1 + ULP, 1 + ULP, -1 - 2 * ULP, ULP * ULP],
  // The product is a tie, which an addend breaks that a `double` could not hold beside it.
  [1 + 2 ** -12, 1 + 2 ** -12, 2 ** -80, 1 + 2 ** -11 + ULP],
  [1 + ULP, 1.5, -(2 ** -80), 1.5 + ULP],
  [LARGE, 3, -1.5 * LARGE, 1.5 * LARGE],
];
const PLACES = 3;
const MIXES = PLACES ** 3;
const MAP_MODE_READ = 1;

function shader(): string {
  const sums = CASES.flatMap((numbers, at) =>
    Array.from({ length: MIXES }, (_, mix) => {
      const operands = [0, 1, 2].map((lane) => [`f32(${numbers[lane].toExponential()})`, `given[${at}][${lane}]`, `own[${at} + id.x][${lane}]`][Math.floor(mix / PLACES ** lane) % PLACES]);
      // A zero of its own keeps each from being merged with another.
      return `sums[${at * MIXES + mix}] = lone(${operands}, zeros[${mix}].x);`;
    }),
  );
  return `@group(0) @binding(0) var<uniform> given: array<vec4f, ${CASES.length}>;
@group(0) @binding(1) var<storage> own: array<vec4f>;
@group(0) @binding(2) var<uniform> zeros: array<vec4u, ${MIXES}>;
@group(0) @binding(3) var<storage, read_write> sums: array<f32>;
fn lone(a: f32, b: f32, c: f32, zero: u32) -> f32 { return fma(bitcast<f32>(bitcast<u32>(a) ^ (bitcast<u32>(c) & zero)), b, c); }
@compute @workgroup_size(64) fn main(@builtin(global_invocation_id) id: vec3u) { if id.x < arrayLength(&own) / ${CASES.length} { ${sums.join("\n")} } }`;
}

async function roundsOnce(device: GPUDevice): Promise<boolean> {
  const pipeline = await device.createComputePipelineAsync({ layout: "auto", compute: { module: device.createShaderModule({ code: shader() }) } });
  const [numbers, size] = [Float32Array.from(CASES.flat()), 4 * CASES.length * MIXES];
  const usage = Usage.STORAGE | Usage.UNIFORM | Usage.COPY_SRC | Usage.COPY_DST;
  const [given, zeros, sums] = [numbers.byteLength, 16 * MIXES, size].map((size) => device.createBuffer({ size, usage }));
  const staging = device.createBuffer({ size, usage: Usage.MAP_READ | Usage.COPY_DST });
  try {
    device.queue.writeBuffer(given, 0, numbers);
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    const entries = [given, given, zeros, sums].map((buffer, binding) => ({ binding, resource: { buffer } }));
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
    pass.dispatchWorkgroups(1);
    pass.end();
    encoder.copyBufferToBuffer(sums, 0, staging, 0, size);
    device.queue.submit([encoder.finish()]);
    await staging.mapAsync(MAP_MODE_READ);
    return new Float32Array(staging.getMappedRange()).every((sum, at) => sum === CASES[Math.floor(at / MIXES)][3]);
  } finally {
    for (const buffer of [given, zeros, sums, staging]) buffer.destroy();
  }
}

const trials = new WeakMap<GPUDevice, Trial>();

export function tryFma(device: GPUDevice): Trial {
  const known = trials.get(device);
  if (known) return known;
  // Whatever goes wrong, software is right; and the launch will say if the device is lost.
  const trial: Trial = { fuses: 0, done: roundsOnce(device).then((fuses) => (trial.fuses = Number(fuses)), Boolean) };
  trials.set(device, trial);
  return trial;
}
