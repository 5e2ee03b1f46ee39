//! Where OTLP's JSON differs from what serde does by itself. Null always means absent.

use std::fmt;
use std::str::FromStr;

use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

pub(crate) fn list<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    json: D,
) -> Result<Vec<T>, D::Error> {
    Ok(Option::deserialize(json)?.unwrap_or_default())
}

/// Quoted or bare. It is parsed from its digits, since nanosecond times do not fit a double.
pub(crate) fn number<'de, D: Deserializer<'de>, T: FromStr>(
    json: D,
) -> Result<Option<T>, D::Error> {
    Ok(<&RawValue>::deserialize(json)?.get().trim_matches('"').parse().ok())
}

/// OTLP asks for the number, but generic protobuf libraries write the name.
pub(crate) fn variant<'de, D: Deserializer<'de>>(json: D) -> Result<i32, D::Error> {
    Ok(match <&RawValue>::deserialize(json)?.get().trim_matches('"') {
        "SPAN_KIND_SERVER" => crate::wire::KIND_SERVER,
        "SPAN_KIND_CLIENT" => crate::wire::KIND_CLIENT,
        "STATUS_CODE_ERROR" => crate::wire::STATUS_ERROR,
        other => other.parse().unwrap_or(0),
    })
}

/// What is not hexadecimal becomes an id of the wrong length, which costs only its own span.
pub(crate) fn id<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<u8>, D::Error> {
    let digit = |digit: &u8| char::from(*digit).to_digit(16);
    let byte = |pair: &[u8]| Some((digit(pair.first()?)? * 16 + digit(pair.get(1)?)?) as u8);
    Ok(text(json)?.chunks(2).map(byte).collect::<Option<_>>().unwrap_or_else(|| vec![0]))
}

/// Read as bytes, a string may hold half of a surrogate pair.
pub(crate) fn text<'de, D: Deserializer<'de>>(json: D) -> Result<Vec<u8>, D::Error> {
    json.deserialize_option(Text)
}

struct Text;

impl<'de> Visitor<'de> for Text {
    type Value = Vec<u8>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_none<E: Error>(self) -> Result<Vec<u8>, E> {
        Ok(Vec::new())
    }

    fn visit_some<D: Deserializer<'de>>(self, json: D) -> Result<Vec<u8>, D::Error> {
        json.deserialize_bytes(self)
    }

    fn visit_bytes<E: Error>(self, bytes: &[u8]) -> Result<Vec<u8>, E> {
        Ok(bytes.to_vec())
    }
}
