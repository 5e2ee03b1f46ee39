use serde_json::json;

use crate::support::*;

#[test]
fn cold_warm_and_failed_rounds_are_kept_apart() {
    let mut lines = page_run(22);
    fail(&mut lines[22], "timed out");
    let run = run_of(&[text(&lines)]);
    assert_eq!(
        run["warm"]["metrics"][0],
        json!({
            "metric": "ttft.visible", "basis": "visible", "unit": "ms", "n": 20,
            "min": 421.0, "p50": 430.0, "p90": 438.0, "p95": 439.0, "p99": null, "max": 440.0,
        })
    );
    assert_eq!(run["warm"]["metrics"][1]["n"], 20);
    assert_eq!(run["warm"]["errors"], json!({"timed out": 1}));
    assert_eq!(
        run["warm"]["typical_phases"],
        json!([{"name": "phase.wait", "value": 410.0}, {"name": "phase.paint", "value": 20.0}])
    );
    assert_eq!(run["cold"]["metrics"][0]["p50"], 2020.0);
    assert_eq!(run["cold"]["slow_phases"], json!([]));
    assert_eq!(run["failed_checks"], json!([]));
}

#[test]
fn several_runs_are_never_pooled() {
    let runs = runs_of(&report(&[text(&page_run(5)), text(&page_run(8))], &[]));
    assert_eq!([&runs[0]["warm"]["rounds"], &runs[1]["warm"]["rounds"]], [4, 7]);
}

#[test]
fn a_budget_judges_the_warm_rounds_with_failures_as_misses() {
    for (failures, budget, result) in [
        (0, "ttft.visible max < 500ms", "met"),
        (0, "ttft.visible p90 < 430ms", "missed"),
        (2, "ttft.visible p90 < 500ms", "met"),
        (3, "ttft.visible p90 < 500ms", "missed"),
        (20, "ttft.visible p90 < 500ms", "missed"),
        (0, "ttft.visible p99 < 500ms", "withheld"),
        (3, "ttft.server p90 < 500ms", "no_data"),
    ] {
        let mut lines = page_run(21);
        lines[2..2 + failures].iter_mut().for_each(|round| fail(round, "refused"));
        let runs = runs_of(&report(&[text(&lines)], &[budget]));
        assert_eq!(runs[0]["budgets"][0]["result"], result, "{budget} with {failures} failed");
    }
}

#[test]
fn a_late_probe_and_an_unknown_metric_are_warned_of() {
    let mut lines = page_run(3);
    lines[2]["lag_ms"] = json!(40);
    lines[2]["metrics"]["ttft"] = json!(1);
    let warnings = run_of(&[text(&lines)])["warnings"].to_string();
    assert!(warnings.contains("late in 1 of 3 rounds, by up to 40 ms"), "{warnings}");
    assert!(warnings.contains("left out: ttft"), "{warnings}");
}

#[test]
fn a_voice_run_leads_with_the_first_sound_and_must_have_its_time() {
    let mut lines = page_run(4);
    lines[0]["probe"] = json!("voice");
    for (round, wait) in lines[1..].iter_mut().zip([2000, 900, 1100, -5]) {
        round["t_audible"] = json!(round["t_submit"].as_i64().unwrap() + wait);
        (round["t_callback"], round["t_visible"]) = (json!(null), json!(null));
        round["metrics"] = json!({"e2e.first_audio": wait.abs(), "voice.wait": wait.abs()});
    }
    let run = run_of(&[text(&lines)]);
    assert_eq!(failed_checks(&run), ["5: negative duration: t_audible is 5 ms before t_submit"]);
    let lead = &run["warm"]["metrics"][0];
    assert_eq!(
        json!([lead["metric"], lead["basis"], lead["n"], lead["max"]]),
        json!(["e2e.first_audio", "audible", 2, 1100.0])
    );
    assert_eq!(run["warm"]["typical_phases"][0]["name"], "voice.wait");
}
