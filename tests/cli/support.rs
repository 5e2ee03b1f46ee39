//! Starts the binary, talks to it and ends it.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant, SystemTime};

use axum::http::Request;
use http_body_util::BodyExt;
use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use tokenglass_client::{BoxError, Client, full};
use tokenglass_model::Timestamp;

pub const ANY_PORT: &str = "127.0.0.1:0";

/// The binary, run in `folder` and without the settings of whoever runs the tests.
pub fn tokenglass(folder: impl AsRef<Path>, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tokenglass"));
    command.current_dir(folder).env_clear().args(arguments);
    command
}

/// Runs a command that must exit with 2, and returns its message.
pub fn failure(mut command: Command) -> String {
    let output = command.output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), &*output.stdout), (Some(2), &[][..]), "{message}");
    message
}

pub struct Running {
    pub process: Child,
    pub urls: Vec<String>,
}

impl Running {
    /// Returns once the command is listening.
    pub fn start(folder: impl AsRef<Path>, arguments: &[&str]) -> Self {
        Self::spawn(tokenglass(folder, arguments))
    }

    pub fn spawn(mut command: Command) -> Self {
        let process = command.args(["--listen", ANY_PORT]).stdout(Stdio::piped()).spawn().unwrap();
        let mut running = Self { process, urls: Vec::new() };
        let addresses = BufReader::new(running.process.stdout.as_mut().unwrap())
            .lines()
            .find_map(|line| Some(line.unwrap().strip_prefix("Listening")?.trim().to_owned()))
            .expect("it ended before it listened");
        running.urls = addresses.split(", ").map(|address| format!("http://{address}")).collect();
        running
    }

    pub fn api(&self) -> Api {
        Api::at(&self.urls[0])
    }

    pub fn stop(mut self, signal: Signal) -> ExitStatus {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
        self.process.wait().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Either fails only where the process has ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub struct Api(Client);

impl Api {
    pub fn at(url: &str) -> Self {
        Self(Client::new(url.parse().unwrap()))
    }

    /// Sends one turn, and returns the status of the answer.
    pub async fn send_turn(&self, number: u64) -> Result<u16, BoxError> {
        let turn = json!({"id": id(number), "started_at": Timestamp::from(SystemTime::now()),
                          "outcome": "ok", "marks": {"visible": 500}});
        self.send(vec![turn]).await
    }

    pub async fn send(&self, turns: Vec<Value>) -> Result<u16, BoxError> {
        let beacon = full(json!({"version": 1, "turns": turns}).to_string());
        let exchange = self.0.send(Request::post("/v1/beacons").body(beacon)?).await?;
        Ok(exchange.response.status().as_u16())
    }

    pub async fn query(&self, route: &str) -> Value {
        serde_json::from_slice(&self.get(&format!("/api/v1/{route}")).await).unwrap()
    }

    pub async fn status(&self, route: &str) -> u16 {
        let request = Request::get(route).body(full("")).unwrap();
        self.0.send(request).await.unwrap().response.status().as_u16()
    }

    pub async fn get(&self, route: &str) -> Vec<u8> {
        let request = Request::get(route).body(full("")).unwrap();
        let response = self.0.send(request).await.unwrap().response;
        assert_eq!(response.status(), 200, "{route}");
        response.into_body().collect().await.unwrap().to_bytes().into()
    }
}

pub fn id(number: u64) -> String {
    format!("{number:032x}")
}

pub async fn eventually(mut holds: impl AsyncFnMut() -> bool) {
    let started = Instant::now();
    while !holds().await {
        assert!(started.elapsed() < Duration::from_secs(60), "it did not come to pass");
        tokio::time::sleep(Duration::from_millis(20)).await;
    }
}
