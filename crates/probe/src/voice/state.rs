//! What the injected script knows of the call, and the advice that follows from it.

use std::time::Duration;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::browser::Tab;
use crate::milliseconds;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    pub microphone: Microphone,
    /// The SDK's worklet has loaded.
    pub is_listening: bool,
    pub is_measuring: bool,
    /// Since the page last made a sound, or else since it was loaded.
    quiet_ms: f64,
    is_secure: bool,
}

#[derive(Deserialize, Clone, Copy, PartialEq)]
#[serde(rename_all = "camelCase")]
pub enum Microphone {
    Unasked,
    Open,
    Muted,
    Closed,
}

impl State {
    pub async fn of(tab: &mut Tab) -> Result<Self> {
        serde_json::from_value(tab.run("state", None).await?)
            .context("the page's state is unreadable")
    }

    pub fn has_been_quiet_for(&self, time: Duration) -> bool {
        self.quiet_ms >= milliseconds(time)
    }

    /// Why the page would not hear the recording.
    pub async fn explain_deafness(&self, tab: &mut Tab, has_start: bool) -> Result<String> {
        let fault = match self.microphone {
            Microphone::Muted => "the page has muted the microphone",
            Microphone::Closed => "the page has closed the microphone",
            Microphone::Unasked | Microphone::Open => "the page never asked for the microphone",
        };
        let page = tab.run("describe", None).await?;
        let advice = match (self.microphone, page["status"].as_u64()) {
            (Microphone::Muted, _) => {
                "name the button that unmutes it with --start; holding a button to talk is not supported".into()
            }
            (Microphone::Closed, _) => {
                "if it takes one utterance for each start, give --reload, and else check that its agent is up".into()
            }
            (_, Some(status @ 400..)) => format!("it answered {status}, so check the URL"),
            _ if !self.is_secure => "browsers offer one only over https:// or on localhost".into(),
            _ if page["asksForPassword"] == true => {
                "it asks for a password, so log in first and give that --profile".into()
            }
            _ if page["hasFrames"] == true => {
                "name its start button with --start, or if the call is in a frame, give the frame's URL".into()
            }
            _ => {
                let which = if has_start { "each further" } else { "its start" };
                format!("name {which} button with --start{}", list_buttons(tab).await?)
            }
        };
        Ok(format!("{fault}; {advice}"))
    }
}

/// To end a sentence with.
pub async fn list_buttons(tab: &mut Tab) -> Result<String> {
    let mut buttons: Vec<String> = serde_json::from_value(tab.run("buttons", None).await?)?;
    buttons.dedup();
    Ok(match buttons.as_slice() {
        [] => ", and see the page with --headful".into(),
        _ => format!(" (the page has {:.200})", buttons.join(", ").escape_debug().to_string()),
    })
}
