//! Exports a job in a worker of the playground. `web/src/worker/export.rs` loads and calls it.

#![cfg(target_arch = "wasm32")]

use clport_job::{Bundle, jpeg};
use clport_tasks::{Options, Prepared};
use serde_bytes::ByteBuf;
use wasm_bindgen::prelude::*;

/// The encoded files of an encoded job, or why there are none. A panic is thrown.
#[wasm_bindgen]
pub fn files(bundle: &[u8]) -> Vec<u8> {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_val(panic.to_string().into())));
    jpeg::lend(jpeg::decode);
    let bundle = postcard::from_bytes(bundle).expect("both ends are one build");
    postcard::to_allocvec(&export(&bundle)).expect("they are plain data")
}

fn export(bundle: &Bundle) -> Result<Vec<(String, ByteBuf)>, String> {
    // Any job in the page may be a stranger's.
    let options = Options { fill: true, untrusted: true, ..Options::default() };
    let prepared = Prepared::new(&bundle.name, &bundle.text, bundle, &options)
        .map_err(|_| "mend its errors first")?;
    let files = clport_tasks::export(&prepared, true).map_err(|error| error.message)?;
    Ok(files.into_iter().map(|file| (file.name, file.bytes.into())).collect())
}
