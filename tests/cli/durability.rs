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
        assert!(turns.iter().any(|turn| turn["id"] == id), "{id} was acknowledged and is lost");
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
