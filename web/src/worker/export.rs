//! Exports, which a module of their own makes.

use super::modules::{ExportModule, Modules};
use crate::protocol::{self, Reply};
use clport_job::Bundle;
use wasm_bindgen::JsCast;

pub async fn export(bundle: &Bundle, modules: &Modules) -> Reply {
    let refusal = |reason: &str| Reply::Exported(Err(reason.into()));
    if bundle.is_host() {
        return refusal(
            "this is a host program. Open one of its launches as a job, and export that.",
        );
    }
    let Ok(module) = modules.export().await else {
        return refusal(
            "a part of the page could not be fetched. Check the connection, and try again.",
        );
    };
    match module.unchecked_into::<ExportModule>().files(&protocol::encode(bundle)) {
        Ok(files) => Reply::Exported(protocol::decode(&files)),
        Err(thrown) => Reply::Crashed(thrown.as_string().unwrap_or_else(|| format!("{thrown:?}"))),
    }
}
