//! The desktop build: `clport serve` adds its jobs and the machine's own OpenCL driver.

use super::{App, Running};
use crate::page::browser::describe;
use crate::protocol::Checked;
use clport_job::{Bundle, Engine, Missing};
use clport_source::{Code, Diagnostic};
use leptos::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Headers, RequestInit, Response, UrlSearchParams};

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
                Err(error) => self.complain(error.message),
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
        let bundle = self.bundle.get_untracked();
        let waiting = Running { engine: Some(Engine::Opencl), fraction: None };
        self.set_running(waiting);
        spawn_local(async move {
            let answer = call("api/opencl", serde_json::to_string(&bundle).ok()).await;
            if self.running.get_untracked() != Some(waiting) {
                return;
            }
            self.running.set(None);
            match answer {
                Ok(outcome) => {
                    self.run_with((*self.bundle.read_untracked() == bundle).then_some(outcome))
                }
                Err(error) => self.finish(Checked::failed(error)),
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
    serde_json::from_slice(call(path, None).await?.as_bytes()).map_err(failure)
}

/// A `POST` if there is a body.
async fn call(path: &str, body: Option<String>) -> Result<String, Diagnostic> {
    let exchange = async {
        let (request, headers) = (RequestInit::new(), Headers::new()?);
        headers.set("Authorization", &format!("Bearer {}", token().unwrap_or_default()))?;
        if let Some(body) = body {
            headers.set("Content-Type", "application/json")?;
            request.set_method("POST");
            request.set_body(&body.into());
        }
        request.set_headers(&headers);
        let response: Response =
            JsFuture::from(window().fetch_with_str_and_init(path, &request)).await?.into();
        let text = JsFuture::from(response.text()?).await?;
        if response.ok() {
            Ok(text.as_string().unwrap_or_default())
        } else {
            Err::<_, JsValue>(text)
        }
    };
    exchange.await.map_err(|error| failure(describe(error)))
}
