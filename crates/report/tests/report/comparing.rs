use serde_json::{Value, json};
use tokenglass_report::{Comparison, Format, Kind};

use crate::support::*;

fn against_thirty_rounds(after: &[Value], kind: Kind) -> Comparison {
    let mut runs = read(&[text(&page_run(30)), text(after)]).unwrap();
    Comparison::new(runs.remove(0), runs.remove(0), kind)
}

#[test]
fn a_slower_phase_is_named() {
    let mut after = page_run(30);
    after[1..].iter_mut().for_each(|round| round["metrics"]["phase.paint"] = json!(50));
    let comparison = against_thirty_rounds(&after, Kind::Warm);
    assert_eq!(
        comparison.objections(true).failed,
        ["phase.paint is worse: its median went from 20.0 ms to 50.0 ms"]
    );
    assert_eq!(comparison.objections(false).reasons().count(), 0);
    let sheet = comparison.render(Format::Csv).unwrap();
    assert!(sheet.ends_with("phase.paint,ms,29,29,20.0,50.0,30.0,30.0,30.0,worse\n"), "{sheet}");
}

#[test]
fn runs_under_other_conditions_are_warned_of() {
    let mut after = page_run(30);
    after[0]["input"]["digest"] = json!("cd34");
    after[0]["interval_ms"] = json!(500);
    after[0]["timeout_ms"] = json!(60000.0);
    after[0]["started_at"] = json!("2026-02-02T00:00:00Z");
    after[0]["environment"]["cpu_throttle"] = json!(4);
    let output = against_thirty_rounds(&after, Kind::Warm).render(Format::Json).unwrap();
    assert_eq!(
        serde_json::from_str::<Value>(&output).unwrap()["warnings"],
        json!([
            "input.digest differs: ab12 before, cd34 after",
            "interval_ms differs: 1000 before, 500 after",
            "environment.cpu_throttle differs: not set before, 4 after",
        ])
    );
}

#[test]
fn a_run_that_only_fails_is_a_regression() {
    let mut after = page_run(30);
    after[1..].iter_mut().for_each(|round| fail(round, "refused"));
    let objections = against_thirty_rounds(&after, Kind::Warm).objections(true);
    assert_eq!(objections.failed, ["29 of 29 warm rounds failed, against 0 of 29"]);
    assert!(objections.unjudged.is_empty());
}

#[test]
fn too_few_rounds_do_not_pass_the_gate() {
    let objections = against_thirty_rounds(&page_run(30), Kind::Cold).objections(true);
    assert!(objections.unjudged[0].contains("too few cold rounds"), "{objections:?}");
}
