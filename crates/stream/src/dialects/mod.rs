//! One file for each vendor's format. A stream keeps the dialect of its first telling frame.

mod anthropic;
mod dify;
mod gemini;
mod gemini_interactions;
mod ollama;
mod openai;
mod openai_responses;
pub(crate) mod unknown;
mod vercel;
pub(crate) mod vercel_v4;

use serde_json::Value;

use crate::reader::Reader;

pub(crate) struct Dialect {
    pub name: &'static str,
    owns: fn(&Value) -> bool,
    pub read: fn(&Value, &mut Reader),
}

static DIALECTS: [Dialect; 8] = [
    openai::DIALECT,
    openai_responses::DIALECT,
    anthropic::DIALECT,
    gemini::DIALECT,
    gemini_interactions::DIALECT,
    ollama::DIALECT,
    vercel::DIALECT,
    dify::DIALECT,
];

pub(crate) fn owner_of(frame: &Value) -> Option<&'static Dialect> {
    DIALECTS.iter().find(|dialect| (dialect.owns)(frame))
}

/// Reads foreign JSON, where any field may be missing, null or of another type.
pub(crate) trait Field {
    fn text(&self) -> &str;
    fn items(&self) -> &[Value];
    /// Not null, false, or an empty string or list.
    fn is_set(&self) -> bool;
    fn or<'a>(&'a self, other: &'a Value) -> &'a Value;
}

impl Field for Value {
    fn text(&self) -> &str {
        self.as_str().unwrap_or("")
    }

    fn items(&self) -> &[Value] {
        self.as_array().map_or(&[], Vec::as_slice)
    }

    fn is_set(&self) -> bool {
        match self {
            Value::Null | Value::Bool(false) => false,
            Value::String(text) => !text.is_empty(),
            Value::Array(items) => !items.is_empty(),
            _ => true,
        }
    }

    fn or<'a>(&'a self, other: &'a Value) -> &'a Value {
        if self.is_set() { self } else { other }
    }
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}
