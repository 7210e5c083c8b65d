//! What the workers do. Nothing here touches the page.

mod analysis;
mod export;
mod fixes;
mod modules;
mod places;
mod program;
mod results;
mod runner;

pub use modules::Modules;

use crate::protocol::{self, Reply, Request};
use clport_job::Bundle;
use clport_tasks::{Options, Prepared};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::DedicatedWorkerGlobalScope;

pub async fn answer(request: Request, modules: &Modules) {
    std::panic::set_hook(Box::new(|panic| post(&Reply::Crashed(panic.to_string()))));
    modules::load_for(&request, modules).await;
    post(&match request {
        Request::Builtins => Reply::Builtins(builtins()),
        Request::Analyse { mut document, arrival, may_guess, known, launch, optimize } => {
            if let Some(arrival) = arrival {
                let opened = clport_document::open(&document, arrival, &known);
                *document = opened.document.clone();
                post(&Reply::Opened(Box::new(opened)));
            } else if may_guess && let Some(guessed) = clport_document::guess(&document, &known) {
                *document = guessed;
                post(&Reply::Guessed(document.clone()));
            }
            Reply::Analysed(match document.bundle() {
                host if host.is_host() => program::analyse(host, modules).await,
                job => analysis::analyse(job, launch, optimize),
            })
        }
        Request::Run { bundle, native, first_kept } if bundle.is_host() => {
            Reply::Checked(program::run(&bundle, native, first_kept, modules).await)
        }
        Request::Inspect { job, optimize } => Reply::Inspected(
            analysis::analyse(&job, 0, optimize).shader,
            runner::check(&job, None).await,
        ),
        Request::Run { bundle, native, .. } => Reply::Checked(runner::check(&bundle, native).await),
        Request::Trace(group, moment) => Reply::Traced(runner::trace(group, moment)),
        Request::Export(bundle) => export::export(&bundle, modules).await,
    });
}

fn post(reply: &Reply) {
    let bytes = protocol::encode(reply);
    let scope: DedicatedWorkerGlobalScope = js_sys::global().unchecked_into();
    let posted = scope.post_message_with_transfer(&bytes, &js_sys::Array::of1(&bytes.buffer()));
    posted.expect("bytes can be posted");
}

/// Any job in the page may be a stranger's.
fn options(fill: bool) -> Options {
    Options { fill, untrusted: true, ..Options::default() }
}

fn prepare(bundle: &Bundle, options: Options) -> Result<Prepared, Box<clport_job::Report>> {
    Prepared::new(&bundle.name, &bundle.text, bundle, &options)
}

fn builtins() -> String {
    #[derive(Serialize)]
    struct Builtin {
        name: String,
        signature: String,
        about: &'static str,
    }
    let catalog = clport_front::builtins::catalog().into_iter();
    let builtins =
        catalog.map(|it| Builtin { name: it.name, signature: it.signature, about: it.doc });
    serde_json::to_string(&builtins.collect::<Vec<_>>()).expect("they are plain text")
}
