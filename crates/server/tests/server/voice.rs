//! Voice turns from the plain convention's spans and a page's beacon, through the routes.

use serde_json::{Value, json};

use crate::exports::{EVER, JSON, export};
use crate::support::{TestCollector, id, turn};

const PHASES: [(&str, u64); 9] = [
    ("voice.endpoint", 400),
    ("voice.asr", 90),
    ("voice.tools", 120),
    ("voice.other", 15),
    ("voice.llm", 250),
    ("voice.chunking", 60),
    ("voice.tts", 140),
    ("voice.network", 70),
    ("voice.playout", 45),
];

fn span_id(number: u32) -> String {
    format!("{number:016x}")
}

/// The spans and the beacon of one exchange of a conversation, with 300 ms more in `slow`.
/// Recognition streams, and the model goes on beside synthesis.
fn exchange(number: u32, slow: &str) -> (Vec<Value>, Value) {
    let mut at = 0;
    let [released, transcribed, found, asked, token, sentence, sent, received, audible] = PHASES
        .map(|(phase, ms)| {
            at += ms + if phase == slow { 300 } else { 0 };
            at
        });
    let root = 10 * number;
    let span = |offset, name, start: u64, end: u64, attributes: &[(&str, u64)]| {
        let ns = |ms| (1_800_000_000_000 + u64::from(number) * 20_000 + ms) * 1_000_000;
        let attributes =
            attributes.iter().map(|(key, n)| json!({"key": key, "value": {"intValue": n}}));
        json!({
            "traceId": id(7), "spanId": span_id(root + offset), "name": name,
            "parentSpanId": span_id(if offset == 0 { 1 } else { root }),
            "startTimeUnixNano": ns(start), "endTimeUnixNano": ns(end),
            "attributes": Value::from_iter(attributes),
        })
    };
    let spans = vec![
        span(1, "vad", 0, released, &[]),
        span(2, "asr", 0, transcribed, &[("asr.partial_first_ms", 80), ("asr.partials", 2)]),
        span(3, "retrieval", transcribed, found, &[]),
        span(4, "llm", asked, 4000, &[("llm.first_token_ms", token - asked), ("llm.queue_ms", 30)]),
        span(5, "tts", sentence, 5000, &[("tts.first_audio_ms", sent - sentence)]),
        span(0, "e2e", 0, 5000, &[("audio.upstream.rtt_ms", 66)]),
    ];
    let beacon = json!({
        "trace_id": id(7), "span_id": span_id(root), "dimensions": {"kind": "voice"},
        "marks": {"audio_received": received, "audible": audible},
    });
    (spans, turn(number, beacon))
}

async fn send(collector: &TestCollector, spans: Vec<Value>, beacon: Option<Value>) {
    assert_eq!(collector.export(JSON, export(spans)).send().await.text, "{}");
    if let Some(beacon) = beacon {
        assert_eq!(collector.beacon([beacon]).status().await, 202);
    }
}

#[tokio::test]
async fn a_delay_planted_in_each_phase_shows_in_that_phase_and_no_other() {
    let collector = TestCollector::new("");
    for (number, (slow, _)) in (1..).zip(PHASES) {
        let (spans, beacon) = exchange(number, slow);
        send(&collector, spans, Some(beacon)).await;
        let metrics = &collector.query(&format!("turns/{}", id(number))).await["metrics"];
        for (phase, usual) in PHASES {
            let expected = usual + if phase == slow { 300 } else { 0 };
            assert_eq!(metrics[phase], expected as f64, "{phase}, with the delay in {slow}");
        }
        assert_eq!(metrics["e2e.first_audio"], 1490.0);
    }
    assert_eq!(collector.turns_ever().await.len(), PHASES.len());
}

#[tokio::test]
async fn a_phone_call_has_the_agents_figures_and_a_split_rate() {
    let collector = TestCollector::new("");
    for number in 1..=4 {
        let (mut spans, _) = exchange(number, "");
        spans[0]["attributes"] = json!([{"key": "vad.split", "value": {"boolValue": number == 2}}]);
        send(&collector, spans, None).await;
    }
    for (metric, mean) in [
        ("e2e.first_audio_sent", 1075.0),
        ("vad.split_rate", 0.25),
        ("vad.utterance_end", 400.0),
        ("asr.partial_first", 80.0),
        ("asr.partials", 2.0),
        ("asr.final", 490.0),
        ("llm.first_token", 250.0),
        ("llm.queue", 30.0),
        ("llm.last_token", 3375.0),
        ("tts.first_audio", 140.0),
        ("audio.upstream.rtt", 66.0),
    ] {
        let summary = collector.query(&format!("summary?metric={metric}&{EVER}")).await;
        assert_eq!(summary["groups"][0]["mean"], mean, "{metric}");
    }
}

#[tokio::test]
async fn each_total_has_its_own_phases_and_counts_only_turns_of_its_kind() {
    let collector = TestCollector::new("");
    let (spans, beacon) = exchange(1, "");
    send(&collector, spans, Some(beacon)).await;
    collector.beacon([turn(2, json!({"marks": {"visible": 500}}))]).send().await;

    for (metric, total, phases) in [
        ("e2e.first_audio", 1190.0, 9),
        ("e2e.first_audio_sent", 1075.0, 7),
        ("ttft.visible", 500.0, 1),
    ] {
        let band = &collector.query(&format!("phases?metric={metric}")).await["typical"];
        let parts = band["phases"].as_array().unwrap();
        let sum: f64 = parts.iter().map(|part| part["value"].as_f64().unwrap()).sum();
        assert_eq!((&band["total"], sum, parts.len()), (&json!(total), total, phases));
        let summary = collector.query(&format!("summary?metric={metric}")).await;
        assert_eq!(summary["groups"][0]["turns"], 1, "{metric}");
    }
}
