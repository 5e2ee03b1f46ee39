//! The simulated model behind OpenAI's Chat Completions interface.

use std::time::SystemTime;

use axum::Json;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Response};
use futures_util::StreamExt;
use serde::Deserialize;
use serde_json::{Value, json};
use tokenglass_model::Timestamp;

use crate::events;
use crate::model::{self, Generation};

#[derive(Deserialize)]
pub struct Request {
    messages: Value,
    stream: Option<bool>,
    #[serde(default)]
    stream_options: Value,
}

pub async fn complete(headers: HeaderMap, Json(request): Json<Request>) -> Response {
    let (input, output) = (model::input_tokens(&request.messages), model::output_tokens());
    let usage = json!({"prompt_tokens": input, "completion_tokens": output, "total_tokens": input + output});
    let id = format!("chatcmpl-simulated-{:016x}", fastrand::u64(..));
    let created = Timestamp::from(SystemTime::now()).0 / 1000;
    let envelope = move |object: &str, choices: Value, usage: &Value| {
        json!({"id": id, "object": object, "created": created, "model": model::NAME,
               "choices": choices, "usage": usage})
    };

    if request.stream != Some(true) {
        let generation = Generation::start(&headers).await;
        let text: String = generation.tokens().collect().await;
        let message = json!({"role": "assistant", "content": text});
        let choices = json!([{"index": 0, "message": message, "finish_reason": "stop"}]);
        return Json(envelope("chat.completion", choices, &usage)).into_response();
    }

    let frame = move |choices: Value, usage: &Value| {
        format!("data: {}\n\n", envelope("chat.completion.chunk", choices, usage))
    };
    let wants_usage = request.stream_options["include_usage"] == true;
    let usage_frame = if wants_usage { frame(json!([]), &usage) } else { String::new() };
    let delta = move |delta: Value, finish_reason: Option<&str>| {
        frame(json!([{"index": 0, "delta": delta, "finish_reason": finish_reason}]), &Value::Null)
    };
    let opening = delta(json!({"role": "assistant", "content": ""}), None);
    let closing = delta(json!({}), Some("stop")) + &usage_frame + "data: [DONE]\n\n";
    events::respond(headers, opening, move |token| delta(json!({"content": token}), None), closing)
}
