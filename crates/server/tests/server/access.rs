//! Who may use each route. The routes come from OpenAPI, so a new one is tested unasked.

use base64::prelude::{BASE64_STANDARD, Engine};

use crate::support::{
    ADMIN, Call, INGEST, READ, READ_WITH_PUNCTUATION, STRANGER, TOKENS, TestCollector, id,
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

const SCRIPTS: [&str; 3] =
    ["/tokenglass.js", "/tokenglass-voice.js", "/tokenglass-voice-worklet.js"];

/// Any route that is not named here must be closed to all but readers.
fn audience(path: &str) -> Audience {
    match path {
        "/v1/beacons" | "/healthz" => Audience::Anyone,
        _ if SCRIPTS.contains(&path) => Audience::Anyone,
        "/" | "/api/v1/login" | "/api/v1/logout" => Audience::Page,
        "/v1/traces" => Audience::Exporters,
        "/api/v1/rebuild" | "/api/v1/alerts/mute" | "/api/v1/alerts/test" => Audience::Admins,
        _ => Audience::Readers,
    }
}

async fn routes() -> Vec<(String, String)> {
    let description = TestCollector::new("").query("openapi.json").await;
    let mut routes = vec![("GET".into(), "/".into())];
    routes.extend(SCRIPTS.map(|path| ("GET".into(), path.into())));
    for (path, methods) in description["paths"].as_object().unwrap() {
        let methods = methods.as_object().unwrap().keys();
        routes.extend(methods.map(|method| (method.to_uppercase(), path.replace("{id}", &id(1)))));
    }
    assert!(routes.len() > 15);
    routes
}

/// Calls every route as `caller`. Those that it may not use must answer `refusal`.
async fn assert_admits(config: &str, caller: impl Fn(Call) -> Call, to: &[Audience], refusal: u16) {
    let collector = TestCollector::new(config);
    for (method, path) in routes().await {
        let answer = caller(collector.call(&method, &path)).send().await;
        let is_admitted = ![401, 403].contains(&answer.status);
        assert_eq!(is_admitted, to.contains(&audience(&path)), "{path}: {}", answer.text);
        assert!(is_admitted || answer.status == refusal, "{path}: {}", answer.status);
        assert!(!answer.text.contains("no such route") && answer.status != 405, "{path}");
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
