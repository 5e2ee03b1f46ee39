//! The fields of a model request that the tap reads, in every vendor's spelling.

use serde::Deserialize;
use serde_json::value::RawValue;

#[derive(Deserialize)]
pub(super) struct ModelRequest<'a> {
    pub model: Option<String>,
    #[serde(borrow)]
    tools: Option<&'a RawValue>,
    #[serde(borrow, alias = "instructions", alias = "systemInstruction")]
    #[serde(alias = "system_instruction")]
    system: Option<&'a RawValue>,
    #[serde(borrow, alias = "contents", alias = "input")]
    messages: Option<&'a RawValue>,
    #[serde(borrow)]
    prompt: Option<&'a RawValue>,
    /// The vendor holds the start of this prompt, and the tap cannot see it.
    #[serde(borrow, alias = "conversation", alias = "cachedContent", alias = "context")]
    previous_response_id: Option<&'a RawValue>,
}

impl<'a> ModelRequest<'a> {
    pub fn parse(body: &'a [u8]) -> Option<Self> {
        // serde would also fill the fields from an array, by position.
        serde_json::from_slice(body).ok().filter(|_| body.trim_ascii_start().starts_with(b"{"))
    }

    /// The prompt as JSON text, in the order that a model reads it.
    pub fn prompt(&self) -> Option<Vec<u8>> {
        if self.previous_response_id.is_some() {
            return None;
        }
        let parts = [self.tools, self.system, self.prompt, self.messages].into_iter().flatten();
        Some(parts.map(|part| part.get().as_bytes()).collect::<Vec<_>>().concat())
    }
}
