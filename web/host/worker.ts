/** A worker: the first message is the compiled module, the rest are requests. A string reports a crash. */

import init, { answer } from "bindings";

const crash = (reason: unknown): void => postMessage(String(reason));
let queue: Promise<unknown> = Promise.resolve();

addEventListener("message", ({ data }: MessageEvent<WebAssembly.Module | Uint8Array>) => {
  queue = queue.then(() => (data instanceof Uint8Array ? answer(data) : init({ module_or_path: data }))).catch(crash);
});
addEventListener("unhandledrejection", (event) => crash(event.reason));
