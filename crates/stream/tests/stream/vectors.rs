//! The vectors that the SDK's parser passes too.

use std::time::Duration;

use serde_json::{Map, Value, json};
use tokenglass_stream::{Ending, Facts, Framing, Parser, ServerShare, Usage};

const VECTORS: &str = include_str!("../../../../tests/vectors/streams.json");

struct Case {
    name: String,
    vector: Value,
    frames: Vec<String>,
    answer: String,
}

/// Each vector with LF and with CRLF.
fn cases() -> Vec<Case> {
    let vectors: Vec<Value> = serde_json::from_str(VECTORS).unwrap();
    assert!(!vectors.is_empty());
    let case = |vector: &Value, ending: &str| {
        let convert = |text: &Value| text.as_str().unwrap().replace('\n', ending);
        let frames: Vec<_> = vector["frames"].as_array().unwrap().iter().map(convert).collect();
        // Only in plain text are the body's line endings those of the answer.
        let answer = Some(convert(&vector["answer"])).filter(|answer| *answer == frames.concat());
        let answer = answer.unwrap_or(vector["answer"].as_str().unwrap().into());
        Case {
            name: format!("{} {ending:?}", vector["name"]),
            vector: vector.clone(),
            frames,
            answer,
        }
    };
    vectors.iter().flat_map(|vector| [case(vector, "\n"), case(vector, "\r\n")]).collect()
}

struct Reading {
    outputs: Vec<usize>,
    first_answer: Option<usize>,
    answer: String,
    facts: Facts,
}

fn read<'a>(case: &Case, pieces: impl IntoIterator<Item = &'a [u8]>) -> Reading {
    let framing = Framing::of(case.vector["content_type"].as_str().unwrap(), false).unwrap();
    let mut parser = Parser::new(framing);
    let (mut outputs, mut first_answer, mut answer) = (Vec::new(), None, String::new());
    for (index, piece) in pieces.into_iter().enumerate() {
        let output = parser.push(piece);
        outputs.extend((output.size > 0).then_some(index));
        first_answer = first_answer.or((!output.answer.is_empty()).then_some(index));
        answer += &output.answer;
    }
    answer += &parser.close().answer;
    Reading { outputs, first_answer, answer, facts: parser.facts().clone() }
}

/// An object of the values that are known, or null if none is.
fn known<T: Into<Value>, const N: usize>(values: [(&str, Option<T>); N]) -> Value {
    let known = values.into_iter().filter_map(|(key, value)| Some((key.into(), value?.into())));
    Some(Map::from_iter(known)).filter(|map| !map.is_empty()).into()
}

fn check(case: &Case, Reading { answer, facts, .. }: &Reading, how: &str) {
    let Usage { input, cached, output, reasoning } = facts.usage;
    let share = |key: &str| {
        let time = |ms: &Value| ms.as_f64().map(|ms| Duration::from_secs_f64(ms / 1000.0));
        let stated = &case.vector[key];
        ServerShare { queue: time(&stated["queue"]), prefill: time(&stated["prefill"]) }
    };
    let found = [
        json!(facts.dialect),
        json!(facts.outcome(Ending::Closed).name()),
        json!(facts.model),
        known([("input", input), ("cached", cached), ("output", output), ("reasoning", reasoning)]),
    ];
    let stated = ["dialect", "outcome", "model", "tokens"].map(|key| case.vector[key].clone());
    assert_eq!(
        (answer, found, facts.engine, facts.backend, facts.has_hole),
        (&case.answer, stated, share("engine"), share("backend"), false),
        "{}, {how}",
        case.name
    );
}

#[test]
fn frame_by_frame() {
    for case in cases() {
        let reading = read(&case, case.frames.iter().map(String::as_bytes));
        check(&case, &reading, "frame by frame");
        assert_eq!(json!(reading.outputs), case.vector["outputs"], "{}", case.name);
        assert_eq!(json!(reading.first_answer), case.vector["first_answer"], "{}", case.name);
    }
}

#[test]
fn whole_and_byte_by_byte() {
    for case in cases() {
        let body = case.frames.concat().into_bytes();
        check(&case, &read(&case, [&body[..]]), "whole");
        check(&case, &read(&case, body.chunks(1)), "byte by byte");
    }
}

#[test]
fn cut_in_two_at_every_byte() {
    for case in cases() {
        let body = case.frames.concat().into_bytes();
        for cut in 0..=body.len() {
            check(&case, &read(&case, [&body[..cut], &body[cut..]]), &format!("cut at {cut}"));
        }
    }
}
