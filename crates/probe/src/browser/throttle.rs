//! Makes the page's processor and network slower.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::devtools::DevTools;
use crate::milliseconds;

const BYTES_PER_KILOBIT: f64 = 125.0;
const UNLIMITED: f64 = -1.0;

#[derive(Debug, Clone, Copy, Default)]
pub struct Throttle {
    /// How many times slower.
    pub cpu: Option<f64>,
    /// The least time from a request to its response's headers.
    pub latency: Option<Duration>,
    /// In each direction.
    pub kilobits_per_second: Option<f64>,
}

impl Throttle {
    pub(super) fn describe_network(self) -> Option<String> {
        let latency = self.latency.map(|time| format!("{} ms", milliseconds(time)));
        let rate = self.kilobits_per_second.map(|rate| format!("{rate} kbit/s"));
        latency.into_iter().chain(rate).reduce(|latency, rate| format!("{latency}, {rate}"))
    }

    pub(super) async fn apply(self, devtools: &mut DevTools) -> Result<()> {
        if let Some(rate) = self.cpu {
            devtools.call("Emulation.setCPUThrottlingRate", json!({"rate": rate})).await?;
        }
        // Watching the network costs the page time, so it is left off where it can be.
        if self.describe_network().is_some() {
            let bytes = self.kilobits_per_second.map_or(UNLIMITED, |rate| rate * BYTES_PER_KILOBIT);
            let conditions = json!({
                "offline": false,
                "latency": self.latency.map_or(0.0, milliseconds),
                "downloadThroughput": bytes,
                "uploadThroughput": bytes,
            });
            devtools.call("Network.enable", json!({})).await?;
            devtools.call("Network.emulateNetworkConditions", conditions).await?;
        }
        Ok(())
    }
}
