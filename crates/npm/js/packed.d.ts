/** The WebAssembly module, deflated and in base 64. `cargo xtask npm` writes it. */
declare const packed: string;
export default packed;
