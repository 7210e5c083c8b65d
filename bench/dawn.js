/**
 * Times jobs in Dawn, Chrome's WebGPU, as `clport export` and `clport build` give them by default, and holds their results
 * against the native driver's. docs/performance.md has the commands. Its argument is the output of `clport bench --json`.
 */

import { execFile } from "node:child_process";
import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";

/** @typedef {{ job: string, runs: { engine: string, kernel_ms?: number }[], diagnostics: { code: string, severity: string, message: string }[] }} Report */
/** @typedef {{ report: Report, text: string, folder: string, ms: number[], saved: string[][] }} Job */
/** @typedef {import("clport").BoundKernel} Bound */
/** @typedef {Record<string, { bind(device: GPUDevice, launch: object): Promise<Bound> }>} Kernels */

const { CLPORT = "clport", DAWN = "webgpu" } = process.env;
/** A kernel runs in batches for so long, and the first batch warms the device up. */
const [TIMED_MS, RUNS] = [200, 10];
/** A fused multiply-add may move this share of the rounded pixels. */
const SLIGHT = 1 / 200;

/** Its output, even if it finds a fault. @param {string[]} words */
const clport = (...words) => promisify(execFile)(CLPORT, words).catch((error) => (error.stdout ? error : Promise.reject(error))).then((it) => String(it.stdout));
/** @param {string[]} parts */
const load = (...parts) => import(pathToFileURL(path.join(...parts)).href);

/** @param {Job[]} jobs @param {(job: Job) => Promise<unknown>} work */
async function onAllCores(jobs, work) {
  const left = jobs.values();
  await Promise.all(Array.from({ length: os.availableParallelism() }, async () => { for (const job of left) await work(job); }));
}

/** @param {Job} job */
async function prepare({ report, text, folder }) {
  await clport("export", report.job, "-o", folder);
  await fs.writeFile(path.join(folder, "built.cl"), text.split("'''")[1]);
  await clport("build", path.join(folder, "built.cl"), "-o", path.join(folder, "built"));
  await fs.writeFile(path.join(folder, "package.json"), '{"type": "module"}');
}

/** The median time of its compute pass, by the device's timer. @param {GPUDevice} device @param {Bound} bound */
async function time(device, bound) {
  const querySet = device.createQuerySet({ type: "timestamp", count: 2 * RUNS });
  const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const [resolved, readable] = [QUERY_RESOLVE | COPY_SRC, MAP_READ | COPY_DST].map((usage) => device.createBuffer({ size: 16 * RUNS, usage }));
  /** @type {number[]} */
  const times = [];
  for (const start = performance.now(); times.length <= RUNS || performance.now() - start < TIMED_MS; ) {
    const encoder = device.createCommandEncoder();
    const begin = encoder.beginComputePass.bind(encoder);
    for (let run = 0; run < RUNS; run++) {
      encoder.beginComputePass = () => begin({ timestampWrites: { querySet, beginningOfPassWriteIndex: 2 * run, endOfPassWriteIndex: 2 * run + 1 } });
      bound.encode(encoder);
    }
    encoder.resolveQuerySet(querySet, 0, 2 * RUNS, resolved, 0);
    encoder.copyBufferToBuffer(resolved, 0, readable, 0, resolved.size);
    device.queue.submit([encoder.finish()]);
    await readable.mapAsync(GPUMapMode.READ);
    const stamps = [...new BigUint64Array(readable.getMappedRange())];
    readable.unmap();
    times.push(...Array.from({ length: RUNS }, (_, run) => Number(stamps[2 * run + 1] - stamps[2 * run]) / 1e6));
  }
  const counted = times.slice(RUNS).sort((a, b) => a - b);
  return counted[counted.length / 2];
}

/** Runs the job with its own kernel and then with the built one, and times each on what that run left. @param {GPUDevice} device @param {Job} job */
async function measure(device, { folder, ms, saved }) {
  const exported = await load(folder, "job.js");
  /** @type {Kernels[]} */
  const [own, built] = [await load(folder, "kernels.js"), await load(folder, "built/built.js")];
  // A module also exports its structs.
  const [[name, kernel]] = Object.entries(own).filter(([, it]) => it.bind);
  /** @type {Map<string, Uint8Array | undefined>} */
  const given = new Map();
  for (const buffer of exported.buffers) given.set(buffer.name, await exported.load(buffer.data));
  const inputs = Object.fromEntries([...given].filter(([, content]) => content));
  const [create, judged] = [device.createBuffer, /** @type {Buffer[][]} */ ([])];
  for (const bind of [kernel.bind, built[name].bind]) {
    // The job would free its launch and its buffers before they are timed.
    const [launches, later] = [/** @type {Bound[]} */ ([]), /** @type {(() => void)[]} */ ([])];
    /** @template {{ destroy(): void }} T @param {T} made */
    const keep = (made) => (later.push(made.destroy.bind(made)), Object.assign(made, { destroy() {} }));
    device.createBuffer = (it) => keep(create.call(device, it));
    kernel.bind = async (...it) => launches[launches.push(keep(await bind(...it))) - 1];
    const { buffers } = await exported.run({ device, buffers: inputs });
    ms.push(await time(device, launches[0]));
    device.createBuffer = create;
    later.forEach((destroy) => destroy());

    const bytesOf = (/** @type {ArrayBufferView} */ view) => Buffer.from(view.buffer, view.byteOffset, view.byteLength);
    const all = Object.values(buffers).map(bytesOf);
    if (judged.some((earlier) => earlier.every((bytes, at) => bytes.equals(all[at])))) continue;
    const changed = Object.keys(buffers).filter((key) => !inputs[key] || !bytesOf(inputs[key]).equals(bytesOf(buffers[key])));
    for (const key of changed) await fs.writeFile(path.join(folder, `${judged.length}-${key}.bin`), bytesOf(buffers[key]));
    saved.push(changed);
    judged.push(all);
  }
}

/** @param {Report} report */
function faults({ diagnostics }) {
  const isSlight = (/** @type {string} */ message) => {
    const [, some, all] = /in (\d+) of (\d+) elements/.exec(message.replaceAll(",", "")) ?? [];
    return Number(some) <= SLIGHT * Number(all);
  };
  return diagnostics.filter((it) => it.severity === "error" && !isSlight(it.message)).map((it) => it.message);
}

/** Has the native driver run the job, with Dawn's results as what it expects. @param {Job} job */
async function judge({ report, text, folder, saved }) {
  for (const [form, names] of saved.entries()) {
    const rules = names.map((name) => [name, RegExp(`^${name} = \\{(.*)\\}`, "m").exec(text.split("[compare]")[1] ?? "")?.[1] ?? "rounding = true"]);
    const lines = rules.filter(([, rule]) => !rule.includes("ignore")).map(([name, rule]) => `${name} = { file = "${form}-${name}.bin", ${rule} }`);
    await fs.writeFile(path.join(folder, "judged.toml"), `${text}\n[expect]\n${lines.join("\n")}\n`);
    const { diagnostics } = JSON.parse(await clport("check", path.join(folder, "judged.toml"), "--on", "opencl", "--json"));
    report.diagnostics.push(...diagnostics);
  }
}

/** @param {Job[]} jobs */
function table(jobs) {
  const rows = jobs.map(({ report, ms }) => {
    const [native, wgpu] = ["opencl", "wgpu"].map((engine) => report.runs.find((run) => run.engine === engine)?.kernel_ms ?? NaN);
    return { name: `\`${path.parse(report.job).name}\``, native: `${Math.round(1000 * native)} µs`, ratios: [wgpu, ...ms].map((it) => it / native) };
  });
  const means = [0, 1, 2].map((at) => Math.exp(rows.reduce((sum, { ratios }) => sum + Math.log(ratios[at]), 0) / rows.length));
  const lines = [...rows, { name: "geometric mean", native: "", ratios: means }].map(({ name, native, ratios }) => [name, native, ...ratios.map((it) => it.toFixed(2))]);
  return [["job", "OpenCL", "wgpu", "Dawn, exported", "Dawn, built"], ["---", ...Array(4).fill("---:")], ...lines].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

async function openDevice() {
  const { create, globals } = await import(DAWN);
  Object.assign(globalThis, globals, { fetch: async (/** @type {URL} */ url) => new Response(await fs.readFile(url)) });
  const gpu = /** @type {GPU} */ (create(["disable-dawn-features=timestamp_quantization"]));
  const adapter = /** @type {GPUAdapter} */ (await gpu.requestAdapter());
  const { maxBufferSize, maxStorageBufferBindingSize } = adapter.limits;
  // Dawn ends the device if its `GPU` is collected.
  return Object.assign(await adapter.requestDevice({ requiredLimits: { maxBufferSize, maxStorageBufferBindingSize }, requiredFeatures: ["timestamp-query"] }), { gpu });
}

const scratch = await fs.mkdtemp(path.join(os.tmpdir(), "clport-dawn-"));
/** @type {Report[]} */
const reports = (await fs.readFile(process.argv[2], "utf8")).trim().split("\n").map((line) => JSON.parse(line));
/** @type {Job[]} */
const jobs = await Promise.all(reports.map(async (report, at) => ({ report, text: await fs.readFile(report.job, "utf8"), folder: path.join(scratch, String(at)), ms: [], saved: [] })));
try {
  await onAllCores(jobs, prepare);
  const device = await openDevice();
  for (const job of jobs) await measure(device, job);
  console.log(table(jobs));
  await onAllCores(jobs, judge);
} finally {
  await fs.rm(scratch, { recursive: true });
}
const wrong = reports.flatMap((report) => faults(report).map((fault) => `${report.job}: ${fault}`));
console.log(wrong.join("\n") || "All results agree.");
process.exit(wrong.length > 0 ? 1 : 0);
