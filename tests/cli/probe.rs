//! `tokenglass probe api`, as far as the command adds to its library.

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use tempfile::tempdir;

use crate::support::{ANY_PORT, Running, failure, tokenglass};

fn probe(folder: impl AsRef<Path>, url: &str, more: &[&str]) -> Command {
    let mut command = tokenglass(folder, &["probe", "api", url, "--prompt", "Hi", "--out", "run"]);
    command.args(more);
    command
}

/// A server that never answers.
fn silent() -> (TcpListener, String) {
    let listener = TcpListener::bind(ANY_PORT).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    (listener, url)
}

#[tokio::test]
async fn rounds_reach_the_collector_as_the_file_has_them() {
    let folder = tempdir().unwrap();
    let collector = Running::start(&folder, &["serve"]);
    let model = tokio::net::TcpListener::bind(ANY_PORT).await.unwrap();
    let url = format!("http://{}", model.local_addr().unwrap());
    tokio::spawn(async { axum::serve(model, tokenglass_demo::routes()).await });

    let options = ["--rounds", "2", "--app", "shop", "--collector"];
    let mut command = probe(&folder, &url, &options);
    command.arg(&collector.urls[0]).args(["--budget", "ttft.request max < 1ms"]);
    let output = tokio::task::spawn_blocking(move || command.output()).await.unwrap().unwrap();
    assert_eq!(output.status.code(), Some(1), "{output:?}");

    let file = fs::read_to_string(folder.path().join("run")).unwrap();
    assert_eq!(file.lines().count(), 3);
    for line in file.lines().skip(1) {
        let round: Value = serde_json::from_str(line).unwrap();
        let route = format!("turns/{}", round["input_id"].as_str().unwrap());
        let turn = collector.api().query(&route).await;
        assert_eq!([&turn["dimensions"]["source"], &turn["dimensions"]["app"]], ["probe", "shop"]);
        for metric in ["ttft.request", "phase.prefill", "gap.p50", "total"] {
            assert_eq!(turn["metrics"][metric], round["metrics"][metric].as_f64().unwrap());
        }
    }
}

#[test]
fn ctrl_c_leaves_a_valid_file_which_is_never_overwritten() {
    let (folder, (server, url)) = (tempdir().unwrap(), silent());
    let mut command = probe(&folder, &url, &[]);
    let process = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let _waiting = server.accept().unwrap();
    kill_process(Pid::from_child(&process), Signal::INT).unwrap();
    assert!(process.wait_with_output().unwrap().status.code().is_some_and(|code| code > 0));

    let read = || fs::read_to_string(folder.path().join("run")).unwrap();
    let before = read();
    assert_eq!(serde_json::from_str::<Value>(&before).unwrap()["rounds"], 30);
    assert!(failure(probe(&folder, &url, &[])).contains("run already exists"));
    assert_eq!(read(), before);
}

#[test]
fn a_run_that_cannot_be_made_names_the_option_and_leaves_no_file() {
    let (folder, (_server, url)) = (tempdir().unwrap(), silent());
    for (options, cause) in [
        (["--interval", "5"], "with its unit"),
        (["--timeout", "0s"], "--timeout"),
        (["--rate", "0"], "rounds a second"),
        (["--concurrency", "31"], "needs --rounds 31"),
        (["--key-env", "UNSET"], "--key-env"),
        (["--body", "@missing.json"], "cannot read missing.json"),
        (["--budget", "ttft.request is quick"], "--budget"),
    ] {
        let message = failure(probe(&folder, &url, &options));
        assert!(message.contains(cause), "{message}");
    }
    assert!(!folder.path().join("run").exists());
}
