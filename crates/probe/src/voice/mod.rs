//! Measures a voice page: plays a recording as its microphone, with the voice SDK injected.

mod listening;
mod recording;
mod state;

use std::time::{Duration, Instant, SystemTime};

use anyhow::{Result, bail, ensure};
use serde_json::json;
use tokenglass_model::Timestamp;
use tokio::time::sleep;

use crate::browser::reports::BINDING;
use crate::browser::{Answer, ELEMENTS, Press, Tab, Visitor};
use listening::Heard;
use state::{Microphone, State, list_buttons};

pub use recording::Recording;

const SCRIPTS: [&str; 4] = [
    ELEMENTS,
    include_str!("microphone.js"),
    include_str!("speakers.js"),
    include_str!("commands.js"),
];
const POLL: Duration = Duration::from_millis(100);

pub struct Settings {
    pub recording: Recording,
    /// The script that defines `window.tokenglassVoice.initVoice`.
    pub sdk: String,
    /// CSS selectors of the buttons that start the call, in order.
    pub start: Vec<String>,
    /// A CSS selector of written answers. With it, sound is not listened to.
    pub text: Option<String>,
    /// How long the page must have been silent before the recording plays.
    pub settle: Duration,
}

/// Starts a call, and says the same thing in every round.
pub struct Speaker {
    settings: Settings,
    length: Duration,
    call_began: Instant,
}

impl Speaker {
    pub fn new(settings: Settings) -> Self {
        Self { settings, length: Duration::ZERO, call_began: Instant::now() }
    }

    fn script(&self) -> String {
        let Settings { sdk, text, .. } = &self.settings;
        let options = json!({"endpoint": false, "source": "probe", "text": text});
        let (scripts, is_written) = (SCRIPTS.join("\n"), text.is_some());
        // The browser's own constructor, so that the probe's contexts do not count as the page's.
        format!(
            "if (window === top) (() => {{
                const {{ AudioContext, {BINDING}: report }} = window;
                delete window.{BINDING};
                {sdk}
                ;const {{ initVoice }} = window.tokenglassVoice;
                delete window.tokenglassVoice;
                const voice = initVoice({{ ...{options}, onTurn: (turn) => report(JSON.stringify({{ version: 1, turns: [turn] }})) }});
                {{
                    {scripts}
                    const value = voiceCommands(voice, {is_written});
                    Object.defineProperty(window, Symbol.for('tokenglass.probe'), {{ value }});
                }}
            }})()"
        )
    }
}

impl Visitor for Speaker {
    const FLAGS: &[&str] = &[
        "--use-fake-device-for-media-stream",
        "--use-fake-ui-for-media-stream",
        "--autoplay-policy=no-user-gesture-required",
    ];

    async fn install(&self, tab: &mut Tab) -> Result<()> {
        // A policy can forbid the SDK's worklet, which unlike its script is loaded by the page.
        tab.devtools.call("Page.setBypassCSP", json!({"enabled": true})).await?;
        tab.inject(self.script()).await
    }

    async fn arrive(&mut self, tab: &mut Tab) -> Result<()> {
        let Settings { recording, start, text, .. } = &self.settings;
        self.length = recording.load_into(tab).await?;
        tab.check_selectors(&[("--text", text.as_deref())]).await?;
        for selector in start {
            tab.check_selectors(&[("--start", Some(selector))]).await?;
            let Some(centre) = tab.find("centre", Some(selector)).await? else {
                let buttons = list_buttons(tab).await?;
                bail!(
                    "--start {selector:?} matches nothing that can be clicked; correct it{buttons}"
                );
            };
            tab.press(Press::Click(centre)).await?;
        }
        if tab.find("hasMicrophone", None).await?.is_none() {
            bail!(State::of(tab).await?.explain_deafness(tab, !start.is_empty()).await?);
        }
        // A button may have led to another page.
        if !start.is_empty() {
            recording.load_into(tab).await?;
        }
        self.call_began = Instant::now();
        Ok(())
    }

    /// Waits out a greeting, or the rest of a reply. A page may mute the microphone meanwhile.
    async fn prepare(&mut self, tab: &mut Tab) -> Result<()> {
        let settle = self.settings.settle;
        let deadline = Instant::now() + settle + tab.timeout;
        loop {
            let state = State::of(tab).await?;
            ensure!(state.is_listening, "the probe's audio worklet does not load in this page");
            let is_quiet = self.call_began.elapsed() >= settle && state.has_been_quiet_for(settle);
            if is_quiet && state.microphone == Microphone::Open {
                return Ok(());
            }
            if Instant::now() > deadline {
                ensure!(
                    is_quiet,
                    "the page never fell silent; turn off its background sound, or if its greeting \
                     is long, raise --timeout"
                );
                bail!(state.explain_deafness(tab, true).await?);
            }
            sleep(POLL).await;
        }
    }

    async fn ask(&mut self, tab: &mut Tab, _: bool) -> Result<Answer> {
        tab.devtools.forget_events();
        let (began, began_at) = (Instant::now(), Timestamp::from(SystemTime::now()));
        tab.run("speak", None).await?;
        let (mut heard, state) = Heard::listen(tab, (Instant::now() + self.length).into()).await?;
        let fault = heard.judge(&state, began.elapsed(), self.settings.text.is_some());
        // The wall clock only places the round in the run. Its wait comes from the audio clock.
        let speech = heard.report.as_ref().map_or(self.length, |report| {
            Duration::from_millis(report.started_at.ms_since(began_at).try_into().unwrap_or(0))
        });
        Ok(Answer { submitted: began + speech.min(began.elapsed()), report: heard.report, fault })
    }
}
