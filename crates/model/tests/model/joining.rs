//! Which spans a beacon joins.

use tokenglass_model::Stage::{Llm, Other, Request};
use tokenglass_model::{Outcome, TurnDetail};

use crate::spans::{Draft, PAGE, beacon, chat, label, only_turn, span, split, turns};
use crate::support::{drops, metric};

fn witnesses(turns: &[TurnDetail]) -> Vec<&str> {
    turns.iter().map(|turn| label(turn, "witness").unwrap()).collect()
}

#[test]
fn a_beacon_joins_by_its_own_span_the_servers_an_inner_one_or_the_trace_alone() {
    for named in [PAGE, 1, 2, 0] {
        let turn = only_turn(&chat(1), &[beacon(1, named, 560)]);
        assert_eq!((turn.turn.id.get(), label(&turn, "witness")), (1, Some("both")));
        assert_eq!(split(&turn), [Some(500.0), Some(100.0), Some(400.0)]);
        assert_eq!(metric(&turn, "phase.transit"), Some(60.0));
    }
}

#[test]
fn a_beacon_that_names_another_span_joins_nothing_however_near_in_time() {
    assert_eq!(witnesses(&turns(&chat(1), &[beacon(1, 77, 560)])), ["client", "server"]);
}

#[test]
fn each_request_of_a_trace_joins_the_beacon_that_names_it() {
    let second = [span(Request, 3, 998, 5000, 7000), span(Llm, 4, 3, 5020, 7000).token(80.0)];
    let found = turns(&[chat(1), second].concat(), &[beacon(1, PAGE, 600), beacon(2, 998, 600)]);
    let waits: Vec<_> = found.iter().map(|turn| metric(turn, "ttft.server")).collect();
    assert_eq!(waits, [Some(500.0), Some(100.0)]);
}

#[test]
fn a_link_that_fits_two_requests_joins_neither_and_says_so() {
    for named in [PAGE, 0] {
        let beacons = [beacon(1, named, 600), beacon(2, named, 600)];
        let spans = [chat(1), chat(3)].concat();
        let found = turns(&spans, &beacons);
        assert_eq!(witnesses(&found), ["client", "client", "server", "server"]);
        assert_eq!(drops(&found[0]), [("spans", "ambiguous")]);
        assert_eq!(turns(&spans, &beacons[..1])[0], found[0]);
    }
}

#[test]
fn a_redirect_is_not_a_second_request() {
    let redirect = span(Request, 9, PAGE, 0, 2).ended(Outcome::Ok, 307);
    let turn = only_turn(&[&chat(1)[..], &[redirect]].concat(), &[beacon(1, PAGE, 600)]);
    assert_eq!(metric(&turn, "ttft.server"), Some(500.0));
}

#[test]
fn a_request_without_a_model_call_still_joins_and_explains_nothing() {
    let turn = only_turn(&[span(Request, 1, PAGE, 0, 900)], &[beacon(1, PAGE, 600)]);
    assert_eq!((label(&turn, "witness"), split(&turn)), (Some("both"), [None; 3]));
    assert_eq!(metric(&turn, "phase.wait"), Some(600.0));
}

#[test]
fn exchanges_on_one_connection_go_to_the_beacons_that_name_them() {
    let exchange = |id: u64, at: u64, token: f64| -> [Draft; 2] {
        let call = span(Llm, id + 1, id, at + 10, at + 900).token(token);
        [span(Other, id, 1, at, at + 900), call]
    };
    let socket = [span(Request, 1, 0, 0, 60_000)];
    let spans = [&socket[..], &exchange(2, 5000, 100.0), &exchange(4, 30_000, 200.0)].concat();
    let found = turns(&spans, &[beacon(1, 2, 600), beacon(2, 4, 600)]);
    let waits: Vec<_> = found.iter().map(|turn| metric(turn, "ttft.server")).collect();
    assert_eq!(waits, [Some(110.0), Some(210.0)]);
}

#[test]
fn a_request_is_not_part_of_the_page_load_whose_trace_it_continues() {
    let spans = [
        span(Request, 50, 0, 0, 80),
        span(Request, 1, 50, 9000, 9900),
        span(Llm, 2, 1, 9100, 9900).token(400.0),
    ];
    assert_eq!(metric(&only_turn(&spans, &[]), "ttft.server"), Some(500.0));
    assert_eq!(witnesses(&turns(&spans, &[beacon(1, 50, 600)])), ["client", "server"]);
}

#[test]
fn attempts_that_the_tap_saw_under_one_parent_are_one_request() {
    let refused = span(Llm, 1, PAGE, 0, 20).ended(Outcome::Error, 429).served_on(1);
    let answered = span(Llm, 2, PAGE, 500, 2000).token(300.0).measure("retries", 1.0).served_on(1);
    for named in [PAGE, 2] {
        let turn = only_turn(&[refused.clone(), answered.clone()], &[beacon(1, named, 850)]);
        assert_eq!(split(&turn), [Some(800.0), Some(500.0), Some(300.0)]);
        assert_eq!(["retries", "rate_limited"].map(|name| metric(&turn, name)), [Some(1.0); 2]);
    }
    assert_eq!(only_turn(&[refused, answered], &[]).turn.outcome, Outcome::Ok);
}
