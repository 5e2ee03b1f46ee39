//! `POST /chat/completions`

use parking_lot::Mutex;
use serde_json::json;
use tokenglass_export::{count, ms, text};
use tokenglass_stream::{Ending, Framing, Outcome, Output, Parser, provider_of_host};
use tokenglass_voice::Message;

use super::caller::JSON;
use super::{ServiceError, Services};
use crate::switches::Delays;
use crate::trail::Stage;

/// Minutes of speech, and about the most that OpenAI synthesizes in one request.
const LONGEST_REPLY: usize = 4000;

impl Services {
    /// Streams the answer's text to `on_text`, and notes the call's figures on `stage`.
    pub async fn chat(
        &self,
        messages: &[Message],
        delays: Option<Delays>,
        stage: &Mutex<Stage>,
        mut on_text: impl FnMut(&str),
    ) -> Result<(), ServiceError> {
        let service = &self.llm.service;
        stage.lock().note([
            ("gen_ai.request.model", text(Some(&service.model))),
            ("gen_ai.provider.name", text(provider_of_host(service.endpoint.host()))),
        ]);
        let message = |sent: &Message| json!({"role": sent.role.name(), "content": sent.content});
        let request = json!({
            "model": service.model,
            "messages": messages.iter().map(message).collect::<Vec<_>>(),
            "stream": true,
            "stream_options": {"include_usage": true},
        });
        let answer = self.llm.post("/chat/completions", JSON, request.to_string(), delays).await;
        let mut answer = answer.inspect_err(|error| {
            let status = error.status.map(|status| status.as_u16());
            stage.lock().note([("http.response.status_code", count(status))]);
        })?;
        let framing = Framing::of(&answer.content_type, false);
        let mut parser =
            Parser::new(framing.ok_or_else(|| self.llm.error("its answer is not a chat"))?);

        let (mut start, mut length) = (Some(stage.lock().start), 0);
        let mut take = |output: &Output| {
            let first = start.take_if(|_| output.size > 0).map(|start| start.elapsed());
            stage.lock().note([("llm.first_token_ms", ms(first))]);
            length += output.answer.chars().count();
            if length <= LONGEST_REPLY {
                on_text(&output.answer);
            }
            length
        };
        while let Some(bytes) = answer.read().await? {
            if take(parser.push(&bytes)) > LONGEST_REPLY {
                return Ok(());
            }
        }
        let length = take(parser.close());

        let facts = parser.facts();
        stage.lock().note([
            ("gen_ai.response.model", text(facts.model.as_deref())),
            ("gen_ai.usage.input_tokens", count(facts.usage.input)),
            ("gen_ai.usage.output_tokens", count(facts.usage.output)),
            ("gen_ai.usage.cache_read.input_tokens", count(facts.usage.cached)),
            ("llm.queue_ms", ms(facts.engine.queue.or(facts.backend.queue))),
        ]);
        match facts.outcome(Ending::Closed) {
            Outcome::Ok if length > 0 => Ok(()),
            Outcome::Ok => Err(self.llm.error("its answer holds no text")),
            Outcome::Error => Err(self.llm.error("it reported an error in its stream")),
            Outcome::Truncated | Outcome::Cancelled => Err(self.llm.error("its answer broke off")),
        }
    }
}
