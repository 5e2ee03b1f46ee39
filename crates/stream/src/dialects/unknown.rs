//! An app's own format, in which the reply's text can only be guessed from names.

use serde_json::Value;

use super::{Field, starts_with_any};
use crate::reader::Reader;

const CLOSING_KINDS: &[&str] = &["done", "end", "finish", "complete", "close"];
/// Parts of the names of events that keep a stream going without adding to the reply.
const HOUSEKEEPING: &str =
    "ping heartbeat alive start open connect status progress meta source usage notif";
const TEXT_KEYS: &str =
    "text content delta token answer message respon output completion chunk reply";
const LABEL_KEYS: &str = "id uuid type kind event role object name state stage step op path url";
const LABEL_KEY_PARTS: &str = "status model time date meta";
const LABEL_KEY_ENDINGS: [&str; 4] = ["_id", "Id", "_at", "reason"];
const DEEPEST: usize = 6;

pub(crate) fn read(kind: &str, frame: &Value, reader: &mut Reader) {
    let kind = kind.to_ascii_lowercase();
    if starts_with_any(&kind, CLOSING_KINDS) {
        reader.facts.is_finished = true;
        // Closing frames often repeat the whole text, which counts only if it is all there is.
        if reader.has_answer() || frame.is_string() {
            return;
        }
    } else if is_housekeeping(&kind, frame) {
        return;
    }
    let is_answer = !holds_any(&kind, "reason think tool");
    for text in guess_texts(frame) {
        if is_answer { reader.answer(text) } else { reader.reasoning(text) }
    }
}

fn is_housekeeping(kind: &str, frame: &Value) -> bool {
    holds_any(kind, HOUSEKEEPING)
        || kind.starts_with("data-")
        || matches!(frame.text(), "ping" | "keepalive" | "keep-alive" | "heartbeat")
}

/// The strings under names that suggest text, or else all that are not labels.
fn guess_texts(frame: &Value) -> Vec<&Value> {
    let mut strings = Vec::new();
    collect_strings(frame, "text", DEEPEST, &mut strings);
    let has_likely = strings.iter().any(|(key, _)| suggests_text(key));
    strings.retain(|(key, _)| !has_likely || suggests_text(key));
    strings.into_iter().map(|(_, text)| text).collect()
}

fn collect_strings<'a>(
    value: &'a Value,
    key: &'a str,
    depth: usize,
    found: &mut Vec<(&'a str, &'a Value)>,
) {
    match value {
        Value::String(_) => found.push((key, value)),
        Value::Array(items) if depth > 0 => {
            items.iter().for_each(|item| collect_strings(item, key, depth - 1, found));
        }
        Value::Object(fields) if depth > 0 => {
            for (key, field) in fields.iter().filter(|(key, _)| !is_label(key)) {
                collect_strings(field, key, depth - 1, found);
            }
        }
        _ => {}
    }
}

fn suggests_text(key: &str) -> bool {
    key.len() == 1 || key == "data" || holds_any(&key.to_ascii_lowercase(), TEXT_KEYS)
}

fn is_label(key: &str) -> bool {
    LABEL_KEYS.split(' ').any(|label| key == label)
        || LABEL_KEY_ENDINGS.iter().any(|ending| key.ends_with(ending))
        || holds_any(key, LABEL_KEY_PARTS)
}

fn holds_any(text: &str, words: &str) -> bool {
    words.split(' ').any(|word| text.contains(word))
}
