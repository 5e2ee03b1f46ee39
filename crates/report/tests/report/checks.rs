use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_bad_line_is_named_and_its_wait_is_left_out() {
    for (field, value, message) in [
        ("t_visible", Value::Null, "t_visible is missing"),
        ("t_submit", json!("5000"), r#"t_submit is "5000", not a number of milliseconds"#),
        ("t_visible", json!(4990), "negative duration: t_visible is 10 ms before t_submit"),
        ("t_visible", json!(5400), "negative duration: t_visible is 1 ms before t_callback"),
        ("ok", json!("yes"), r#"ok is "yes", not true or false"#),
        ("kind", json!("tepid"), "kind is neither cold nor warm"),
        ("seq", json!(0), "seq 0 is on line 2 too"),
    ] {
        let mut lines = page_run(4);
        lines[2][field] = value;
        let run = run_of(&[text(&lines)]);
        assert_eq!(failed_checks(&run), [format!("3: {message}")]);
        assert_eq!(run["warm"]["metrics"][0]["n"], 2, "{message}");
    }
}

#[test]
fn a_whole_number_may_have_a_point() {
    let mut lines = page_run(2);
    (lines[0]["rounds"], lines[2]["seq"]) = (json!(2.0), json!(1.0));
    assert_eq!(run_of(&[text(&lines)])["failed_checks"], json!([]));
}

#[test]
fn an_impossible_metric_fails_a_check() {
    let mut lines = page_run(3);
    lines[3]["metrics"]["phase.paint"] = json!(-2);
    assert_eq!(failed_checks(&run_of(&[text(&lines)])), ["4: phase.paint cannot be -2"]);
}

#[test]
fn a_file_cut_at_any_byte_of_its_last_line_reports_the_rest() {
    let mut lines = page_run(3);
    fail(&mut lines[3], "délai dépassé");
    lines[3]["t_submit"] = json!(-1.5e-7);
    let whole = text(&lines);
    for end in text(&lines[..3]).len() + 1..whole.len() - 1 {
        let run = run_of(&[&whole.as_bytes()[..end]]);
        assert_eq!(
            failed_checks(&run),
            ["4: the last line was cut off", "1: 3 rounds were planned, and 2 could be read"],
            "cut at {end}"
        );
        assert_eq!(run["warm"]["metrics"][0]["p50"], 421.0);
    }
}

#[test]
fn a_run_that_was_interrupted_at_once_fails_only_its_count() {
    let run = run_of(&[text(&page_run(30)[..1])]);
    assert_eq!(failed_checks(&run), ["1: 30 rounds were planned, and 0 could be read"]);
}

#[test]
fn a_file_that_is_not_one_run_is_refused_with_the_cause() {
    let run = text(&page_run(2));
    for (content, cause) in [
        ("\n".to_owned(), "is empty"),
        ("seq,ok\n1,true\n".to_owned(), "one JSON object a line"),
        (serde_json::to_string_pretty(&page_run(2)).unwrap(), "one JSON object a line"),
        (run.repeat(2), "line 4: another run begins here"),
        (run.replace(r#""version":1"#, r#""version":2"#), "reads version 1"),
        (r#"{"level":"info"}"#.to_owned(), "line 1: seq is missing"),
    ] {
        let message = refusal(&[content]);
        assert!(message.contains(cause), "{message}");
    }
}
