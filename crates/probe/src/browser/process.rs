//! A browser process, which ends when its owner is dropped.

use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, geteuid, kill_process_group};
use tempfile::TempDir;
use tokio::net::unix::pipe::{Receiver, Sender};

/// Chromium speaks DevTools on descriptors 3 and 4, which only a shell can set up without unsafe
/// code. Unlike a port, a pipe lets nobody else into a logged-in profile.
const WITH_PIPES: &str = r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#;

const FLAGS: [&str; 14] = [
    "--remote-debugging-pipe",
    "--no-first-run",
    "--no-default-browser-check",
    "--hide-crash-restore-bubble",
    "--window-size=1280,800",
    // The browser's own traffic would compete with the page's.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-sync",
    "--no-pings",
    "--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,NetworkTimeServiceQuerying",
    // A window that another covers must go on painting.
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-background-timer-throttling",
];
/// A temporary profile has no use for the system's keyring, which may ask for a password.
const WITHOUT_KEYRING: [&str; 2] = ["--password-store=basic", "--use-mock-keychain"];

const LOG: &str = "browser.log";
const TIME_TO_EXIT: Duration = Duration::from_secs(5);

pub struct Process {
    child: Child,
    /// Holds the browser's log, and its profile unless the user gave one.
    scratch: TempDir,
    has_lasting_profile: bool,
}

impl Process {
    /// The browser exits by itself when the returned pipes close, even if the probe is killed.
    pub fn start(
        executable: &Path,
        profile: Option<&Path>,
        is_headful: bool,
        flags: &[&str],
    ) -> Result<(Self, Sender, Receiver)> {
        let scratch = TempDir::with_prefix("tokenglass-")
            .context("cannot make a temporary folder for the browser")?;
        let folder = profile.map_or(scratch.path().join("profile"), Path::to_owned);

        let mut command = Command::new("/bin/sh");
        command.args(["-c", WITH_PIPES]).arg(executable).args(FLAGS).args(flags);
        command.arg(format!("--user-data-dir={}", std::path::absolute(folder)?.display()));
        if profile.is_none() {
            command.args(WITHOUT_KEYRING).env("TMPDIR", scratch.path());
        }
        command.args((!is_headful).then_some(["--headless", "--mute-audio"]).into_iter().flatten());
        // Chromium refuses to run its sandbox as root.
        command.args(geteuid().is_root().then_some("--no-sandbox"));
        command.arg("about:blank").stderr(File::create(scratch.path().join(LOG))?);
        // In a group of its own, Ctrl-C does not reach it, and its helpers can be ended with it.
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);

        let child = command.spawn().with_context(|| format!("cannot start {executable:?}"))?;
        let mut process = Self { child, scratch, has_lasting_profile: profile.is_some() };
        let pipes = process.child.stdin.take().zip(process.child.stdout.take());
        let (commands, messages) = pipes.context("the browser has no pipes")?;
        Ok((
            process,
            Sender::from_owned_fd(commands.into())?,
            Receiver::from_owned_fd(messages.into())?,
        ))
    }

    /// The end of what the browser has printed.
    pub fn last_words(&self) -> String {
        let log = fs::read(self.scratch.path().join(LOG)).unwrap_or_default();
        let log = String::from_utf8_lossy(&log);
        let lines: Vec<&str> = log.lines().filter(|line| !line.trim().is_empty()).collect();
        lines[lines.len().saturating_sub(3)..].join("\n")
    }

    fn wait_for_exit(&mut self) {
        let deadline = Instant::now() + TIME_TO_EXIT;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // An orderly exit saves the cookies, which may have been renewed.
        if self.has_lasting_profile {
            self.wait_for_exit();
        }
        _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        _ = self.child.wait();
        // A helper that is still dying can add a file to a folder that is being emptied.
        for _ in 0..20 {
            if fs::remove_dir_all(self.scratch.path()).is_ok() {
                break;
            }
            std::thread::sleep(Duration::from_millis(25));
        }
    }
}
