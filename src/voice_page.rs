//! The voice page and the agent behind it, which `demo` and `agent` both serve.

use axum::http::{HeaderValue, header};
use axum::routing::get;
use axum::{Json, Router};
use serde_json::json;
use tokenglass_agent::Settings;
use tokenglass_client::Endpoint;
use tokenglass_server::page_or_file;

use crate::assets;

pub const PATH: &str = "/demo/voice.html";

pub const SYSTEM_PROMPT: &str = "You are a voice assistant. Answer in one or two short sentences, \
    in the language of the question, without lists or Markdown.";

/// The page reports to `collector`, or without one to its own origin.
pub fn routes(agent: Settings, collector: Option<&Endpoint>) -> anyhow::Result<Router> {
    let collector = collector.map(Endpoint::to_string).unwrap_or_default();
    // The microphone's worklet loads as a blob.
    let policy = HeaderValue::try_from(format!(
        "default-src 'self'; script-src 'self' blob:; connect-src 'self' {}; \
         img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
        if collector.is_empty() { String::new() } else { format!("{collector}/") }
    ))?;
    let page = async move || {
        let mut page = page_or_file(assets::find, "demo", "voice.html");
        page.headers_mut().insert(header::CONTENT_SECURITY_POLICY, policy);
        page
    };
    let about = Json(json!({
        "app": agent.app,
        "collector": collector,
        "simulated": agent.is_simulated,
        "models": [agent.asr.model, agent.llm.model, agent.tts.model],
    }));
    let worklet = async || page_or_file(assets::find, "sdk", "tokenglass-voice-worklet.js");
    Ok(Router::new()
        .route(PATH, get(page))
        .route("/demo/voice-worklet.js", get(worklet))
        .route("/demo/agent.json", get(about))
        .route("/demo/agent", tokenglass_agent::route(agent)))
}
