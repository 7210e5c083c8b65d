//! The desktop build: `clport serve` adds its jobs and the machine's own OpenCL driver.

use super::{App, Running, sentence};
use crate::page::browser::describe;
use crate::protocol::Checked;
use clport_job::{Bundle, Engine, Missing, Outcome};
use clport_source::{Code, Diagnostic};
use leptos::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{AbortController, AbortSignal, Headers, RequestInit, Response, UrlSearchParams};

const OLD_TOKEN: &str = "`clport serve` does not know the token in this address";

#[derive(Clone, Deserialize)]
pub struct Desktop {
    /// The device's name.
    pub opencl: Result<String, Missing>,
    pub jobs: Vec<String>,
}

impl App {
    pub(super) async fn find_desktop(self) {
        if token().is_some() {
            match get("api/info").await {
                Ok(desktop) => self.desktop.set(Some(desktop)),
                Err(Diagnostic { message, hints, .. }) => {
                    self.server_fault.set(Some(format!("{message}. {}", sentence(&hints.concat()))))
                }
            }
        }
    }

    pub(super) async fn served_job(self, number: &str) -> Result<Bundle, Diagnostic> {
        let number = number.parse::<usize>().ok().filter(|_| token().is_some());
        let absent = Diagnostic::error(
            Code::Job,
            "this address names a job of `clport serve`, which is not here",
        );
        get(&format!("api/jobs/{}", number.ok_or(absent)?)).await
    }

    /// The kernel runs as native code, so only a click may call this.
    pub fn run_natively(self) {
        if !self.session.read_value().document().awaits_guess() {
            return self.ask_server();
        }
        self.run();
        self.next_run_is_native.set_value(true);
    }

    pub(super) fn ask_server(self) {
        let (bundle, revision) = (self.bundle(), self.revision.get_untracked());
        self.set_running(Running { engine: Some(Engine::Opencl), fraction: None });
        let request = AbortController::new().expect("every browser has one");
        let signal = request.signal();
        self.native_run.set_value(Some(request));
        spawn_local(async move {
            let body = serde_json::to_string(&bundle).ok();
            let answer = call("api/opencl", body, Some(&signal)).await;
            if signal.aborted() {
                return;
            }
            self.native_run.set_value(None);
            match answer {
                _ if revision != self.revision.get_untracked() => self.running.set(None),
                Ok(outcome) => self.run_with(Some(outcome)),
                // The worker finds the same errors in the job, and says where they are.
                Err(error) if error.code == Code::Job => {
                    let outcome = Ok::<_, Missing>(Outcome::failed("", error));
                    self.run_with(serde_json::to_string(&outcome).ok())
                }
                Err(error) => self.fail(Checked::failed(error)),
            }
        });
    }
}

fn token() -> Option<String> {
    UrlSearchParams::new_with_str(&window().location().search().ok()?).ok()?.get("token")
}

fn failure(reason: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Code::Engine, format!("`clport serve` did not answer: {reason}"))
        .hint("if it has ended, start it again and open the address that it prints")
}

async fn get<T: DeserializeOwned>(path: &str) -> Result<T, Diagnostic> {
    serde_json::from_slice(call(path, None, None).await?.as_bytes()).map_err(failure)
}

/// A `POST` if there is a body.
async fn call(
    path: &str,
    body: Option<String>,
    signal: Option<&AbortSignal>,
) -> Result<String, Diagnostic> {
    let exchange = async {
        let (request, headers) = (RequestInit::new(), Headers::new()?);
        headers.set("Authorization", &format!("Bearer {}", token().unwrap_or_default()))?;
        if let Some(body) = body {
            headers.set("Content-Type", "application/json")?;
            request.set_method("POST");
            request.set_body(&body.into());
        }
        request.set_headers(&headers);
        request.set_signal(signal);
        let response: Response =
            JsFuture::from(window().fetch_with_str_and_init(path, &request)).await?.into();
        let text = JsFuture::from(response.text()?).await?;
        Ok::<_, JsValue>((response.status(), text.as_string().unwrap_or_default()))
    };
    match exchange.await.map_err(|error| failure(describe(error)))? {
        (200, text) => Ok(text),
        (401, _) => Err(Diagnostic::error(Code::Engine, OLD_TOKEN)
            .hint("open the address that it printed when it last started")),
        (422, faults) => Err(Diagnostic::error(Code::Job, faults)),
        (_, why) => Err(Diagnostic::error(Code::Engine, format!("`clport serve` refused: {why}"))),
    }
}
