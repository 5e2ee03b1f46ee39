//! Sample files, and reports of them.

use std::path::PathBuf;

use serde_json::{Value, json};
use tokenglass_report::{Format, Report, Run, read_runs};

/// A page run. Round 0 is cold and is painted after 2020 ms, and each other after 420 + seq.
pub fn page_run(rounds: u32) -> Vec<Value> {
    let header = json!({
        "type": "run", "version": 1, "probe": "page", "url": "http://localhost/chat",
        "started_at": "2026-01-01T00:00:00Z", "rounds": rounds, "interval_ms": 1000,
        "timeout_ms": 60000, "input": {"digest": "ab12", "chars": 5},
        "environment": {"tokenglass": "0.1.0", "os": "linux", "arch": "x86_64", "cores": 2},
    });
    let round = |seq: u32| {
        let (start, wait) = (seq * 5000, if seq == 0 { 2000 } else { 400 + seq });
        json!({
            "seq": seq, "input_id": format!("id-{seq}"), "kind": if seq == 0 { "cold" } else { "warm" },
            "t_submit": start, "t_callback": start + wait, "t_visible": start + wait + 20,
            "ok": true, "err": null, "resp_len": 80,
            "metrics": {"ttft.callback": wait, "ttft.visible": wait + 20, "phase.wait": wait, "phase.paint": 20},
        })
    };
    [header].into_iter().chain((0..rounds).map(round)).collect()
}

pub fn fail(round: &mut Value, error: &str) {
    round["ok"] = json!(false);
    round["err"] = json!(error);
    round["t_visible"] = Value::Null;
}

pub fn text(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

pub fn read(files: &[impl AsRef<[u8]>]) -> anyhow::Result<Vec<Run>> {
    let folder = tempfile::tempdir()?;
    let paths: Vec<PathBuf> =
        (0..files.len()).map(|n| folder.path().join(format!("{n}.jsonl"))).collect();
    for (path, content) in paths.iter().zip(files) {
        std::fs::write(path, content)?;
    }
    read_runs(&paths)
}

pub fn refusal(files: &[impl AsRef<[u8]>]) -> String {
    format!("{:#}", read(files).unwrap_err())
}

pub fn report(files: &[impl AsRef<[u8]>], budgets: &[&str]) -> Report {
    let budgets: Vec<_> = budgets.iter().map(|budget| budget.parse().unwrap()).collect();
    Report::new(read(files).unwrap(), &budgets)
}

pub fn runs_of(report: &Report) -> Value {
    serde_json::from_str::<Value>(&report.render(Format::Json).unwrap()).unwrap()["runs"].take()
}

/// The JSON of the first run.
pub fn run_of(files: &[impl AsRef<[u8]>]) -> Value {
    runs_of(&report(files, &[]))[0].take()
}

/// Each failed check as "line: message".
pub fn failed_checks(run: &Value) -> Vec<String> {
    let checks = run["failed_checks"].as_array().unwrap().iter();
    checks
        .map(|check| format!("{}: {}", check["line"], check["message"].as_str().unwrap()))
        .collect()
}
