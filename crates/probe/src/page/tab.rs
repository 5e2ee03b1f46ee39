//! A browser with one tab, used as a person would use it.

use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};

use super::devtools::{DevTools, Event};
use super::process::Process;
use super::{Settings, injection};

const TIME_TO_START: Duration = Duration::from_secs(60);
/// A page that polls never goes quiet.
const TIME_TO_GO_QUIET: Duration = Duration::from_secs(5);
const LONGEST_SEARCH: Duration = Duration::from_secs(15);
const POLL: Duration = Duration::from_millis(50);
/// Lets the page finish its work on the typing, as it would before a person's next key.
const PAUSE_AFTER_TYPING: Duration = Duration::from_millis(200);

pub struct Tab {
    // Dropped first, since closing the pipes is what asks the browser to exit.
    devtools: DevTools,
    _process: Process,
    /// Such as `Chrome/140.0.7339.80`.
    pub browser: String,
}

impl Tab {
    pub async fn open(settings: &Settings) -> Result<Self> {
        let Settings { browser, profile, is_headful, .. } = settings;
        let (process, commands, messages) =
            Process::start(browser, profile.as_deref(), *is_headful)?;
        let mut devtools = DevTools::new(commands, messages);
        let answer = timeout(TIME_TO_START, devtools.call("Browser.getVersion", json!({}))).await;
        let Ok(Ok(version)) = answer else {
            let advice = match (profile, is_headful) {
                (Some(_), _) => "close any browser that is using the --profile",
                (None, true) => "--headful needs a display",
                (None, false) => "--browser must name a Chromium or a Chrome",
            };
            bail!("{browser:?} did not start; {advice}\n{}", process.last_words());
        };

        let browser = version["product"].as_str().unwrap_or_default().to_owned();
        let mut tab = Self { devtools, _process: process, browser };
        let devtools = &mut tab.devtools;
        devtools.open_tab().await?;
        devtools.call("Page.enable", json!({})).await?;
        devtools.call("Page.setLifecycleEventsEnabled", json!({"enabled": true})).await?;
        devtools.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true})).await?;
        injection::install(devtools, settings).await?;
        settings.throttle.apply(devtools).await?;
        Ok(tab)
    }

    /// Loads the page anew, and waits until its own start-up would not disturb a round.
    pub async fn load(&mut self, settings: &Settings) -> Result<()> {
        // Going to the same address with a fragment would only scroll.
        if settings.url.fragment().is_some() {
            self.devtools.call("Page.navigate", json!({"url": "about:blank"})).await?;
        }
        self.devtools.forget_events();
        let loading = async {
            let url = json!({"url": settings.url.as_str()});
            let started = self.devtools.call("Page.navigate", url).await?;
            if let Some(error) = started["errorText"].as_str() {
                bail!("cannot load the page: {error}; check the URL, and that its server is up");
            }
            self.reach(&started["frameId"], "DOMContentLoaded").await?;
            Ok(started)
        };
        let started = (timeout(settings.timeout.max(LONGEST_SEARCH), loading).await)
            .map_err(|_| anyhow!("the page did not load in time; raise --timeout"))??;
        let quiet = self.reach(&started["frameId"], "networkAlmostIdle");
        timeout(TIME_TO_GO_QUIET, quiet).await.unwrap_or(Ok(()))?;

        let Settings { input, send, reply, .. } = settings;
        for (option, selector) in [("--input", input), ("--send", send), ("--reply", reply)] {
            if let Some(selector) = selector
                && self.count(selector).await?.is_none()
            {
                bail!("{option} {selector:?} is not a CSS selector");
            }
        }
        Ok(())
    }

    /// Types the prompt, and returns the events that will send it.
    pub async fn type_prompt(&mut self, settings: &Settings) -> Result<Submission> {
        let patience = settings.timeout.min(LONGEST_SEARCH);
        if self.find("focus", settings.input.as_deref(), patience).await?.is_none() {
            bail!(self.explain_missing_input(settings.input.as_deref()).await?);
        }
        self.devtools.call("Input.insertText", json!({"text": settings.prompt})).await?;
        sleep(PAUSE_AFTER_TYPING).await;
        if self.run("holdsText", None).await? != true {
            bail!("the input box did not take the prompt; name the right one with --input");
        }

        let Some(selector) = &settings.send else { return Ok(Submission::Enter) };
        let centre = self.find("centre", Some(selector), patience).await?.with_context(|| {
            format!("--send {selector:?} matches nothing that can be clicked; correct it, or leave it out to press Enter")
        })?;
        Ok(Submission::Click(centre))
    }

    pub async fn submit(&mut self, submission: Submission) -> Result<()> {
        let (method, kinds, mut event) = match submission {
            Submission::Enter => (
                "Input.dispatchKeyEvent",
                ["keyDown", "keyUp"],
                json!({"key": "Enter", "code": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}),
            ),
            Submission::Click(at) => (
                "Input.dispatchMouseEvent",
                ["mousePressed", "mouseReleased"],
                json!({"x": at["x"], "y": at["y"], "button": "left", "clickCount": 1}),
            ),
        };
        self.devtools.forget_events();
        for kind in kinds {
            event["type"] = kind.into();
            self.devtools.call(method, event.clone()).await?;
        }
        Ok(())
    }

    pub fn has_events(&self) -> bool {
        self.devtools.has_events()
    }

    pub async fn next_event(&mut self) -> Result<Event> {
        self.devtools.next_event().await
    }

    /// How many elements match, unless the selector is malformed.
    pub async fn count(&mut self, selector: &str) -> Result<Option<u64>> {
        Ok(self.run("count", Some(selector)).await?.as_u64())
    }

    pub async fn is_measuring(&mut self) -> Result<bool> {
        Ok(self.run("isMeasuring", None).await? == true)
    }

    async fn reach(&mut self, frame: &Value, stage: &str) -> Result<()> {
        loop {
            let Event { method, params } = self.devtools.next_event().await?;
            if method == "Page.lifecycleEvent"
                && params["frameId"] == *frame
                && params["name"] == stage
            {
                return Ok(());
            }
        }
    }

    /// Repeats a command until it gives something. It may fail meanwhile, if the page redirects.
    async fn find(
        &mut self,
        command: &str,
        selector: Option<&str>,
        patience: Duration,
    ) -> Result<Option<Value>> {
        let deadline = Instant::now() + patience;
        loop {
            match self.run(command, selector).await {
                Ok(found) if !found.is_null() => return Ok(Some(found)),
                nothing if Instant::now() > deadline => return nothing.map(|_| None),
                _ => sleep(POLL).await,
            }
        }
    }

    /// Runs a command of `controls.js`.
    async fn run(&mut self, command: &str, selector: Option<&str>) -> Result<Value> {
        let expression =
            format!("window[Symbol.for('tokenglass.probe')].{command}({})", json!(selector));
        let call = json!({"expression": expression, "returnByValue": true});
        let answer = timeout(LONGEST_SEARCH, self.devtools.call("Runtime.evaluate", call)).await;
        let mut answer = answer.map_err(|_| anyhow!("the page does not respond"))??;
        if answer.get("exceptionDetails").is_some() {
            bail!("the probe's script does not run in this page");
        }
        Ok(answer["result"]["value"].take())
    }

    async fn explain_missing_input(&mut self, selector: Option<&str>) -> Result<String> {
        let page = self.run("describe", None).await?;
        let fault = match selector {
            Some(selector) => format!("--input {selector:?} matches no box that takes text"),
            None => "found no box to type in".into(),
        };
        let advice = match page["status"].as_u64() {
            _ if page["asksForPassword"] == true => {
                "the page asks for a password, so log in first and give that --profile".into()
            }
            Some(status @ 400..) => format!("the page answered {status}, so check the URL"),
            _ if page["hasFrames"] == true => {
                "name it with --input, or if the chat is in a frame, give the frame's URL".into()
            }
            _ if selector.is_some() => "correct it, or leave it out to have the box found".into(),
            _ => String::from("name it with --input, and see the page with --headful"),
        };
        Ok(format!("{fault}; {advice}"))
    }
}

pub enum Submission {
    Enter,
    /// At this `x` and `y`.
    Click(Value),
}
