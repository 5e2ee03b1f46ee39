//! Trading a token for a cookie.

use cookie::{Cookie, SameSite};
use serde_json::json;

use crate::support::{Answer, INGEST, READ, READ_WITH_PUNCTUATION, TOKENS, TestCollector};

async fn log_in(collector: &TestCollector, token: &str, origin: &str) -> Answer {
    let call = collector.call("POST", "/api/v1/login").body(json!({"token": token}).to_string());
    call.header("content-type", "application/json").header("origin", origin).send().await
}

fn cookie(answer: &Answer) -> Cookie<'_> {
    Cookie::parse(answer.headers["set-cookie"].to_str().unwrap()).unwrap()
}

#[tokio::test]
async fn the_cookie_from_a_login_reads_data() {
    let collector = TestCollector::new(TOKENS);
    for token in [READ, READ_WITH_PUNCTUATION] {
        let answer = log_in(&collector, token, "http://localhost").await;
        let cookies = format!("theme=dark; {}", cookie(&answer).stripped());
        let call = collector.call("GET", "/api/v1/turns").header("cookie", &cookies);
        assert_eq!(call.status().await, 200);
    }
}

#[tokio::test]
async fn the_cookie_is_kept_from_scripts_other_sites_and_plain_http() {
    let collector = TestCollector::new(TOKENS);
    for (origin, secure) in [("https://glass.example", Some(true)), ("http://localhost", None)] {
        let answer = log_in(&collector, READ, origin).await;
        let cookie = cookie(&answer);
        assert_eq!((cookie.http_only(), cookie.same_site()), (Some(true), Some(SameSite::Strict)));
        assert_eq!(cookie.secure(), secure);
    }
}

#[tokio::test]
async fn a_token_that_cannot_read_gets_no_cookie() {
    let collector = TestCollector::new(TOKENS);
    for token in [INGEST, "wrong", ""] {
        let answer = log_in(&collector, token, "http://localhost").await;
        assert_eq!((answer.status, answer.headers.get("set-cookie")), (401, None));
    }
}

#[tokio::test]
async fn logging_out_ends_the_cookie() {
    let answer = TestCollector::new(TOKENS).call("POST", "/api/v1/logout").send().await;
    assert_eq!(cookie(&answer).value(), "");
    assert!(cookie(&answer).max_age().unwrap().is_zero());
}
