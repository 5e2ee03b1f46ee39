//! Exact figures, on an injected clock.

use std::time::Duration;

use serde_json::{Value, json};
use tokenglass_stream::{Ending, Framing, Gaps, Measurement, Meter, Outcome, Usage};

pub fn ms(ms: u64) -> Duration {
    Duration::from_millis(ms)
}

fn delta(delta: Value) -> String {
    format!("data: {}\n\n", json!({"choices": [{"index": 0, "delta": delta}]}))
}

pub fn text(text: &str) -> String {
    delta(json!({"content": text}))
}

fn ending(usage: Value) -> String {
    format!("data: {}\n\ndata: [DONE]\n\n", json!({"choices": [], "usage": usage}))
}

pub fn measure_as(framing: Framing, reads: &[(u64, impl AsRef<[u8]>)], end: Ending) -> Measurement {
    let mut meter = Meter::new(framing);
    reads.iter().for_each(|(at, bytes)| meter.read(ms(*at), bytes.as_ref()));
    meter.finish(end)
}

pub fn measure(reads: &[(u64, impl AsRef<[u8]>)]) -> Measurement {
    measure_as(Framing::Events, reads, Ending::Closed)
}

fn steady(gap: u64) -> Option<Gaps> {
    Some(Gaps { p50: ms(gap), p95: ms(gap), max: ms(gap), stddev: Duration::ZERO })
}

/// Eleven chunks, 40 ms apart.
fn chunks_then(usage: Value) -> Vec<(u64, String)> {
    (0..11).map(|n| (100 + 40 * n, text("a b c d "))).chain([(510, ending(usage))]).collect()
}

#[test]
fn a_role_only_chunk_does_not_stop_the_clock() {
    let role = delta(json!({"role": "assistant", "content": null}));
    let reply = measure(&[(10, role), (20, text("")), (400, text("Hi")), (430, text("!"))]);
    assert_eq!((reply.first_byte, reply.first_output), (Some(ms(10)), Some(ms(400))));
    assert_eq!(reply.gaps, steady(30));
}

#[test]
fn reasoning_is_output_but_not_the_answer() {
    for field in ["reasoning", "reasoning_content"] {
        let mut reads: Vec<_> =
            (200..=2950).step_by(50).map(|at| (at, delta(json!({field: "hm"})))).collect();
        let unanswered = measure(&reads);
        assert_eq!((unanswered.first_output, unanswered.first_answer), (Some(ms(200)), None));

        reads.extend([(3000, text("\n\n")), (3100, text("Yes"))]);
        let reply = measure(&reads);
        assert_eq!((reply.first_output, reply.first_answer), (Some(ms(200)), Some(ms(3100))));
        assert_eq!((reply.gaps.unwrap().max, reply.reply_chars), (ms(100), Some(3)));
    }
}

#[test]
fn a_chunk_is_not_a_token() {
    let reply = measure(&chunks_then(json!({"completion_tokens": 44})));
    assert_eq!((reply.gaps, reply.time_per_token), (steady(40), Some(ms(400) / 43)));
    assert_eq!(measure(&chunks_then(Value::Null)).time_per_token, None);
}

#[test]
fn reasoning_that_was_not_streamed_is_no_part_of_the_pace() {
    let details = json!({"reasoning_tokens": 1000});
    let usage = json!({"completion_tokens": 1044, "completion_tokens_details": details});
    assert_eq!(measure(&chunks_then(usage)).time_per_token, Some(ms(400) / 43));
}

#[test]
fn tokens_of_other_candidates_give_no_pace() {
    let mut reads = chunks_then(json!({"completion_tokens": 88}));
    reads[1].1 += "data: {\"choices\":[{\"index\":1,\"delta\":{\"content\":\"x\"}}]}\n\n";
    assert_eq!(measure(&reads).time_per_token, None);
}

#[test]
fn a_frame_takes_the_time_of_the_read_that_completes_it() {
    for line_end in ["\n", "\r\n", "\r"] {
        let frame = text("a b 中🙂").replace('\n', line_end).into_bytes();
        // The return of a last CRLF already ends the line.
        let complete = frame.len() - (line_end.len() - 1);
        for cut in 0..=frame.len() {
            let reply = measure(&[(100, &frame[..cut]), (200, &frame[cut..])]);
            let at = if cut >= complete { 100 } else { 200 };
            assert_eq!((reply.first_output, reply.reply_chars), (Some(ms(at)), Some(6)), "{cut}");
        }
    }
}

#[test]
fn frames_of_one_read_have_no_gap_between_them() {
    let reads = [100, 100, 100, 160, 160, 220].map(|at| (at, text("a")));
    assert_eq!(measure(&reads).gaps, steady(60));
}

#[test]
fn gaps_are_ranked() {
    let reads = [0, 10, 30, 60, 100, 200].map(|at| (at, text("a")));
    let gaps = measure(&reads).gaps.unwrap();
    assert_eq!((gaps.p50, gaps.p95, gaps.max), (ms(30), ms(100), ms(100)));
    assert_eq!(gaps.stddev.as_micros(), 31_622);
}

#[test]
fn the_longest_gap_of_a_very_long_stream_is_exact() {
    let reads: Vec<_> = (0..20_000).map(|n| (n + if n > 15_000 { 500 } else { 0 }, "a ")).collect();
    let gaps = measure_as(Framing::Text, &reads, Ending::Closed).gaps.unwrap();
    assert_eq!((gaps.p95, gaps.max), (ms(1), ms(501)));
}

#[test]
fn a_buffering_gateway_is_not_praised_for_its_burst() {
    let usage = || ending(json!({"completion_tokens": 40}));
    let quick: Vec<_> = (0..40).map(|n| (2250 + n, text("a"))).chain([(2290, usage())]).collect();
    let front_heavy = [(2250, text("a").repeat(39)), (2400, text("a") + &usage())];
    for reply in [measure(&quick), measure(&front_heavy)] {
        assert_eq!((reply.first_output, reply.time_per_token), (Some(ms(2250)), None));
    }
}

#[test]
fn the_outcome_depends_on_how_far_the_reply_had_come() {
    use Outcome::{Cancelled, Ok, Truncated};
    let finish = "data: {\"choices\":[{\"finish_reason\":\"stop\"}]}\n\n";
    let outcomes = |tail: &str| {
        [Ending::Closed, Ending::Broke, Ending::Cancelled]
            .map(|end| measure_as(Framing::Events, &[(1, text("a") + tail)], end).outcome)
    };
    assert_eq!(outcomes(""), [Truncated, Truncated, Cancelled]);
    assert_eq!(outcomes("data: {\"choi"), [Truncated, Truncated, Cancelled]);
    assert_eq!(outcomes(finish), [Ok, Truncated, Ok]);
    assert_eq!(outcomes("data: [DONE]\n\n"), [Ok, Ok, Ok]);
}

#[test]
fn a_reply_that_was_not_streamed_has_usage_but_no_first_token() {
    let usage = json!({"input_tokens": 9, "output_tokens": 2});
    let content = json!([{"text": "Hi"}]);
    let bodies = [
        json!({"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}],
               "usage": {"prompt_tokens": 9, "completion_tokens": 2}}),
        json!({"type": "message", "content": content, "stop_reason": "end_turn", "usage": usage}),
        json!({"object": "response", "output": [{"type": "message", "content": content}],
               "error": null, "usage": usage}),
        json!({"candidates": [{"content": {"parts": content}, "finishReason": "STOP"}],
               "usageMetadata": {"promptTokenCount": 9, "candidatesTokenCount": 2}}),
        json!({"created_at": "x", "response": "Hi", "done": true,
               "prompt_eval_count": 9, "eval_count": 2}),
        json!({"event": "message", "task_id": "a", "answer": "Hi",
               "metadata": {"usage": {"prompt_tokens": 9, "completion_tokens": 2}}}),
    ];
    for body in bodies {
        let reply = measure_as(Framing::Json, &[(900, format!("\n\n{body}"))], Ending::Closed);
        assert_eq!((reply.first_output, reply.first_answer, reply.gaps), (None, None, None));
        let found = (reply.outcome, reply.usage.input, reply.usage.output, reply.reply_chars);
        assert_eq!(found, (Outcome::Ok, Some(9), Some(2), Some(2)), "{body}");
    }
}

#[test]
fn the_engine_outranks_server_timing() {
    let mut meter = Meter::new(Framing::Events);
    meter.server_timing(r#"QUEUE;dur="5", queue;desc="a\";dur=1";dur=7, prefill;dur=999"#);
    meter.server_timing("queue;dur=-1, queue;dur=NaN, queue");
    meter.read(ms(1), b"data: {\"choices\":[],\"timings\":{\"prompt_ms\":80}}\n\n");
    let server = meter.finish(Ending::Closed).server;
    assert_eq!((server.queue, server.prefill), (Some(ms(12)), Some(ms(80))));
}

#[test]
fn a_gemini_interaction_ends_with_its_status_and_usage() {
    let usage = json!({"total_input_tokens": 9, "total_cached_tokens": 4,
                       "total_output_tokens": 2, "total_thought_tokens": 3});
    let interaction = json!({"model": "m-1", "status": "failed", "usage": usage});
    let frame = json!({"event_type": "interaction.completed", "interaction": interaction});
    let reply = measure(&[(1, format!("data: {frame}\n\n"))]);
    assert_eq!((reply.outcome, reply.model.as_deref()), (Outcome::Error, Some("m-1")));
    let Usage { input, cached, output, reasoning } = reply.usage;
    assert_eq!([input, cached, output, reasoning], [9, 4, 5, 3].map(Some));
}
