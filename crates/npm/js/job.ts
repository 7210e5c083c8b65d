/** A launch as a job file, so that it is checked and laid out by the code that does so for jobs. */

import { failure, kindOf } from "./error.js";
import type { Launch } from "./types.js";

export interface Signature {
  name: string;
  parameters: { name: string; takes: "buffer" | "image" | "value" }[];
}

const LAUNCH_KEYS = ["kernel", "global", "local", "offset", "args"];

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === "object" && value !== null;
/** Not `instanceof`: WebGPU for Node has no globals. */
const isBuffer = (value: unknown): value is GPUBuffer => isObject(value) && "mapAsync" in value;

export function checkKeys(launch: unknown): void {
  if (!isObject(launch)) throw failure("job", `a launch must be an object, and is ${kindOf(launch)}`);
  const stray = Object.keys(launch).find((key) => !LAUNCH_KEYS.includes(key));
  if (stray !== undefined) throw failure("job", `a launch has no key \`${stray}\``, `its keys are ${LAUNCH_KEYS.join(", ")}`);
  if (typeof (launch.kernel ?? "") !== "string") throw failure("job", `\`kernel\` must be a name, and is ${kindOf(launch.kernel)}`);
}

/** The job's text, and the caller's buffers by the names that they have in it. */
export function writeJob(launch: Launch, { name: kernel, parameters }: Signature): { job: string; buffers: Map<string, GPUBuffer> } {
  const declared = new Map<GPUBuffer, { name: string; entry: string }>();
  const declare = (name: string, buffer: GPUBuffer, description: object): string => {
    if (buffer.size === 0 || buffer.size % 4 !== 0) {
      throw failure("argument", `the buffer for \`${name}\` has ${buffer.size} bytes`, "WebGPU needs a multiple of 4, and more than 0");
    }
    const entry = toml(description, name);
    const first = declared.get(buffer) ?? { name, entry };
    if (first.entry !== entry) throw failure("argument", `\`${first.name}\` and \`${name}\` are one buffer in two formats`, "give each its own");
    declared.set(buffer, first);
    return first.name;
  };
  const argument = (given: unknown, parameter?: Signature["parameters"][number]): unknown => {
    // The planner reports an argument that has no parameter.
    if (!parameter) return 0;
    const { name, takes } = parameter;
    const wrong = (wanted: string, ...hints: string[]) => failure("argument", `\`${name}\` takes ${wanted}, but is given ${kindOf(given)}`, ...hints);
    if (takes === "image") {
      const { pixels, ...image } = isObject(given) ? given : { pixels: null };
      if (!isBuffer(pixels) || !("width" in image)) throw wrong("an image", "write `{ pixels: buffer, width, height, order, channel }`");
      return declare(name, pixels, { image });
    }
    if (isBuffer(given)) return declare(name, given, { type: "uchar", len: given.size });
    if (takes === "buffer" && given === null) return "NULL";
    if (takes === "buffer") throw wrong("a GPUBuffer or null", "put data into one with `device.createBuffer` and `device.queue.writeBuffer`");
    if (typeof given === "string" || given === undefined || given === null) throw wrong("a value");
    return given;
  };

  const given: unknown = launch.args ?? [];
  if (!isObject(given) || isBuffer(given)) throw failure("argument", `\`args\` must be a list or an object, and is ${kindOf(given)}`);
  const named = ([key, value]: [string, unknown]) => [key, argument(value, parameters.find(({ name }) => name === key))];
  const args = Array.isArray(given) ? Array.from(given, (it, at) => argument(it, parameters[at])) : Object.fromEntries(Object.entries(given).map(named));
  const entries = [...declared.values()].map(({ name, entry }) => `buffers.${JSON.stringify(name)} = ${entry}`);
  const job = [`code = ""`, `launch = [${toml({ ...launch, kernel, args }, "launch")}]`, ...entries].join("\n");
  return { job, buffers: new Map([...declared].map(([buffer, { name }]) => [name, buffer])) };
}

/** `path` says where the value is, for an error. */
function toml(value: unknown, path: string): string {
  if (typeof value === "number") return number(value);
  if (typeof value === "boolean") return String(value);
  if (typeof value === "bigint" || typeof value === "string") return JSON.stringify(String(value));
  if (value instanceof ArrayBuffer) return toml(new DataView(value), path);
  if (value instanceof DataView) {
    const hex = Array.from({ length: value.byteLength }, (_, at) => value.getUint8(at).toString(16).padStart(2, "0"));
    return `{ hex = "${hex.join("")}" }`;
  }
  if (!isObject(value) || isBuffer(value)) throw failure("argument", `\`${path}\` may not be ${kindOf(value)}`);
  if (Symbol.iterator in value) return `[${Array.from(value as Iterable<unknown>, (item, at) => toml(item, `${path}[${at}]`)).join(", ")}]`;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{ ${entries.map(([key, item]) => `${JSON.stringify(key)} = ${toml(item, `${path}.${key}`)}`).join(", ")} }`;
}

function number(value: number): string {
  if (Object.is(value, -0)) return "-0.0";
  if (Number.isSafeInteger(value)) return String(value);
  return value.toExponential().replace("Infinity", "inf").replace("NaN", "nan");
}
