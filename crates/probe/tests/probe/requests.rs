//! What the endpoint is sent.

use http::request::Parts;
use serde_json::{Value, json};
use tokenglass_probe::api::{Dialect, Wishes};

use crate::support::*;

async fn sent(path: &str, change: impl FnOnce(&mut Wishes)) -> (Parts, Value) {
    let server = serve(async |_| reply()).await;
    let mut wishes = ask(&format!("{}{path}", server.url));
    change(&mut wishes);
    probe(wishes, plan(1)).await;
    server.requests.lock().remove(0)
}

#[tokio::test]
async fn each_dialect_has_its_path_its_place_for_the_prompt_and_its_header_for_the_key() {
    use Dialect::*;
    let (bearer, google) = (("authorization", "Bearer secret"), ("x-goog-api-key", "secret"));
    let gemini = "/v1beta/models/m:streamGenerateContent?alt=sse";
    for (dialect, path, prompt_at, (header, key)) in [
        (Openai, "/v1/chat/completions", "/messages/0/content", bearer),
        (OpenaiCompletions, "/v1/completions", "/prompt", bearer),
        (OpenaiResponses, "/v1/responses", "/input", bearer),
        (Anthropic, "/v1/messages", "/messages/0/content", ("x-api-key", "secret")),
        (Gemini, gemini, "/contents/0/parts/0/text", google),
        (GeminiInteractions, "/v1beta/interactions", "/input", google),
        (Ollama, "/api/chat", "/messages/0/content", bearer),
        (OllamaGenerate, "/api/generate", "/prompt", bearer),
        (Vercel, "/api/chat", "/messages/0/parts/0/text", bearer),
        (Dify, "/v1/chat-messages", "/query", bearer),
    ] {
        let (head, body) = sent("", |wishes| {
            (wishes.dialect, wishes.key_variable) = (Some(dialect), Some("KEY".into()));
        })
        .await;
        assert_eq!(head.uri, path);
        assert_eq!(head.headers[header], key);
        assert_eq!(body.pointer(prompt_at).unwrap(), "a \"secret\"");
    }
}

#[tokio::test]
async fn no_key_goes_to_a_stranger_unasked() {
    for path in ["/v1", "/v1/messages", "/v1beta/models/m:streamGenerateContent"] {
        let headers = sent(path, |_| {}).await.0.headers;
        assert!(headers.values().all(|value| !value.to_str().unwrap().contains("secret")));
    }
}

#[tokio::test]
async fn a_body_and_headers_of_ones_own_are_sent_as_given() {
    let (head, body) = sent("/ask?to=me", |wishes| {
        wishes.body = Some(r#"{"q": "Say {{prompt}}", "use": "{{model}}", "n": null}"#.into());
        wishes.headers = vec!["User-Agent: mine".into(), "X-Team: a:b".into()];
    })
    .await;
    assert_eq!(head.uri, "/ask?to=me");
    assert_eq!(Vec::from_iter(head.headers.get_all("user-agent")), ["mine"]);
    assert_eq!(head.headers["x-team"], "a:b");
    assert_eq!(body, json!({"q": "Say a \"secret\"", "use": "m", "n": null}));
}

#[tokio::test]
async fn extra_fields_are_set_and_null_removes_one() {
    let extra = r#"{"max_tokens": 5, "stream_options": null, "messages": null}"#;
    let (_, body) = sent("/v1", |wishes| wishes.extra = Some(extra.into())).await;
    assert_eq!(body, json!({"model": "m", "stream": true, "max_tokens": 5}));
}

#[test]
fn bad_input_is_refused_without_being_repeated() {
    let usual = || ask("http://localhost");
    for (wishes, cause) in [
        (ask("localhost:8000/?key=secret"), "expected a URL"),
        (ask("http://me:secret@localhost"), "send them with --header"),
        (Wishes { prompt: None, ..usual() }, "give a --prompt"),
        (Wishes { headers: vec!["Bearer secret".into()], ..usual() }, "'Name: value'"),
        (Wishes { body: Some("{secret".into()), ..usual() }, "--body is not JSON"),
        (Wishes { extra: Some("\"secret\"".into()), ..usual() }, "not a JSON object"),
        (Wishes { model: None, dialect: Some(Dialect::Gemini), ..usual() }, "needs a --model"),
    ] {
        let message = format!("{:#}", call(&wishes).err().unwrap());
        assert!(message.contains(cause) && !message.contains("secret"), "{message}");
    }
}
