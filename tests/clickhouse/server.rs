//! A ClickHouse for tests: the one at CLICKHOUSE_URL, or else chdb behind `front.py`.

use std::env;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::SystemTime;

const FRONT: &str = "tests/clickhouse/front.py";
/// Tests insert often, and each insert waits for several syncs.
const IN_MEMORY: &str = "/dev/shm";

/// The front ends when its standard input closes, which it does however this process ends.
static SERVER: LazyLock<(String, Option<Child>)> = LazyLock::new(|| {
    if let Ok(url) = env::var("CLICKHOUSE_URL") {
        return (url.trim_end_matches('/').into(), None);
    }
    let mut folders = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let root = folders.find(|folder| folder.join(FRONT).exists()).unwrap();
    let mut command = Command::new(root.join(".venv/bin/python"));
    command.arg(root.join(FRONT)).stdin(Stdio::piped()).stdout(Stdio::piped());
    if Path::new(IN_MEMORY).is_dir() {
        command.args(["--prefer", IN_MEMORY]);
    }
    let mut front = command.spawn().expect("scripts/setup makes .venv");
    let url = BufReader::new(front.stdout.as_mut().unwrap()).lines().next();
    (url.expect("scripts/setup installs chdb-core").unwrap(), Some(front))
});

/// Such as `http://127.0.0.1:8123`.
pub fn origin() -> &'static str {
    &SERVER.0
}

/// A name that no other test has, in this run or an earlier one.
pub fn new_database() -> String {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_micros();
    format!("tokenglass_test_{now}_{}", COUNT.fetch_add(1, Ordering::Relaxed))
}
