//! The turns that an injected SDK hands to the probe.

use std::time::SystemTime;

use anyhow::{Context, Result};
use tokenglass_model::{ClientReport, beacon};

use super::devtools::Event;

/// A function of the window, which takes a beacon as text.
pub const BINDING: &str = "tokenglassProbeReport";

pub fn read(Event { method, params }: &Event) -> Result<Option<ClientReport>> {
    let is_report = method == "Runtime.bindingCalled" && params["name"] == BINDING;
    let report = is_report.then(|| parse(params["payload"].as_str().unwrap_or_default()));
    report.transpose().context("the SDK's report is unreadable")
}

fn parse(payload: &str) -> Result<ClientReport> {
    let mut beacon = beacon::parse(payload.as_bytes(), SystemTime::now().into())?;
    match beacon.rejected.pop() {
        Some(invalid) => Err(invalid.into()),
        None => beacon.reports.pop().context("it holds no turn"),
    }
}
