//! Who may use each route. The routes are read from the router itself, so none can be missed.

use std::collections::BTreeSet;

use base64::prelude::{BASE64_STANDARD, Engine};
use tokenglass_server::router;

use crate::support::{
    ADMIN, Answer, Call, INGEST, READ, READ_WITH_PUNCTUATION, STRANGER, TOKENS, TestCollector,
};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Audience {
    Anyone,
    /// Holds no data, so it needs no token.
    Page,
    Readers,
    Exporters,
    Admins,
}

const ROUTES: &[(Audience, &str, &str)] = &[
    (Audience::Anyone, "POST", "/v1/beacons"),
    (Audience::Anyone, "OPTIONS", "/v1/beacons"),
    (Audience::Anyone, "GET", "/tokenglass.js"),
    (Audience::Anyone, "GET", "/tokenglass-voice.js"),
    (Audience::Anyone, "GET", "/tokenglass-voice-worklet.js"),
    (Audience::Anyone, "GET", "/healthz"),
    (Audience::Page, "GET", "/"),
    (Audience::Page, "GET", "/docs/remedies.md"),
    (Audience::Page, "POST", "/api/v1/login"),
    (Audience::Page, "POST", "/api/v1/logout"),
    (Audience::Exporters, "POST", "/v1/traces"),
    (Audience::Exporters, "POST", "/api/public/otel/v1/traces"),
    (Audience::Exporters, "POST", "/opentelemetry.proto.collector.trace.v1.TraceService/Export"),
    (Audience::Readers, "GET", "/api/v1/summary"),
    (Audience::Readers, "GET", "/api/v1/series"),
    (Audience::Readers, "GET", "/api/v1/histogram"),
    (Audience::Readers, "GET", "/api/v1/phases"),
    (Audience::Readers, "GET", "/api/v1/turns"),
    (Audience::Readers, "GET", "/api/v1/turns/{id}"),
    (Audience::Readers, "GET", "/api/v1/diagnosis"),
    (Audience::Readers, "GET", "/api/v1/felt_slow"),
    (Audience::Readers, "GET", "/api/v1/budgets"),
    (Audience::Readers, "GET", "/api/v1/budgets/waits"),
    (Audience::Readers, "GET", "/api/v1/alerts"),
    (Audience::Readers, "GET", "/api/v1/compare"),
    (Audience::Readers, "GET", "/api/v1/releases"),
    (Audience::Readers, "GET", "/api/v1/catalogue"),
    (Audience::Readers, "GET", "/api/v1/status"),
    (Audience::Readers, "GET", "/api/v1/openapi.json"),
    (Audience::Readers, "GET", "/metrics"),
    (Audience::Admins, "POST", "/api/v1/rebuild"),
    (Audience::Admins, "GET", "/api/v1/export"),
    (Audience::Admins, "POST", "/api/v1/import"),
    (Audience::Admins, "POST", "/api/v1/forget"),
    (Audience::Admins, "POST", "/api/v1/alerts/mute"),
    (Audience::Admins, "POST", "/api/v1/alerts/test"),
];

/// A path with a value for its parameter.
fn filled(path: &str) -> String {
    path.replace(['{', '}'], "")
}

#[tokio::test]
async fn every_route_of_the_router_has_its_audience_listed() {
    let collector = TestCollector::new("");
    // axum lists its paths only in its debug form. Should that change, this test fails.
    let described = format!("{:?}", router(&collector.collector));
    let paths = described.split('"').filter(|text| text.starts_with('/'));
    let mut served = BTreeSet::new();
    for path in paths.filter(|path| !path.contains("__private__axum_fallback")) {
        let answer = collector.call("TRACE", &filled(path)).send().await;
        // The dashboard's files are the fallback, which has no list of methods.
        let methods = if path == "/" { "GET" } else { answer.headers["allow"].to_str().unwrap() };
        let methods = methods.split(',').filter(|&method| method != "HEAD");
        served.extend(methods.map(|method| format!("{method} {path}")));
    }
    let listed = ROUTES.iter().map(|(_, method, path)| format!("{method} {path}")).collect();
    let differing: Vec<_> = served.symmetric_difference(&listed).collect();
    assert!(differing.is_empty(), "the router and ROUTES differ in {differing:?}");
}

#[tokio::test]
async fn openapi_describes_every_route_of_the_api_and_whether_it_needs_a_token() {
    let description = TestCollector::new("").query("openapi.json").await;
    for (audience, method, path) in ROUTES.iter().filter(|route| route.2.starts_with("/api/v1/")) {
        let operation = &description["paths"][path][method.to_lowercase()];
        assert!(operation.is_object(), "{method} {path}");
        assert_eq!(operation["security"].is_array(), TOKENLESS.contains(audience), "{path}");
    }
}

/// gRPC answers 200 and gives its own code.
fn status(answer: &Answer) -> u16 {
    match answer.headers.get("grpc-status").map(|code| code.as_bytes()) {
        Some(b"16") => 401,
        Some(b"7") => 403,
        _ => answer.status,
    }
}

/// Calls every route as `caller`. Those that it may not use must answer `refusal`.
async fn assert_admits(config: &str, caller: impl Fn(Call) -> Call, to: &[Audience], refusal: u16) {
    let collector = TestCollector::new(config);
    for (audience, method, path) in ROUTES {
        let answer = caller(collector.call(method, &filled(path))).send().await;
        let status = status(&answer);
        let is_admitted = ![401, 403].contains(&status);
        assert_eq!(is_admitted, to.contains(audience), "{method} {path}: {}", answer.text);
        assert!(is_admitted || status == refusal, "{method} {path}: {status}");
    }
}

const ALL: [Audience; 5] =
    [Audience::Anyone, Audience::Page, Audience::Readers, Audience::Exporters, Audience::Admins];
const PUBLIC: [Audience; 1] = [Audience::Anyone];
const TOKENLESS: [Audience; 2] = [Audience::Anyone, Audience::Page];
const EXPORTABLE: [Audience; 3] = [Audience::Anyone, Audience::Page, Audience::Exporters];
const READABLE: [Audience; 3] = [Audience::Anyone, Audience::Page, Audience::Readers];

#[tokio::test]
async fn without_tokens_a_direct_loopback_client_may_use_everything() {
    assert_admits("", |call| call.header("origin", "http://localhost:5173"), &ALL, 403).await;
    assert_admits("", |call| call.peer("::1").header("host", "[::1]:4318"), &ALL, 403).await;
    assert_admits("", |call| call.peer("::ffff:127.0.0.1"), &ALL, 403).await;
}

#[tokio::test]
async fn without_tokens_another_machine_gets_only_the_public_routes() {
    assert_admits("", |call| call.peer(STRANGER), &PUBLIC, 403).await;
}

#[tokio::test]
async fn without_tokens_a_forwarded_request_gets_only_the_public_routes() {
    for name in ["forwarded", "x-forwarded-for", "x-real-ip", "via"] {
        assert_admits("", |call| call.header(name, "127.0.0.1"), &PUBLIC, 403).await;
    }
}

#[tokio::test]
async fn without_tokens_a_foreign_host_gets_only_the_public_routes() {
    for host in ["shop.example", "localhost.shop.example", "127.0.0.1.shop.example"] {
        assert_admits("", |call| call.header("host", host), &PUBLIC, 403).await;
    }
}

#[tokio::test]
async fn without_tokens_an_origin_that_may_send_beacons_still_may_not_read() {
    let config = "beacons.allowed_origins = ['*']";
    for origin in ["https://shop.example", "null"] {
        assert_admits(config, |call| call.header("origin", origin), &PUBLIC, 403).await;
    }
}

#[tokio::test]
async fn with_tokens_even_a_loopback_client_needs_one() {
    assert_admits(TOKENS, |call| call, &TOKENLESS, 401).await;
    assert_admits(TOKENS, |call| call.bearer(&READ[..16]), &TOKENLESS, 401).await;
}

#[tokio::test]
async fn every_read_token_reads_from_anywhere_and_does_no_more() {
    for token in [READ, READ_WITH_PUNCTUATION] {
        assert_admits(TOKENS, |call| call.peer(STRANGER).bearer(token), &READABLE, 403).await;
    }
}

#[tokio::test]
async fn an_ingest_token_exports_and_does_not_read() {
    assert_admits(TOKENS, |call| call.peer(STRANGER).bearer(INGEST), &EXPORTABLE, 403).await;
}

#[tokio::test]
async fn a_basic_password_only_exports_even_when_it_is_an_admin_token() {
    for (password, admitted) in
        [(INGEST, &EXPORTABLE[..]), (ADMIN, &EXPORTABLE), ("no", &TOKENLESS)]
    {
        let basic = format!("Basic {}", BASE64_STANDARD.encode(format!("public-key:{password}")));
        assert_admits(TOKENS, |call| call.header("authorization", &basic), admitted, 401).await;
    }
}

#[tokio::test]
async fn an_admin_token_may_use_everything() {
    assert_admits(TOKENS, |call| call.peer(STRANGER).bearer(ADMIN), &ALL, 403).await;
}

#[tokio::test]
async fn a_cookie_only_reads_even_when_it_holds_an_admin_token() {
    let cookie = format!("tokenglass_token={ADMIN}");
    assert_admits(TOKENS, |call| call.header("cookie", &cookie), &READABLE, 401).await;
}
