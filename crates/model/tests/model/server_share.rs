//! The figures that a turn takes from its spans.

use serde_json::{Value, json};
use tokenglass_model::Stage::{Backend, Gc, Http, Llm, Request, Tool};
use tokenglass_model::{Outcome, Placed};

use crate::spans::{Draft, PAGE, beacon, chat, label, only_turn, span, split};
use crate::support::{drops, metric};

fn request() -> Draft {
    span(Request, 1, PAGE, 0, 2000)
}

fn page(stretch: u32, field: &str, value: Value) -> [Value; 1] {
    let mut beacon = beacon(1, PAGE, stretch);
    beacon[field] = value;
    [beacon]
}

#[test]
fn nested_spans_on_three_clocks_are_one_call_with_the_engines_prefill() {
    let spans = [
        request(),
        span(Llm, 2, 1, 100, 2000).token(700.0).tokens(100.0, 20.0),
        span(Llm, 3, 2, 110, 2000).token(685.0).tokens(100.0, 20.0).served_on(1),
        span(Llm, 4, 3, 150, 2000).token(640.0).measure("phase.prefill", 240.0).served_on(2),
    ];
    let turn = only_turn(&spans, &[beacon(1, PAGE, 830)]);
    assert_eq!(split(&turn), [Some(800.0), Some(560.0), Some(240.0)]);
    assert_eq!(metric(&turn, "phase.transit"), Some(30.0));
    assert_eq!(label(&turn, "server_basis"), Some("engine"));
    assert_eq!(metric(&turn, "tokens.input"), Some(100.0));

    let places: Vec<_> =
        turn.spans.iter().map(|span| (span.depth, span.start, span.placed)).collect();
    let (clock, estimated) = (Placed::Clock, Placed::Estimated);
    let expected =
        [(0, 10.0, estimated), (1, 110.0, clock), (2, 120.0, estimated), (3, 160.0, estimated)];
    assert_eq!(places, expected);
}

#[test]
fn the_taps_own_connecting_is_queue_and_never_the_pages() {
    let tap = span(Llm, 2, 1, 300, 2000).token(400.0).served_on(1);
    let tap = tap.measure("phase.connect", 90.0).measure("connect.tls", 60.0);
    let turn = only_turn(&[request(), tap], &[beacon(1, PAGE, 750)]);
    assert_eq!(split(&turn), [Some(700.0), Some(390.0), Some(310.0)]);
    assert_eq!(["phase.connect", "connect.tls"].map(|name| metric(&turn, name)), [None; 2]);
}

#[test]
fn a_first_chunk_says_so_and_leaves_the_rest_unexplained() {
    let spans = [request(), span(Llm, 2, 1, 100, 2000).chunk(20.0)];
    let turn = only_turn(&spans, &[beacon(1, PAGE, 900)]);
    assert_eq!(label(&turn, "server_basis"), Some("first_chunk"));
    assert_eq!(
        ["phase.transit", "phase.wait"].map(|name| metric(&turn, name)),
        [None, Some(780.0)]
    );
}

#[test]
fn a_span_that_waited_for_content_beats_a_first_chunk_above_or_below_it() {
    let sdk = span(Llm, 2, 1, 100, 2000).chunk(20.0);
    let tap = span(Llm, 3, 2, 105, 2000).token(700.0).served_on(1);
    let turn = only_turn(&[request(), sdk.clone(), tap], &[]);
    assert_eq!(split(&turn), [Some(805.0), Some(105.0), Some(700.0)]);
    assert_eq!(label(&turn, "server_basis"), Some("first_token"));

    let front = span(Backend, PAGE, 0, 0, 2000).token(805.0).on(1);
    let turn = only_turn(&[front, request(), sdk], &[]);
    assert_eq!(split(&turn), [Some(805.0), Some(100.0), Some(705.0)]);
}

#[test]
fn prefill_is_the_engines_else_server_timings_else_the_model_spans() {
    let told = page(600, "measures", json!({"phase.queue": 1, "phase.prefill": 350}));
    assert_eq!(split(&only_turn(&chat(1), &told)), [Some(500.0), Some(150.0), Some(350.0)]);

    let [request, call] = chat(1);
    let turn = only_turn(&[request, call.measure("phase.prefill", 300.0)], &told);
    assert_eq!(split(&turn), [Some(500.0), Some(200.0), Some(300.0)]);
}

#[test]
fn a_first_chunk_never_overrules_server_timing() {
    let told = page(900, "measures", json!({"phase.queue": 450, "phase.prefill": 350}));
    let turn = only_turn(&[request(), span(Llm, 2, 1, 100, 2000).chunk(20.0)], &told);
    assert_eq!(split(&turn), [Some(800.0), Some(450.0), Some(350.0)]);
    assert_eq!(metric(&turn, "phase.transit"), Some(100.0));
}

#[test]
fn figures_that_exceed_the_pages_stretch_are_trimmed_by_5_ms_and_else_dropped() {
    let connected = |stretch| page(stretch, "measures", json!({"connect.tcp": 100}));
    let trimmed = only_turn(&chat(1), &connected(596));
    assert_eq!(split(&trimmed), [Some(496.0), Some(100.0), Some(396.0)]);

    let turn = only_turn(&chat(1), &connected(594));
    assert_eq!((split(&turn), metric(&turn, "phase.wait")), ([None; 3], Some(494.0)));
    let lost = ["ttft.server", "phase.queue", "phase.prefill"];
    assert_eq!(drops(&turn), lost.map(|name| (name, "exceeds_stretch")));
}

#[test]
fn a_call_that_cannot_be_placed_keeps_its_prefill_and_has_no_queue() {
    let call = |end| span(Llm, 2, 1, 100, end).token(300.0).served_on(1);
    for (spans, reason) in
        [([request(), call(9000)], "ambiguous"), ([request(), call(900)], "exceeds_stretch")]
    {
        let turn = only_turn(&spans, &[beacon(1, PAGE, 450)]);
        assert_eq!(split(&turn), [None, None, Some(300.0)]);
        assert_eq!(metric(&turn, "phase.wait"), Some(150.0));
        assert_eq!(drops(&turn)[0], ("ttft.server", reason));
    }
}

#[test]
fn output_that_the_backend_kept_to_itself_is_queue_and_not_transit() {
    let spans = [
        request(),
        span(Llm, 2, 1, 0, 400).token(200.0).label("model", "planner"),
        span(Tool, 3, 1, 400, 1200),
        span(Llm, 4, 3, 500, 1100).token(50.0).label("model", "helper"),
        span(Llm, 5, 1, 1200, 2000).token(300.0).label("model", "writer"),
    ];
    for (stretch, ttft, model) in
        [(240, 200.0, "planner"), (900, 200.0, "planner"), (1540, 1500.0, "writer")]
    {
        let turn = only_turn(&spans, &[beacon(1, PAGE, stretch)]);
        assert_eq!(
            (metric(&turn, "ttft.server"), label(&turn, "model")),
            (Some(ttft), Some(model))
        );
    }
}

#[test]
fn attempts_inside_an_sdks_span_are_retries_and_their_time_is_queue() {
    let refused = |id, at| span(Http, id, 2, at, at + 20).ended(Outcome::Error, 429);
    let call = span(Llm, 2, 1, 100, 2000).token(1400.0);
    let answered = span(Http, 5, 2, 1200, 1210).ended(Outcome::Ok, 200);
    let seen_by_tap = span(Llm, 6, 3, 100, 120).ended(Outcome::Error, 429).served_on(1);
    let spans = [request(), call, refused(3, 100), refused(4, 500), answered, seen_by_tap];
    let turn = only_turn(&spans, &[]);
    assert_eq!(split(&turn), [Some(1500.0), Some(1200.0), Some(300.0)]);
    assert_eq!(["retries", "rate_limited"].map(|name| metric(&turn, name)), [Some(2.0); 2]);
    assert_eq!(turn.turn.outcome, Outcome::Ok);
}

#[test]
fn a_single_refusal_is_an_error_and_no_retry() {
    let turn = only_turn(&[request(), span(Llm, 2, 1, 5, 30).ended(Outcome::Error, 429)], &[]);
    assert_eq!(["retries", "rate_limited"].map(|name| metric(&turn, name)), [None, Some(1.0)]);
    assert_eq!(turn.turn.outcome, Outcome::Error);
}

#[test]
fn the_tap_beside_an_sdks_span_does_not_double_its_tokens() {
    let sdk = span(Llm, 2, 1, 100, 2000).tokens(100.0, 20.0);
    let tap = span(Llm, 3, 1, 100, 2000).tokens(100.0, 20.0).measure("tokens.cached", 25.0);
    let turn = only_turn(&[request(), sdk, tap.served_on(1)], &[]);
    assert_eq!(metric(&turn, "tokens.input"), Some(100.0));
    assert_eq!(metric(&turn, "cache.hit_ratio"), Some(0.25));
}

#[test]
fn a_count_that_one_call_lacks_is_unknown_and_an_estimate_is_no_cache_hit() {
    let first = span(Llm, 2, 1, 0, 900).token(9.0).tokens(100.0, 5.0);
    let second = span(Llm, 3, 1, 900, 2000).tokens(300.0, 5.0).measure("tokens.cached", 100.0);
    let turn = only_turn(&[request(), first.measure("cache.prefix_repeat", 0.8), second], &[]);
    let names = ["tokens.input", "tokens.cached", "cache.hit_ratio", "cache.prefix_repeat"];
    assert_eq!(names.map(|name| metric(&turn, name)), [Some(400.0), None, None, Some(0.8)]);
}

#[test]
fn pauses_are_clipped_to_the_turn_and_count_once() {
    let turn = [span(Request, 1, 0, 100, 2000), span(Llm, 2, 1, 200, 2000)];
    let pauses = [(3, 50, 130), (4, 500, 600), (5, 550, 650), (6, 1990, 2500)];
    let pauses = pauses.map(|(id, start, end)| span(Gc, id, 1, start, end));
    assert_eq!(metric(&only_turn(&[&turn[..], &pauses].concat(), &[]), "gc.pause"), Some(190.0));
    assert_eq!(metric(&only_turn(&turn, &[]), "gc.pause"), None);
}

#[test]
fn the_beacons_dimensions_win_and_a_model_servers_release_is_not_the_apps() {
    let app = request().label("app", "api").label("region", "eu").label("cold_start", "false");
    let engine = span(Llm, 2, 1, 0, 2000).label("release", "0.35").label("cold_start", "true");
    let beacons = page(600, "dimensions", json!({"app": "shop"}));
    let turn = only_turn(&[app, engine.served_on(1)], &beacons);
    let labels = ["app", "region", "release", "cold_start"].map(|name| label(&turn, name));
    assert_eq!(labels, [Some("shop"), Some("eu"), None, Some("true")]);
}

#[test]
fn server_timing_counts_to_the_first_token_unless_the_beacon_says_otherwise() {
    let basis = |beacon: &[Value]| label(&only_turn(&[], beacon), "server_basis").map(String::from);
    let mut told = page(600, "measures", json!({"phase.queue": 40, "phase.prefill": 400}));
    assert_eq!(basis(&told).as_deref(), Some("first_token"));
    told[0]["dimensions"] = json!({"server_basis": "engine"});
    assert_eq!(basis(&told).as_deref(), Some("engine"));
    assert_eq!(basis(&page(600, "measures", json!({}))), None);
    assert_eq!(basis(&page(600, "measures", json!({"phase.prefill": 900}))), None);
}

#[test]
fn a_reader_who_left_is_cancelled_whatever_the_spans_make_of_it() {
    for (outcome, status) in [(Outcome::Error, 500), (Outcome::Ok, 200)] {
        let spans = chat(1).map(|span| span.ended(outcome, status));
        let turn = only_turn(&spans, &page(600, "outcome", json!("cancelled")));
        assert_eq!(turn.turn.outcome, Outcome::Cancelled);
        let labels = ["outcome", "witness"].map(|name| label(&turn, name));
        assert_eq!(labels, [Some("cancelled"), Some("both")]);
    }
}

#[test]
fn a_gateway_that_buffers_shows_as_transit_and_not_as_the_models_time() {
    let spans = [span(Request, 1, PAGE, 0, 2250), span(Llm, 2, 1, 0, 2250).token(300.0)];
    let turn = only_turn(&spans, &[beacon(1, PAGE, 2250)]);
    assert_eq!(split(&turn), [Some(300.0), Some(0.0), Some(300.0)]);
    assert_eq!(metric(&turn, "phase.transit"), Some(1950.0));
}

#[test]
fn a_tap_that_switched_names_the_vendor_in_place_of_the_sdk_above_it() {
    let sdk = span(Llm, 2, 1, 0, 2000).label("model", "asked").label("provider", "first");
    let tap = span(Llm, 3, 2, 0, 1990).token(300.0).label("model", "spare");
    let turn = only_turn(&[request(), sdk, tap.label("standby", "slow").served_on(1)], &[]);
    let labels = ["standby", "model", "provider"].map(|name| label(&turn, name));
    assert_eq!(labels, [Some("slow"), Some("spare"), None]);
}
