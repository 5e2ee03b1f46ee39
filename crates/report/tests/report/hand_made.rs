use serde_json::json;

use crate::support::*;

const ROUNDS: &str = r#"{"seq":2,"input_id":2,"kind":"text","t_submit":2000.1,"t_callback":2300.3,"ok":true,"err":"","resp_len":9}
{"seq":1,"input_id":1,"kind":"text","t_submit":1000,"t_callback":1900,"ok":true,"err":"","resp_len":9}
{"seq":3,"input_id":"c","kind":"text","t_submit":3000,"t_callback":3400,"ok":true,"err":"","resp_len":9}
{"seq":4,"input_id":4,"kind":"text","t_submit":4000,"t_callback":null,"ok":false,"err":"timeout","resp_len":0}
"#;

/// Out of order, with an id as text, and one line on a clock of its own.
const VISIBLE: &str = r#"{"input_id":"c","t_submit":50,"t_visible":490}
{"input_id":"1","t_callback":null,"t_visible":1950}
{"input_id":2,"t_visible":2330.1}
"#;

#[test]
fn the_first_round_is_cold_and_the_wait_is_on_the_callback_basis() {
    let run = run_of(&[ROUNDS]);
    let (cold, warm) = (&run["cold"]["metrics"][0], &run["warm"]["metrics"][0]);
    assert_eq!([&warm["metric"], &warm["basis"]], ["ttft.callback", "callback"]);
    assert_eq!([&cold["max"], &warm["min"], &warm["max"]], [900.0, 300.2, 400.0]);
    assert_eq!([&run["failed_checks"], &run["warnings"]], [&json!([]); 2]);
}

#[test]
fn visible_times_join_by_id_whichever_file_comes_first() {
    for files in [[ROUNDS, VISIBLE], [VISIBLE, ROUNDS]] {
        let run = run_of(&files);
        let (cold, warm) = (&run["cold"]["metrics"][0], &run["warm"]["metrics"][0]);
        assert_eq!(warm["metric"], "ttft.visible");
        assert_eq!([&cold["max"], &warm["min"], &warm["max"]], [950.0, 330.0, 440.0]);
        assert_eq!(run["failed_checks"], json!([]));
    }
}

#[test]
fn visible_times_join_the_run_named_before_them() {
    let runs = runs_of(&report(&[ROUNDS, ROUNDS, VISIBLE], &[]));
    let lead = |index: usize| &runs[index]["warm"]["metrics"][0]["metric"];
    assert_eq!([lead(0), lead(1)], ["ttft.callback", "ttft.visible"]);
}

#[test]
fn an_id_without_exactly_one_partner_is_named() {
    let checks = failed_checks(&run_of(&[ROUNDS, &VISIBLE.replace("\"c\"", "\"d\"")]));
    assert_eq!(checks[0], r#"1: no round has input_id "d""#);
    assert!(checks[1].starts_with("3: t_visible is missing"), "{checks:?}");

    let twice = run_of(&[ROUNDS, &format!("{VISIBLE}{{\"input_id\":2,\"t_visible\":2400}}")]);
    assert_eq!(failed_checks(&twice), [r#"4: input_id "2" is on line 3 too"#]);
    assert_eq!(twice["warm"]["metrics"][0]["n"], 1);

    assert!(refusal(&[&ROUNDS.replace("\"c\"", "2"), VISIBLE]).contains("lines 1 and 3"));
    assert!(refusal(&[VISIBLE]).contains("holds only visible times"));
}

#[test]
fn seconds_gaps_and_mixed_kinds_are_warned_of() {
    let round =
        |seq, kind| json!({"seq": seq, "kind": kind, "t_submit": 1, "t_callback": 1.4, "ok": true});
    let warnings = run_of(&[text(&[round(1, "short"), round(3, "long")])])["warnings"].to_string();
    for expected in ["multiply seconds by 1000", "seq jumps from 1 to 3", "together: long, short"] {
        assert!(warnings.contains(expected), "{warnings}");
    }
}
