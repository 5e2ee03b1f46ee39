//! `tokenglass export`, `import` and `forget`

use std::fs;
use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::SystemTime;

use axum::Router;
use axum::http::{StatusCode, header};
use axum::routing::{get, post};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokenglass_model::{DAY_MS, Timestamp};
use tokenglass_server::Imported;
use tokio::net::TcpListener;

use crate::support::{ANY_PORT, Running, id, tokenglass};

const OTLP: &str = include_str!("../../crates/otlp/tests/fixtures/ai-sdk-7.json");
const BEGIN: &str = r#"{"tokenglass_export":{"version":1}}"#;

/// The exit status, and all that was printed.
fn run(folder: &TempDir, url: &str, arguments: &[&str]) -> (i32, String) {
    let output = tokenglass(folder, arguments).args(["--collector", url]).output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

fn import(folder: &TempDir, url: &str, text: impl AsRef<[u8]>) -> (i32, String) {
    fs::write(folder.path().join("file"), text).unwrap();
    run(folder, url, &["import", "file"])
}

fn report(number: u64, days_ago: i64, user: &str) -> Value {
    let started_at = Timestamp::from(SystemTime::now()).plus_ms(-days_ago * DAY_MS);
    json!({"client": {"id": id(number), "seq": 0, "started_at": started_at, "outcome": "ok",
        "dimensions": {"user": user}, "marks": {"visible": 500}, "measures": {}}})
}

async fn stand_in(routes: Router) -> String {
    let listener = TcpListener::bind(ANY_PORT).await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(tokenglass_server::serve(vec![listener], routes, std::future::pending()));
    url
}

#[tokio::test]
async fn export_then_import_gives_identical_answers() {
    let folder = TempDir::new().unwrap();
    let [first, second] =
        ["a", "b"].map(|data| Running::start(&folder, &["serve", "--data", data]));
    // Chat and voice turns, with their spans.
    let now = Timestamp::from(SystemTime::now());
    let from = now.plus_ms(-DAY_MS / 4);
    let history = tokenglass_demo::history(from, now, from);
    let lines: String = history.iter().map(|piece| format!("{}\n", json!(piece))).collect();
    let done = format!("{} reports and spans.\n", history.len());
    assert_eq!(import(&folder, &first.urls[0], lines), (0, format!("Imported {done}")));

    let exported = run(&folder, &first.urls[0], &["export", "--out", "backup.gz"]);
    assert_eq!(exported, (0, format!("Exported {done}")));
    let imported = run(&folder, &second.urls[0], &["import", "backup.gz", "backup.gz"]);
    assert_eq!(imported.0, 0, "{}", imported.1);

    let turns = first.api().query("turns?limit=10000").await;
    assert!(turns["total"].as_u64().unwrap() > 50);
    assert_eq!(second.api().query("turns?limit=10000").await, turns);
    for turn in &turns["turns"].as_array().unwrap()[..20] {
        let page = format!("turns/{}", turn["id"].as_str().unwrap());
        assert_eq!(second.api().query(&page).await, first.api().query(&page).await);
    }

    let backup = fs::read(folder.path().join("backup.gz")).unwrap();
    let mut text = String::new();
    flate2::read::GzDecoder::new(&*backup).read_to_string(&mut text).unwrap();
    let lines: Vec<&str> = text.lines().collect();
    for (damaged, cause) in [
        (backup[..200].to_vec(), "cannot read it to its end"),
        (lines[lines.len() - 2..].join("\n").into(), "its first line is missing"),
        (b"{\n  \"resourceSpans\": [\n".to_vec(), "is cut off"),
        (lines[..3].join("\n").into(), "is cut off"),
        ([lines[0], lines[1], lines[lines.len() - 1]].join("\n").into(), "and 1 are here"),
    ] {
        let (status, printed) = import(&folder, &second.urls[0], damaged);
        assert!(status == 2 && printed.contains(cause), "{printed}");
    }
}

#[tokio::test]
async fn otlp_json_gives_the_same_evidence_however_it_was_saved() {
    let folder = TempDir::new().unwrap();
    let collector = Running::start(&folder, &["serve"]);
    let url = &collector.urls[0];
    let document: Value = serde_json::from_str(OTLP).unwrap();
    let spans = OTLP.matches(r#""spanId""#).count();
    for (text, times) in [
        (format!("{document}"), 1),
        (format!("\u{feff}{document:#}").replace('\n', "\r\n"), 1),
        (format!("\n{document}\n{}\n\n{document}\n", json!({"resourceLogs": []})), 2),
        (format!("{document:#}\n{document:#}"), 2),
    ] {
        let (status, printed) = import(&folder, url, text);
        let expected = format!("Imported {} reports", spans * times);
        assert!(status == 0 && printed.starts_with(&expected), "{printed}");
    }
    let (_, export) = run(&folder, url, &["export"]);
    assert!(export.contains(r#""stage":"llm""#) && !export.contains("parcel"), "{export}");
}

#[test]
fn import_names_the_lines_that_it_refuses_and_says_what_is_too_old() {
    let folder = TempDir::new().unwrap();
    let collector = Running::start(&folder, &["serve"]);
    let url = &collector.urls[0];
    let (old, impossible) = (report(1, 92, "ana"), report(2, -1, "ana"));
    let (status, printed) = import(&folder, url, format!("{old}\n\n{{\"client\n{impossible}\n"));
    assert_eq!(status, 1);
    for part in [
        "Imported 1 ",
        "file: line 3: broken JSON",
        "file: line 4: started_at: is in the future",
        "1 of them are older than the retention of 90 days",
    ] {
        assert!(printed.contains(part), "{part} is not in {printed}");
    }

    for (text, cause) in [
        (&b"id,started_at\n1,2\n"[..], "line 1: expected a Tokenglass export"),
        (b"\xff\xfe{\0}\0", "UTF-16"),
        (b"\n", "is empty"),
        (br#"{"tokenglass_export":{"version":2}}"#, "upgrade"),
    ] {
        let (status, printed) = import(&folder, url, text);
        assert!(status == 2 && printed.contains(cause), "{printed}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn import_sends_again_what_an_overloaded_collector_refused() {
    let attempts = Arc::new(AtomicUsize::new(0));
    let counted = attempts.clone();
    let take = async move |body: String| {
        if !body.is_empty() && counted.fetch_add(1, Ordering::Relaxed) < 2 {
            return Err(StatusCode::SERVICE_UNAVAILABLE);
        }
        Ok(axum::Json(Imported { accepted: body.lines().count() as u64, ..Imported::default() }))
    };
    let url = stand_in(Router::new().route("/api/v1/import", post(take))).await;
    let outcome = import(&TempDir::new().unwrap(), &url, report(1, 0, "ana").to_string());
    assert_eq!(outcome, (0, "Imported 1 reports and spans.\n".into()));
    assert_eq!(attempts.load(Ordering::Relaxed), 3);
}

#[tokio::test(flavor = "multi_thread")]
async fn an_export_that_is_cut_off_fails_and_keeps_the_last_backup() {
    let body = format!("{BEGIN}\n{}\n", report(1, 0, "ana"));
    let cut_off = ([(header::CONTENT_TYPE, "application/x-ndjson")], body);
    let url = stand_in(Router::new().route("/api/v1/export", get(cut_off))).await;
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("backup"), "yesterday's").unwrap();

    let (status, printed) = run(&folder, &url, &["export", "--out", "backup"]);
    assert!(status == 2 && printed.contains("cut off"), "{printed}");
    assert_eq!(fs::read_to_string(folder.path().join("backup")).unwrap(), "yesterday's");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[tokio::test]
async fn forget_deletes_one_users_data_and_export_keeps_to_its_range() {
    let folder = TempDir::new().unwrap();
    let collector = Running::start(&folder, &["serve"]);
    let url = &collector.urls[0];
    let reports = [(1, 0, "ana"), (2, 9, "ana"), (3, 0, "Ana"), (4, 9, "bo")];
    import(&folder, url, reports.map(|(n, ago, user)| report(n, ago, user).to_string()).join("\n"));

    let deleted = "Deleted 2 turns, and 2 reports and spans.\n";
    assert_eq!(run(&folder, url, &["forget", "--user", "ana"]), (0, deleted.into()));
    assert!(run(&folder, url, &["forget", "--user", "ana"]).1.starts_with("Nothing names"));
    assert_eq!(run(&folder, url, &["forget", "--user", ""]).0, 2);
    assert_eq!(collector.api().query("turns?from=-10d").await["total"], 2);

    for (range, kept) in [(["--from", "-1d"], 3), (["--to", "-1d"], 4)] {
        let (_, export) = run(&folder, url, &["export", range[0], range[1]]);
        assert!(export.contains(&id(kept)) && export.contains("Exported 1 "), "{export}");
    }
}
