//! The fields of OTLP's trace messages that are read, in both encodings. All others are skipped
//! unparsed, nested attribute values among them.
//!
//! Text is held as bytes, because an exporter that cuts a long prompt in mid-character must not
//! cost the whole batch. A list that is added here must also be counted in [`crate::census`].

use prost::Message;
use serde::Deserialize;

use crate::json;

pub(crate) const KIND_SERVER: i32 = 2;
pub(crate) const KIND_CLIENT: i32 = 3;
pub(crate) const STATUS_ERROR: i32 = 2;

macro_rules! messages {
    ($($message:item)*) => {$(
        #[derive(Message, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        $message
    )*};
}

messages! {
    pub(crate) struct Request {
        #[prost(message, repeated, tag = "1")]
        #[serde(deserialize_with = "json::list")]
        pub resource_spans: Vec<ResourceSpans>,
    }

    pub(crate) struct ResourceSpans {
        #[prost(message, optional, tag = "1")]
        pub resource: Option<Resource>,
        #[prost(message, repeated, tag = "2")]
        #[serde(deserialize_with = "json::list")]
        pub scope_spans: Vec<ScopeSpans>,
    }

    pub(crate) struct Resource {
        #[prost(message, repeated, tag = "1")]
        #[serde(deserialize_with = "json::list")]
        pub attributes: Vec<KeyValue>,
    }

    pub(crate) struct Scope {
        #[prost(bytes = "vec", tag = "1")]
        #[serde(deserialize_with = "json::text")]
        pub name: Vec<u8>,
    }

    pub(crate) struct ScopeSpans {
        #[prost(message, optional, tag = "1")]
        pub scope: Option<Scope>,
        #[prost(message, repeated, tag = "2")]
        #[serde(deserialize_with = "json::list")]
        pub spans: Vec<Span>,
    }

    pub(crate) struct Span {
        #[prost(bytes = "vec", tag = "1")]
        #[serde(deserialize_with = "json::id")]
        pub trace_id: Vec<u8>,
        #[prost(bytes = "vec", tag = "2")]
        #[serde(deserialize_with = "json::id")]
        pub span_id: Vec<u8>,
        #[prost(bytes = "vec", tag = "4")]
        #[serde(deserialize_with = "json::id")]
        pub parent_span_id: Vec<u8>,
        #[prost(bytes = "vec", tag = "5")]
        #[serde(deserialize_with = "json::text")]
        pub name: Vec<u8>,
        #[prost(int32, tag = "6")]
        #[serde(deserialize_with = "json::variant")]
        pub kind: i32,
        #[prost(fixed64, optional, tag = "7")]
        #[serde(deserialize_with = "json::number")]
        pub start_time_unix_nano: Option<u64>,
        #[prost(fixed64, optional, tag = "8")]
        #[serde(deserialize_with = "json::number")]
        pub end_time_unix_nano: Option<u64>,
        #[prost(message, repeated, tag = "9")]
        #[serde(deserialize_with = "json::list")]
        pub attributes: Vec<KeyValue>,
        #[prost(message, repeated, tag = "11")]
        #[serde(deserialize_with = "json::list")]
        pub events: Vec<Event>,
        #[prost(uint32, optional, tag = "12")]
        #[serde(deserialize_with = "json::number")]
        pub dropped_events_count: Option<u32>,
        #[prost(message, optional, tag = "15")]
        pub status: Option<Status>,
    }

    pub(crate) struct Event {
        #[prost(fixed64, optional, tag = "1")]
        #[serde(deserialize_with = "json::number")]
        pub time_unix_nano: Option<u64>,
        #[prost(bytes = "vec", tag = "2")]
        #[serde(deserialize_with = "json::text")]
        pub name: Vec<u8>,
        #[prost(message, repeated, tag = "3")]
        #[serde(deserialize_with = "json::list")]
        pub attributes: Vec<KeyValue>,
    }

    pub(crate) struct Status {
        #[prost(int32, tag = "3")]
        #[serde(deserialize_with = "json::variant")]
        pub code: i32,
    }

    pub(crate) struct KeyValue {
        #[prost(bytes = "vec", tag = "1")]
        #[serde(deserialize_with = "json::text")]
        pub key: Vec<u8>,
        #[prost(message, optional, tag = "2")]
        pub value: Option<AnyValue>,
    }

    /// A `oneof` looks on the wire like optional fields of which one is set.
    pub(crate) struct AnyValue {
        #[prost(bytes = "vec", tag = "1")]
        #[serde(deserialize_with = "json::text")]
        pub string_value: Vec<u8>,
        #[prost(bool, optional, tag = "2")]
        pub bool_value: Option<bool>,
        #[prost(int64, optional, tag = "3")]
        #[serde(deserialize_with = "json::number")]
        pub int_value: Option<i64>,
        #[prost(double, optional, tag = "4")]
        #[serde(deserialize_with = "json::number")]
        pub double_value: Option<f64>,
    }
}
