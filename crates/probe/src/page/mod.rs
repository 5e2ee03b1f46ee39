//! Measures a chat page, with the SDK injected.

mod injection;
mod listening;
mod typing;

use std::time::Instant;

use anyhow::{Context, Result, bail};
use tokio::time::timeout_at;

use crate::browser::{Answer, Press, Tab, Visitor};
use listening::Heard;

pub struct Settings {
    pub prompt: String,
    /// The script that defines `window.tokenglass.init`.
    pub sdk: String,
    /// CSS selectors.
    pub input: Option<String>,
    pub send: Option<String>,
    pub reply: Option<String>,
    /// A part of the URL of the request that is the turn.
    pub request: Option<String>,
}

/// Types a prompt and sends it.
pub struct Typist {
    settings: Settings,
    /// What will send the prompt that has been typed.
    press: Option<Press>,
}

impl Typist {
    pub fn new(settings: Settings) -> Self {
        Self { settings, press: None }
    }

    /// A selector that matches nothing after a whole reply would fail every round.
    async fn check_reply_selector(&self, tab: &mut Tab, heard: &Heard) -> Result<()> {
        if let Some(selector) = &self.settings.reply
            && heard.has_unseen_answer()
            && tab.count(selector).await? == Some(0)
        {
            bail!(
                "a reply came, but --reply {selector:?} matches nothing on the page; correct it, \
                 or leave it out to have the reply found"
            );
        }
        Ok(())
    }
}

impl Visitor for Typist {
    async fn install(&self, tab: &mut Tab) -> Result<()> {
        tab.inject(injection::script(&self.settings)).await
    }

    async fn arrive(&mut self, tab: &mut Tab) -> Result<()> {
        let Settings { input, send, reply, .. } = &self.settings;
        let options = [("--input", input), ("--send", send), ("--reply", reply)];
        tab.check_selectors(&options.map(|(name, selector)| (name, selector.as_deref()))).await
    }

    async fn prepare(&mut self, tab: &mut Tab) -> Result<()> {
        self.press = Some(typing::type_prompt(tab, &self.settings).await?);
        Ok(())
    }

    async fn ask(&mut self, tab: &mut Tab, is_first: bool) -> Result<Answer> {
        let press = self.press.take().context("no prompt was typed")?;
        let submitted = Instant::now();
        let deadline = (submitted + tab.timeout).into();
        timeout_at(deadline, tab.press(press)).await.context("the page does not respond")??;
        let mut heard = Heard::default();
        heard.listen(tab, &self.settings.prompt, deadline).await?;
        if is_first {
            self.check_reply_selector(tab, &heard).await?;
        }
        Ok(Answer { submitted, fault: heard.fault(), report: heard.report })
    }
}
