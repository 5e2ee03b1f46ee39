//! The forms of request that the probe can write. A reply is read in whatever dialect it has.

use serde_json::{Value, json};

// Each comes before any other whose path ends as its own does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Dialect {
    Openai,
    OpenaiCompletions,
    OpenaiResponses,
    Anthropic,
    Gemini,
    GeminiInteractions,
    Ollama,
    OllamaGenerate,
    Vercel,
    Dify,
}

/// Anthropic takes no request without a limit.
const ANTHROPIC_MAX_TOKENS: u32 = 1024;

impl Dialect {
    /// The usual path: the version that a base URL may lack, and the endpoint's ending.
    pub(super) fn path(self) -> (&'static str, &'static str) {
        match self {
            Self::Openai => ("/v1", "/chat/completions"),
            Self::OpenaiCompletions => ("/v1", "/completions"),
            Self::OpenaiResponses => ("/v1", "/responses"),
            Self::Anthropic => ("/v1", "/messages"),
            Self::Gemini => ("/v1beta", ":streamGenerateContent"),
            Self::GeminiInteractions => ("/v1beta", "/interactions"),
            Self::Ollama | Self::Vercel => ("", "/api/chat"),
            Self::OllamaGenerate => ("", "/api/generate"),
            Self::Dify => ("/v1", "/chat-messages"),
        }
    }

    /// An absent model is null: a server with one model needs no name for it.
    pub(super) fn body(self, model: Option<&str>, prompt: &str) -> Value {
        let messages = json!([{"role": "user", "content": prompt}]);
        let usage = json!({"include_usage": true});
        match self {
            Self::Openai => {
                json!({"model": model, "messages": messages, "stream": true, "stream_options": usage})
            }
            Self::OpenaiCompletions => {
                json!({"model": model, "prompt": prompt, "stream": true, "stream_options": usage})
            }
            Self::OpenaiResponses | Self::GeminiInteractions => {
                json!({"model": model, "input": prompt, "stream": true})
            }
            Self::Anthropic => json!({
                "model": model, "messages": messages, "stream": true,
                "max_tokens": ANTHROPIC_MAX_TOKENS,
            }),
            Self::Gemini => json!({"contents": [{"role": "user", "parts": [{"text": prompt}]}]}),
            Self::Ollama => json!({"model": model, "messages": messages, "stream": true}),
            Self::OllamaGenerate => json!({"model": model, "prompt": prompt, "stream": true}),
            Self::Vercel => json!({
                "id": "tokenglass", "trigger": "submit-message", "model": model,
                "messages": [{"id": "1", "role": "user", "parts": [{"type": "text", "text": prompt}]}],
            }),
            Self::Dify => json!({
                "query": prompt, "inputs": {}, "response_mode": "streaming", "user": "tokenglass",
            }),
        }
    }
}
