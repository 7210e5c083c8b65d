/** What `web/src/lib.rs` exports, through wasm-bindgen. */
declare module "bindings" {
  export default function init(from: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  export function mount(host: object): void;
  export function answer(request: Uint8Array): Promise<void>;
}
