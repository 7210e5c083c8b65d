/** Starts the page, and lends it what is best done in JavaScript. `web/src/page/host.rs` is the other side. */

import init, { mount } from "bindings";
import { unzipSync, zipSync } from "fflate";
import { XzReadableStream } from "xz-decompress";
import { Editor, type Listener } from "./editor/editor";
import { setBuiltins } from "./editor/builtins";
import { deletePieces, readPieces, writePieces } from "./pieces";

const MAX_UNZIPPED_BYTES = 256 << 20;

function host(module: WebAssembly.Module) {
  return {
    setBuiltins,
    editor: (parent: HTMLElement, label: string, listener: Listener) => new Editor(parent, label, listener),
    worker(): Worker {
      const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
      worker.postMessage(module);
      return worker;
    },
    zip: (files: [string, Uint8Array][]) => zipSync(Object.fromEntries(files)),
    unzip(archive: Uint8Array): [string, Uint8Array][] {
      let total = 0;
      const files = unzipSync(archive, {
        filter(file) {
          total += Math.max(file.size, file.originalSize);
          if (total > MAX_UNZIPPED_BYTES) throw new Error("it holds more than 256 MiB");
          return !file.name.endsWith("/");
        },
      });
      return Object.entries(files);
    },
    readPieces,
    writePieces,
    deletePieces,
    showPicker: (select: HTMLSelectElement) => select.showPicker?.(),
    /** After a panic on this thread, nothing that Rust drew can be trusted to answer. */
    crashed(message: string): void {
      const banner = document.createElement("p");
      banner.className = "crashed";
      banner.role = "alert";
      banner.textContent = `The page met a fault of its own. Your work is saved: reload to go on. (${message})`;
      document.body.prepend(banner);
    },
  };
}

/** The module comes compressed with xz, except in a quick build. */
async function fetchModule(): Promise<ArrayBuffer> {
  const response = await fetch("clport.bin");
  if (!response.ok) throw new Error(`${response.url}: ${response.status} ${response.statusText}`);
  const bytes = await response.arrayBuffer();
  const isPlain = new Uint8Array(bytes)[0] === 0;
  return isPlain ? bytes : new Response(new XzReadableStream(new Blob([bytes]).stream())).arrayBuffer();
}

const splash = document.querySelector("#splash");
try {
  const module = await WebAssembly.compile(await fetchModule());
  await init({ module_or_path: module });
  mount(host(module));
  splash?.remove();
} catch (error) {
  splash?.querySelector("p")?.replaceChildren(`The playground could not start: ${String(error)}`);
}

// The desktop build has a token, and a new port each time: nothing to keep.
if (!new URLSearchParams(location.search).has("token")) {
  // Private windows refuse, and the page works without it.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
}
