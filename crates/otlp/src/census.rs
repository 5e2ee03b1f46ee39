//! Counts an export's messages before it is parsed. Two bytes on the wire can take two hundred in
//! memory, so a limit on bytes alone does not bound it.

use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};

/// The field numbers under which a message of [`crate::wire`] holds lists, or their holders.
struct Shape(&'static [(u32, Shape)]);

const ATTRIBUTE: Shape = Shape(&[]);
const EVENT: Shape = Shape(&[(3, ATTRIBUTE)]);
const SPAN: Shape = Shape(&[(9, ATTRIBUTE), (11, EVENT)]);
const SCOPE_SPANS: Shape = Shape(&[(2, SPAN)]);
const RESOURCE: Shape = Shape(&[(1, ATTRIBUTE)]);
const RESOURCE_SPANS: Shape = Shape(&[(1, RESOURCE), (2, SCOPE_SPANS)]);
const REQUEST: Shape = Shape(&[(1, RESOURCE_SPANS)]);

/// Absent for a broken body, in which the parser could read on past the fault before it noticed.
pub(crate) fn of_protobuf(body: &[u8]) -> Option<usize> {
    count(body, &REQUEST)
}

fn count(mut message: &[u8], shape: &Shape) -> Option<usize> {
    let mut total = 0;
    while !message.is_empty() {
        let (number, wire_type) = decode_key(&mut message).ok()?;
        match shape.0.iter().find(|(own, _)| *own == number) {
            Some((_, inner)) if wire_type == WireType::LengthDelimited => {
                let length = decode_varint(&mut message).ok()?.try_into().ok()?;
                total += 1 + count(message.split_off(..length)?, inner)?;
            }
            _ => skip_field(wire_type, number, &mut message, DecodeContext::default()).ok()?,
        }
    }
    Some(total)
}

/// Lists count too, because serde also makes a message of one.
pub(crate) fn of_json(body: &[u8]) -> usize {
    let (mut count, mut is_in_string) = (0, false);
    let mut bytes = body.iter();
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => is_in_string = !is_in_string,
            b'\\' => _ = bytes.next(),
            b'{' | b'[' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}
