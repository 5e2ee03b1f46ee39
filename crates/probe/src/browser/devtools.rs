//! The DevTools protocol over a pipe: JSON messages, each ended by a zero byte.

use std::collections::VecDeque;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe::{Receiver, Sender};

const CLOSED: &str = "the browser has closed";

/// A wait for an answer or an event may be abandoned without losing a message.
pub struct DevTools {
    commands: Sender,
    messages: BufReader<Receiver>,
    unfinished: Vec<u8>,
    events: VecDeque<Event>,
    last_id: u64,
    /// The tab that commands go to. Without one, they go to the browser.
    session: Option<Value>,
}

pub struct Event {
    pub method: String,
    pub params: Value,
}

impl DevTools {
    pub fn new(commands: Sender, messages: Receiver) -> Self {
        Self {
            commands,
            messages: BufReader::new(messages),
            unfinished: Vec::new(),
            events: VecDeque::new(),
            last_id: 0,
            session: None,
        }
    }

    /// Opens a tab, and sends all later commands to it.
    pub async fn open_tab(&mut self) -> Result<()> {
        let tab = self.call("Target.createTarget", json!({"url": "about:blank"})).await?;
        let target = json!({"targetId": tab["targetId"], "flatten": true});
        self.session = Some(self.call("Target.attachToTarget", target).await?["sessionId"].take());
        Ok(())
    }

    pub async fn call(&mut self, method: &str, params: Value) -> Result<Value> {
        let id = self.send(method, params).await?;
        loop {
            let Some(mut answer) = self.receive().await?.filter(|answer| answer["id"] == id) else {
                continue;
            };
            if let Some(message) = answer["error"]["message"].as_str() {
                bail!("the browser refused {method}: {message}");
            }
            return Ok(answer["result"].take());
        }
    }

    pub async fn next_event(&mut self) -> Result<Event> {
        loop {
            if let Some(event) = self.events.pop_front() {
                return Ok(event);
            }
            self.receive().await?;
        }
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn forget_events(&mut self) {
        self.events.clear();
    }

    async fn send(&mut self, method: &str, params: Value) -> Result<u64> {
        self.last_id += 1;
        let mut command = json!({"id": self.last_id, "method": method, "params": params});
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        self.commands.write_all(format!("{command}\0").as_bytes()).await.context(CLOSED)?;
        Ok(self.last_id)
    }

    /// Reads one message. An answer is returned, and an event is queued.
    async fn receive(&mut self) -> Result<Option<Value>> {
        self.messages.read_until(0, &mut self.unfinished).await.context(CLOSED)?;
        let bytes = std::mem::take(&mut self.unfinished);
        let text = bytes.strip_suffix(&[0]).context(CLOSED)?;
        // A page can log half of a surrogate pair, which no Rust string holds.
        let Ok(mut message) = serde_json::from_slice::<Value>(text) else { return Ok(None) };
        match message["method"].as_str().map(str::to_owned) {
            None => return Ok(Some(message)),
            Some(method) => match method.as_str() {
                "Inspector.targetCrashed" => bail!("the page has crashed"),
                "Inspector.detached" => bail!("the page was closed"),
                // An open dialog stops the page. Only leaving is agreed to.
                "Page.javascriptDialogOpening" => {
                    let answer = json!({"accept": message["params"]["type"] == "beforeunload"});
                    self.send("Page.handleJavaScriptDialog", answer).await?;
                }
                _ => self.events.push_back(Event { method, params: message["params"].take() }),
            },
        }
        Ok(None)
    }
}
