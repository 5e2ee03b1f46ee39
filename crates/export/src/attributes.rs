//! Attributes, of which those that are unknown are left out.

use std::time::Duration;

use crate::{KeyValue, Value};
use opentelemetry_proto::tonic::common::v1::AnyValue;

const LONGEST_NAME: usize = 128;

/// Anything longer is not a model's name. It might be content, and would swell the queue of spans.
pub fn is_name(text: &impl AsRef<str>) -> bool {
    text.as_ref().len() <= LONGEST_NAME
}

pub fn those_known(
    values: impl IntoIterator<Item = (&'static str, Option<Value>)>,
) -> Vec<KeyValue> {
    let known = values.into_iter().filter(|(_, value)| value.is_some());
    let pair = |(key, value): (&str, _)| KeyValue {
        key: key.into(),
        value: Some(AnyValue { value }),
        ..Default::default()
    };
    known.map(pair).collect()
}

pub fn ms(duration: Option<Duration>) -> Option<Value> {
    duration.map(|duration| Value::DoubleValue(duration.as_nanos() as f64 / 1e6))
}

pub fn count(number: Option<impl TryInto<i64>>) -> Option<Value> {
    number?.try_into().ok().map(Value::IntValue)
}

pub fn text(name: Option<&str>) -> Option<Value> {
    name.filter(is_name).map(|name| Value::StringValue(name.into()))
}
