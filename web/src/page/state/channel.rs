//! The page's end of a worker.

use super::App;
use crate::page::host;
use crate::protocol::{self, Reply, Request};
use js_sys::Uint8Array;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{ErrorEvent, MessageEvent};

/// A worker that starts when it is first needed, and again after it has been ended.
#[derive(Default)]
pub struct Channel(StoredValue<Option<Worker>, LocalStorage>);

struct Worker {
    worker: web_sys::Worker,
    _listener: Closure<dyn Fn(JsValue)>,
}

impl Channel {
    pub fn send(&self, request: &Request, app: App, receive: fn(App, Reply)) {
        let mut slot = self.0.write_value();
        let worker = slot.get_or_insert_with(|| Worker::start(app, receive));
        worker.worker.post_message(&protocol::encode(request)).expect("bytes can be posted");
    }

    /// Ends the worker, whatever it is doing.
    pub fn end(&self) {
        self.0.set_value(None);
    }
}

impl Worker {
    fn start(app: App, receive: fn(App, Reply)) -> Worker {
        let worker = host::with(host::Host::worker);
        let listener = Closure::<dyn Fn(JsValue)>::new(move |event| receive(app, reply(event)));
        worker.set_onmessage(Some(listener.as_ref().unchecked_ref()));
        worker.set_onerror(Some(listener.as_ref().unchecked_ref()));
        Worker { worker, _listener: listener }
    }
}

fn reply(event: JsValue) -> Reply {
    let Some(data) = event.dyn_ref().map(MessageEvent::data) else {
        let message = event.dyn_ref().map(ErrorEvent::message);
        return Reply::Crashed(message.unwrap_or("its script could not be loaded".into()));
    };
    match data.as_string() {
        Some(reason) => Reply::Crashed(reason),
        None => protocol::decode(&data.unchecked_into::<Uint8Array>().to_vec()),
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

/// What to tell the user when a worker crashed.
pub fn crash(reason: &str) -> clport_source::Diagnostic {
    clport_source::Diagnostic::error(
        clport_source::Code::Engine,
        format!("the worker crashed: {reason}"),
    )
    .hint("your text is safe; unless memory ran out, this is a fault in clport: please report it")
}
