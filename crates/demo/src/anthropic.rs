//! The simulated model behind Anthropic's Messages interface.

use axum::Json;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::events;
use crate::model::{self, Generation};

#[derive(Deserialize)]
pub struct Request {
    messages: Value,
    stream: Option<bool>,
}

pub async fn create(headers: HeaderMap, Json(request): Json<Request>) -> Response {
    let (input, output) = (model::input_tokens(&request.messages), model::output_tokens());
    let message = |content: Value, stop_reason: Option<&str>, output: usize| {
        json!({"id": format!("msg_simulated_{:016x}", fastrand::u64(..)), "type": "message",
               "role": "assistant", "model": model::NAME, "content": content,
               "stop_reason": stop_reason, "stop_sequence": null,
               "usage": {"input_tokens": input, "output_tokens": output}})
    };
    let text_block = |text: &str| json!({"type": "text", "text": text});

    if request.stream != Some(true) {
        let text: String = Generation::start(&headers).await.tokens().collect().await;
        return Json(message(json!([text_block(&text)]), Some("end_turn"), output)).into_response();
    }

    let opening = event("message_start", json!({"message": message(json!([]), None, 1)}))
        + &event("content_block_start", json!({"index": 0, "content_block": text_block("")}))
        + &event("ping", json!({}));
    let delta = |text: &str| {
        let delta = json!({"type": "text_delta", "text": text});
        event("content_block_delta", json!({"index": 0, "delta": delta}))
    };
    let stop = json!({"stop_reason": "end_turn", "stop_sequence": null});
    let closing = event("content_block_stop", json!({"index": 0}))
        + &event("message_delta", json!({"delta": stop, "usage": {"output_tokens": output}}))
        + &event("message_stop", json!({}));
    events::respond(headers, opening, delta, closing)
}

fn event(name: &str, mut fields: Value) -> String {
    fields["type"] = name.into();
    format!("event: {name}\ndata: {fields}\n\n")
}
