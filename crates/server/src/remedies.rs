//! Serves the manual's page of remedies, so that a finding's link works without the internet.

use axum::extract::State;
use axum::response::Html;

use crate::Shared;

/// The Markdown as it is written, with an anchor at each heading.
pub(crate) async fn page(State(collector): Shared) -> Html<String> {
    let markdown = (collector.assets)("docs/remedies.md").unwrap_or_default();
    let text = String::from_utf8_lossy(markdown).replace('&', "&amp;").replace('<', "&lt;");
    let lines = text.lines().map(|line| match line.strip_prefix("### ") {
        Some(name) => format!("<b id=\"{name}\">{line}</b>\n"),
        None => format!("{line}\n"),
    });
    let body: String = lines.collect();
    Html(format!(
        "<!doctype html><html lang=en><meta name=color-scheme content='light dark'>\
         <meta name=viewport content='width=device-width, initial-scale=1'>\
         <title>Remedies · Tokenglass</title>\
         <main><pre style='white-space: pre-wrap; overflow-wrap: anywhere'>{body}</pre></main>"
    ))
}
