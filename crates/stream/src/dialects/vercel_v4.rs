//! The prefixed lines of AI SDK 4, such as `0:"text"`.

use serde_json::Value;

use crate::reader::Reader;

pub(crate) fn read(line: &[u8], reader: &mut Reader) {
    let [code, b':', json @ ..] = line else { return };
    let value: Value = serde_json::from_slice(json).unwrap_or_default();
    reader.facts.dialect = Some("vercel_v4");
    match code {
        b'0' => reader.answer(&value),
        b'g' => reader.reasoning(&value),
        b'9' | b'b' | b'c' => reader.payload(&value),
        b'3' => reader.facts.fail(),
        b'd' => reader.facts.is_finished = true,
        _ => {}
    }
}
