//! The WebAssembly modules that a worker loads only for a job that needs them.

use crate::protocol::{self, Request};
use clport_job::jpeg;
use clport_source::{Code, Diagnostic};
use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// See `web/host/modules.ts`.
    pub type Modules;

    #[wasm_bindgen(method, catch)]
    async fn jpeg(this: &Modules) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub async fn program(this: &Modules) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(method, catch)]
    pub async fn export(this: &Modules) -> Result<JsValue, JsValue>;

    /// See `web/export/lib.rs`.
    pub type ExportModule;

    #[wasm_bindgen(method, catch)]
    pub fn files(this: &ExportModule, bundle: &Uint8Array) -> Result<Vec<u8>, JsValue>;

    /// See `web/program/lib.rs`.
    pub type ProgramModule;

    #[wasm_bindgen(method)]
    pub fn check(this: &ProgramModule, bundle: &Uint8Array) -> Vec<u8>;
    #[wasm_bindgen(method)]
    pub async fn run(
        this: &ProgramModule,
        bundle: &Uint8Array,
        first_kept: usize,
        emit: &Closure<dyn Fn(Vec<u8>)>,
    );

    type Jpeg;

    #[wasm_bindgen(method)]
    fn decode(this: &Jpeg, file: &[u8]) -> Vec<u8>;
}

/// Reading a job cannot wait for the network, so this comes first.
pub async fn load_for(request: &Request, modules: &Modules) {
    let (bundle, arrival) = match request {
        Request::Analyse { document, arrival, .. } => (document.bundle(), arrival.as_ref()),
        Request::Run { bundle, .. } => (bundle, None),
        Request::Builtins | Request::Export(_) | Request::Trace(..) | Request::Inspect { .. } => {
            return;
        }
    };
    let arrived = arrival.iter().flat_map(|arrival| &arrival.files).map(|(_, file)| file);
    if bundle.files.values().chain(arrived).any(|file| jpeg::is_one(file)) {
        let module = modules.jpeg().await.map(JsValue::unchecked_into::<Jpeg>);
        jpeg::lend(move |file| match &module {
            Ok(module) => protocol::decode(&module.decode(file)),
            Err(_) => Err(Diagnostic::error(Code::Job, "the JPEG decoder could not be fetched")
                .hint("check the connection, and reload the page")),
        });
    }
}
