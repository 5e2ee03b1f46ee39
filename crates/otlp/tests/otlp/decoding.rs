//! OTLP's JSON, compression and limits.

use std::io::Read;

use flate2::Compression as Level;
use flate2::read::{GzEncoder, ZlibEncoder};
use serde_json::{Value, json};
use tokenglass_model::Metric;
use tokenglass_otlp::{Compression, DecodeError, Encoding, InvalidSpan, MOST_MESSAGES, MOST_SPANS};

use crate::support::{START_NS, export, read_json, read_span, span};

#[test]
fn numbers_of_64_bits_are_exact_whether_quoted_or_bare() {
    let [quoted, bare] = [|n: u64| json!(n.to_string()), |n: u64| json!(n)].map(|write| {
        read_span(json!({
            "startTimeUnixNano": write(START_NS),
            "endTimeUnixNano": write(START_NS + 1_000_000_001),
            "events": [{"name": "First Token Stream Event", "timeUnixNano": write(START_NS + 450_001_000)}],
            "attributes": [
                {"key": "openinference.span.kind", "value": {"stringValue": "LLM"}},
                {"key": "llm.token_count.prompt", "value": {"intValue": write(16)}},
                {"key": "user.id", "value": {"intValue": write(START_NS)}},
            ],
        }))
    });
    assert_eq!(quoted, bare);
    assert_eq!((bare.start_ns, bare.duration), (START_NS, 1000.000001));
    assert_eq!(
        (bare.first_output.unwrap().ms, bare.measures[&Metric::TokensInput]),
        (450.001, 16.0)
    );
    assert_eq!(json!(bare.dimensions), json!({"user": "1800000000123456789"}));
}

#[test]
fn json_may_have_nulls_unknown_fields_named_kinds_and_capitals_in_ids() {
    let nested = json!({"arrayValue": {"values": [{"kvlistValue": {"values": []}}]}});
    let unusual = read_span(json!({
        "spanId": "B".repeat(16), "parentSpanId": "", "kind": "SPAN_KIND_SERVER", "later": [1],
        "name": null, "events": null, "status": null, "droppedEventsCount": null,
        "attributes": [{"key": "a", "value": nested}, {"key": "b", "value": {"doubleValue": "NaN"}}],
    }));
    assert_eq!(unusual, read_span(json!({"kind": 2})));
}

#[test]
fn a_prompt_that_was_cut_in_mid_character_does_not_cost_its_batch() {
    let prompt = json!({"attributes": [{"key": "input.value", "value": {"stringValue": "CUT"}}]});
    let body = export(json!({}), &[span(prompt)]).to_string().replace("CUT", r"\ud83d");
    assert_eq!(read_json(body).unwrap().spans.len(), 1);

    let mut body = include_bytes!("../fixtures/openinference.pb").to_vec();
    let at = body.windows(6).position(|bytes| bytes == b"MARKED").unwrap();
    body[at] = 0xf0;
    let read = tokenglass_otlp::read(&body, Encoding::Protobuf, Compression::None);
    assert_eq!(read.unwrap().spans.len(), 2);
}

#[test]
fn an_invalid_span_is_rejected_and_its_neighbour_is_kept() {
    for (fields, fault) in [
        (json!({"traceId": "0".repeat(32)}), InvalidSpan::Id),
        (json!({"traceId": "qqqqqqqqqqqqqqqqqqqqqg=="}), InvalidSpan::Id),
        (json!({"spanId": "abc"}), InvalidSpan::Id),
        (json!({"parentSpanId": "z".repeat(16)}), InvalidSpan::Id),
        (json!({"startTimeUnixNano": 1_800_000_000_123_u64}), InvalidSpan::Time),
        (json!({"endTimeUnixNano": START_NS - 1}), InvalidSpan::Time),
        (json!({"endTimeUnixNano": Value::Null}), InvalidSpan::Time),
    ] {
        let read = read_json(export(json!({}), &[span(fields.clone()), span(json!({}))])).unwrap();
        assert_eq!((read.spans.len(), read.rejected), (1, vec![fault]), "{fields}");
    }
}

#[test]
fn a_malformed_body_is_refused_without_being_quoted() {
    for body in ["[]", "{\"resourceSpans\": \"SECRET\"}", "{\"resourceSpans\": [", "SECRET"] {
        let error = read_json(body).unwrap_err();
        assert!(
            matches!(&error, DecodeError::Malformed(text) if !text.contains("SECRET")),
            "{error}"
        );
    }
}

#[test]
fn a_compressed_body_is_read_whole_and_refused_wherever_it_is_cut() {
    let body = export(json!({}), &[span(json!({}))]).to_string();
    let encoders: [(_, Box<dyn Read>); 2] = [
        (Compression::Gzip, Box::new(GzEncoder::new(body.as_bytes(), Level::fast()))),
        (Compression::Deflate, Box::new(ZlibEncoder::new(body.as_bytes(), Level::fast()))),
    ];
    for (compression, mut encoder) in encoders {
        let mut packed = Vec::new();
        encoder.read_to_end(&mut packed).unwrap();
        let read = |length| tokenglass_otlp::read(&packed[..length], Encoding::Json, compression);
        assert_eq!(read(packed.len()).unwrap().spans.len(), 1);
        for length in 1..packed.len() {
            assert!(read(length).is_err(), "{compression:?} cut at {length}");
        }
    }
}

/// A protobuf field that holds `content`.
fn field(number: u8, content: Vec<u8>) -> Vec<u8> {
    let mut field = vec![number << 3 | 2];
    prost::encode_length_delimiter(content.len(), &mut field).unwrap();
    [field, content].concat()
}

#[test]
fn a_small_export_of_too_many_messages_is_refused_whichever_list_holds_them() {
    let read = |path: &[u8], count| {
        let (last, holders) = path.split_last().unwrap();
        let list = field(*last, Vec::new()).repeat(count);
        let body = holders.iter().rfold(list, |content, &number| field(number, content));
        tokenglass_otlp::read(&body, Encoding::Protobuf, Compression::None)
    };
    let lists: [&[u8]; 6] =
        [&[1], &[1, 1, 1], &[1, 2], &[1, 2, 2, 9], &[1, 2, 2, 11], &[1, 2, 2, 11, 3]];
    for path in lists {
        assert_eq!(read(path, MOST_MESSAGES + 1).err(), Some(DecodeError::TooMany), "{path:?}");
    }
    assert_eq!(read(&[1, 2, 2], MOST_SPANS).unwrap().rejected.len(), MOST_SPANS);
    assert_eq!(read(&[1, 2, 2], MOST_SPANS + 1).err(), Some(DecodeError::TooMany));

    for empty in ["{}", "[]"] {
        let body = format!(r#"{{"resourceSpans": [{}]}}"#, vec![empty; MOST_MESSAGES].join(","));
        assert_eq!(read_json(body).err(), Some(DecodeError::TooMany));
    }
}

#[test]
fn json_within_a_prompt_is_not_counted_as_messages() {
    let name = format!("\"{}\\", "{".repeat(MOST_MESSAGES));
    assert_eq!(read_span(json!({"name": name})), read_span(json!({})));
}
