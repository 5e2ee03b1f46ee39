//! A browser with one tab, used as a person would use it.

use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::Settings;
use super::devtools::{DevTools, Event};
use super::process::Process;
use super::reports::BINDING;

const TIME_TO_START: Duration = Duration::from_secs(60);
/// A page that polls never goes quiet.
const TIME_TO_GO_QUIET: Duration = Duration::from_secs(5);
const LONGEST_SEARCH: Duration = Duration::from_secs(15);
const POLL: Duration = Duration::from_millis(50);

pub struct Tab {
    // Dropped first, since closing the pipes is what asks the browser to exit.
    pub(crate) devtools: DevTools,
    _process: Process,
    /// Such as `Chrome/140.0.7339.80`.
    pub browser: String,
    /// The longest that a round may take.
    pub timeout: Duration,
}

impl Tab {
    pub async fn open(settings: &Settings, flags: &[&str]) -> Result<Self> {
        let Settings { browser, profile, is_headful, .. } = settings;
        let (process, commands, messages) =
            Process::start(browser, profile.as_deref(), *is_headful, flags)?;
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
        let mut tab = Self { devtools, _process: process, browser, timeout: settings.timeout };
        let devtools = &mut tab.devtools;
        devtools.open_tab().await?;
        devtools.call("Page.enable", json!({})).await?;
        devtools.call("Page.setLifecycleEventsEnabled", json!({"enabled": true})).await?;
        devtools.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true})).await?;
        settings.throttle.apply(devtools).await?;
        Ok(tab)
    }

    /// The browser runs such a script in each new page, whatever its content security policy.
    pub async fn inject(&mut self, source: String) -> Result<()> {
        let devtools = &mut self.devtools;
        devtools.call("Runtime.enable", json!({})).await?;
        devtools.call("Runtime.addBinding", json!({"name": BINDING})).await?;
        devtools.call("Page.addScriptToEvaluateOnNewDocument", json!({"source": source})).await?;
        Ok(())
    }

    /// Loads the page anew, and waits until its own start-up would not disturb a round.
    pub async fn load(&mut self, url: &Url) -> Result<()> {
        // Going to the same address with a fragment would only scroll.
        if url.fragment().is_some() {
            self.devtools.call("Page.navigate", json!({"url": "about:blank"})).await?;
        }
        self.devtools.forget_events();
        let patience = self.timeout.max(LONGEST_SEARCH);
        let loading = async {
            let url = json!({"url": url.as_str()});
            let started = self.devtools.call("Page.navigate", url).await?;
            if let Some(error) = started["errorText"].as_str() {
                bail!("cannot load the page: {error}; check the URL, and that its server is up");
            }
            self.reach(&started["frameId"], "DOMContentLoaded").await?;
            Ok(started)
        };
        let started = (timeout(patience, loading).await)
            .map_err(|_| anyhow!("the page did not load in time; raise --timeout"))??;
        let quiet = self.reach(&started["frameId"], "networkAlmostIdle");
        timeout(TIME_TO_GO_QUIET, quiet).await.unwrap_or(Ok(()))
    }

    /// Fails on the first of these options whose value is no selector.
    pub async fn check_selectors(&mut self, options: &[(&str, Option<&str>)]) -> Result<()> {
        for (option, selector) in options {
            if let Some(selector) = selector
                && self.count(selector).await?.is_none()
            {
                bail!("{option} {selector:?} is not a CSS selector");
            }
        }
        Ok(())
    }

    pub async fn press(&mut self, press: Press) -> Result<()> {
        let (method, kinds, mut event) = match press {
            Press::Enter => (
                "Input.dispatchKeyEvent",
                ["keyDown", "keyUp"],
                json!({"key": "Enter", "code": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}),
            ),
            Press::Click(at) => (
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
    pub async fn find(&mut self, command: &str, selector: Option<&str>) -> Result<Option<Value>> {
        let deadline = Instant::now() + self.timeout.min(LONGEST_SEARCH);
        loop {
            match self.run(command, selector).await {
                Ok(found) if !found.is_null() => return Ok(Some(found)),
                nothing if Instant::now() > deadline => return nothing.map(|_| None),
                _ => sleep(POLL).await,
            }
        }
    }

    /// Runs a command of the injected script.
    pub async fn run(&mut self, command: &str, argument: Option<&str>) -> Result<Value> {
        let expression =
            format!("window[Symbol.for('tokenglass.probe')].{command}({})", json!(argument));
        let call = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let answer = timeout(LONGEST_SEARCH, self.devtools.call("Runtime.evaluate", call)).await;
        let mut answer = answer.map_err(|_| anyhow!("the page does not respond"))??;
        if answer.get("exceptionDetails").is_some() {
            bail!("the probe's script does not run in this page");
        }
        Ok(answer["result"]["value"].take())
    }
}

pub enum Press {
    Enter,
    /// At this `x` and `y`.
    Click(Value),
}
