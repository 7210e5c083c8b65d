//! Who may ask.

use super::{MAX_REQUEST_BYTES, Site};
use axum::extract::{Request, State};
use axum::http::{HeaderName, HeaderValue, StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use std::sync::Arc;

/// The address holds the token, and a click in a frame could be another site's doing.
const PRECAUTIONS: [(HeaderName, &str); 4] = [
    (header::REFERRER_POLICY, "same-origin"),
    (header::X_FRAME_OPTIONS, "DENY"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::CACHE_CONTROL, "no-store"),
];

fn text(request: &Request, name: HeaderName) -> Option<&str> {
    request.headers().get(name).map(|value| value.to_str().unwrap_or_default())
}

/// Another site's page can reach loopback, under its own origin or by making its name lead here.
pub async fn refuse_strangers(
    State(site): State<Arc<Site>>,
    request: Request,
    next: Next,
) -> Response {
    let host = text(&request, header::HOST).unwrap_or_default();
    let (name, port) = host.split_once(':').unwrap_or((host, "80"));
    if !["127.0.0.1", "localhost"].contains(&name) || port.parse() != Ok(site.port) {
        return (StatusCode::FORBIDDEN, "use the address that `clport serve` printed")
            .into_response();
    }
    if text(&request, header::ORIGIN).is_some_and(|it| it.strip_prefix("http://") != Some(host)) {
        return (StatusCode::FORBIDDEN, "pages of other sites are not served").into_response();
    }
    let length = text(&request, header::CONTENT_LENGTH).and_then(|it| it.parse::<u64>().ok());
    if length.is_some_and(|length| length > MAX_REQUEST_BYTES as u64) {
        let limit = MAX_REQUEST_BYTES >> 20;
        let why =
            format!("the request is over {limit} MiB: run a job this large with `clport check`");
        return (StatusCode::PAYLOAD_TOO_LARGE, why).into_response();
    }
    let mut response = next.run(request).await;
    response
        .headers_mut()
        .extend(PRECAUTIONS.map(|(name, it)| (name, HeaderValue::from_static(it))));
    response
}

pub async fn demand_token(State(site): State<Arc<Site>>, request: Request, next: Next) -> Response {
    let given = text(&request, header::AUTHORIZATION).and_then(|it| it.strip_prefix("Bearer "));
    if !given.is_some_and(|given| is_same_secret(given, &site.token)) {
        let why = "the token is wrong: open the address that `clport serve` printed";
        return (StatusCode::UNAUTHORIZED, why).into_response();
    }
    next.run(request).await
}

/// Takes as long wherever they differ.
fn is_same_secret(a: &str, b: &str) -> bool {
    a.len() == b.len() && a.bytes().zip(b.bytes()).fold(0, |differs, (a, b)| differs | (a ^ b)) == 0
}
