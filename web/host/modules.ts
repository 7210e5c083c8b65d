/** The WebAssembly modules. `MODULES`, in `crates/xtask/src/wasm.rs`, lists their crates. */

import { XzReadableStream } from "xz-decompress";
import { fetchFile } from "./files";

/** A module comes compressed with xz, except in a quick build. */
export async function compile(name: string): Promise<WebAssembly.Module> {
  const bytes = await fetchFile(`${name}.bin`);
  const isPlain = bytes[0] === 0;
  return WebAssembly.compile(isPlain ? bytes : await new Response(new XzReadableStream(new Blob([bytes]).stream())).arrayBuffer());
}

interface Bindings {
  default(from: { module_or_path: WebAssembly.Module }): Promise<unknown>;
}

/** Gives a module's exports. The first call loads it, and so does one after a failure. */
function onFirstUse<T extends Bindings>(name: string, bindings: () => Promise<T>): () => Promise<T> {
  let loaded: T | undefined;
  return async () => {
    if (loaded) return loaded;
    const [exports, module] = await Promise.all([bindings(), compile(name)]);
    await exports.default({ module_or_path: module });
    return (loaded = exports);
  };
}

/** Those that only some jobs need. `web/src/worker/modules.rs` is the other side. */
export const modules = {
  export: onFirstUse("export", () => import("bindings/export")),
  jpeg: onFirstUse("jpeg", () => import("bindings/jpeg")),
  program: onFirstUse("program", () => import("bindings/program")),
};
