//! Hostile labels and files stay text in a terminal.

use std::fs;
use std::time::SystemTime;

use serde_json::json;
use tempfile::TempDir;
use tokenglass_model::{Timestamp, printable};

use crate::hostile::{everywhere, labels};
use crate::support::{Running, id, tokenglass};

/// Both outputs of a command, in which nothing may steer a terminal.
fn inert_output(folder: &TempDir, arguments: &[&str]) -> String {
    let output = tokenglass(folder, arguments).output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(text.split('\n').all(|line| line == printable(line)), "{text:?}");
    text
}

#[tokio::test]
async fn a_finding_names_a_label_on_one_line() {
    let (folder, label) = (TempDir::new().unwrap(), labels().remove(0));
    let collector = Running::start(&folder, &["serve"]);
    let started_at = Timestamp::from(SystemTime::now()).plus_ms(-60_000);
    let turn = |number| {
        let (queue, region) = if number % 10 == 0 { (9000, &*label) } else { (20, "elsewhere") };
        let mut dimensions = json!(everywhere(&label));
        dimensions["region"] = json!(region);
        json!({"id": id(number), "started_at": started_at, "outcome": "ok",
               "dimensions": dimensions,
               "marks": {"request": 0, "first_output": queue + 120, "visible": queue + 130},
               "measures": {"phase.queue": queue, "phase.prefill": 100}})
    };
    assert_eq!(collector.api().send((1..=200).map(turn).collect()).await.unwrap(), 202);
    let findings = inert_output(&folder, &["diagnose", "--collector", &collector.urls[0]]);
    assert!(findings.contains(&printable(&label)), "{findings}");
}

#[test]
fn every_text_of_a_probes_file_is_inert_in_reports_and_errors() {
    let (folder, label) = (TempDir::new().unwrap(), labels().remove(0));
    let header = json!({"type": "run", "version": 1, "rounds": 2, "probe": label, "url": label,
        "model": label, "started_at": label, "environment": {"os": label, label.clone(): label}});
    let failed = json!({"seq": 0, "kind": "cold", "ok": false, "err": label, "input_id": label});
    let odd = json!({"seq": 1, "kind": "warm", "ok": true, "t_submit": label,
                     "metrics": {label.clone(): 1, "total": label}});
    fs::write(folder.path().join("run"), format!("{header}\n{failed}\n{odd}\n")).unwrap();
    fs::write(folder.path().join("plain"), json!({"seq": 0, "ok": false}).to_string()).unwrap();
    fs::write(folder.path().join("bad"), json!({"seq": "\u{9b}2J\u{202e}"}).to_string()).unwrap();

    assert!(inert_output(&folder, &["report", "run"]).contains(&printable(&label)));
    assert!(inert_output(&folder, &["report", "bad"]).contains("not a whole number"));
    inert_output(&folder, &["compare", "run", "plain"]);
    inert_output(&folder, &["report", "run", "--csv"]);
    let markdown = tokenglass(&folder, &["report", "run", "--markdown"]).output().unwrap().stdout;
    assert!(!String::from_utf8(markdown).unwrap().replace(r"\<", "").contains("<img"));
    let page = tokenglass(&folder, &["report", "run", "--html"]).output().unwrap().stdout;
    let page = String::from_utf8(page).unwrap();
    assert!(page.contains("&lt;img") && !page.contains("<img") && !page.contains("</script"));
}
