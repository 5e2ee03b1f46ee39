//! Acknowledged turns outlive the process, however it ends.

use std::fs;
use std::path::Path;
use std::process::ExitStatus;

use rustix::process::Signal;
use tempfile::TempDir;
use tokio::sync::mpsc;

use crate::support::{Running, id};

const SENDERS: u64 = 16;
const TURNS_BEFORE_SIGNAL: usize = 200;

/// Signals a collector while many clients are sending. Returns the turns that it acknowledged.
async fn stop_under_load(folder: &Path, first: u64, signal: Signal) -> (ExitStatus, Vec<u64>) {
    let collector = Running::start(folder, &["serve"]);
    let (acknowledge, mut acknowledgements) = mpsc::unbounded_channel();
    for sender in 0..SENDERS {
        let (api, acknowledge) = (collector.api(), acknowledge.clone());
        tokio::spawn(async move {
            let mut number = first + sender;
            while let Ok(202) = api.send_turn(number).await {
                acknowledge.send(number).unwrap();
                number += SENDERS;
            }
        });
    }
    drop(acknowledge);

    let mut acknowledged = Vec::new();
    while acknowledged.len() < TURNS_BEFORE_SIGNAL {
        acknowledged.push(acknowledgements.recv().await.expect("every sender was refused"));
    }
    let status = collector.stop(signal);
    while let Some(number) = acknowledgements.recv().await {
        acknowledged.push(number);
    }
    (status, acknowledged)
}

async fn assert_stored(folder: &Path, acknowledged: &[u64]) {
    let collector = Running::start(folder, &["serve"]);
    let listing = collector.api().query("turns?limit=10000").await;
    let turns = listing["turns"].as_array().unwrap();
    for id in acknowledged.iter().copied().map(id) {
        assert_eq!(turns.iter().filter(|turn| turn["id"] == id).count(), 1, "{id}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn after_kill_9_under_load_every_acknowledged_turn_is_there() {
    let folder = TempDir::new().unwrap();
    let mut acknowledged = Vec::new();
    for round in 1..=3 {
        let (status, turns) = stop_under_load(folder.path(), round << 32, Signal::KILL).await;
        assert_eq!(status.code(), None);
        acknowledged.extend(turns);
    }
    assert_stored(folder.path(), &acknowledged).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn sigterm_and_ctrl_c_exit_with_0_and_leave_all_turns_in_one_file() {
    for signal in [Signal::TERM, Signal::INT] {
        let folder = TempDir::new().unwrap();
        let (status, acknowledged) = stop_under_load(folder.path(), 1, signal).await;
        assert_eq!(status.code(), Some(0));
        assert!(!fs::exists(folder.path().join("tokenglass-data/tokenglass.db-wal")).unwrap());
        assert_stored(folder.path(), &acknowledged).await;
    }
}

/// A limit on the size of files makes writes fail as a full disk does.
#[cfg(target_os = "linux")]
#[tokio::test(flavor = "multi_thread")]
async fn a_full_disk_loses_nothing_acknowledged_and_needs_no_restart() {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    let folder = TempDir::new().unwrap();
    let mut command = std::process::Command::new("/bin/sh");
    let script = r#"trap '' XFSZ; exec "$0" "$@""#;
    command.args(["-c", script, env!("CARGO_BIN_EXE_tokenglass"), "serve"]);
    command.current_dir(&folder).env_clear().stderr(std::process::Stdio::null());
    let collector = Running::spawn(command);
    let (api, pid) = (collector.api(), Some(Pid::from_child(&collector.process)));
    let roomy = getrlimit(Resource::Fsize);
    prlimit(pid, Resource::Fsize, Rlimit { current: Some(512 * 1024), ..roomy }).unwrap();

    let mut next = 1;
    while api.send_turn(next).await.unwrap() == 202 {
        next += 1;
    }
    assert!(next > 1);
    assert_eq!(api.send_turn(next).await.unwrap(), 503);
    assert_eq!(api.query("turns").await["total"], next - 1);

    prlimit(pid, Resource::Fsize, roomy).unwrap();
    crate::support::eventually(async || api.send_turn(next).await.unwrap() == 202).await;
    collector.stop(Signal::KILL);
    assert_stored(folder.path(), &Vec::from_iter(1..=next)).await;
}
