//! Puts the SDK into a page, and reads what it says.

use anyhow::Result;
use serde_json::{Value, json};
use tokenglass_model::ClientReport;

use super::Settings;
use crate::browser::ELEMENTS;
use crate::browser::devtools::Event;
use crate::browser::reports::{self, BINDING};

const CONTROLS: &str = include_str!("controls.js");
const DEBUG_PREFIX: &str = "[tokenglass]";
const NOTE_CHARS: usize = 160;
const WORD_CHARS: usize = 16;

pub enum Message {
    Report(Box<ClientReport>),
    /// Why a request was not measured.
    Note(String),
}

pub fn script(settings: &Settings) -> String {
    let Settings { sdk, reply, request, .. } = settings;
    let options = json!({
        "isolated": true, "endpoint": false, "gpu": false, "paintMarker": true, "debug": true, "source": "probe",
        "watch": [{"reply": reply}, {"reply": reply, "match": request}],
    });
    format!(
        "if (window === top) (() => {{
            const report = {BINDING};
            delete window.{BINDING};
            {sdk}
            ;const {{ init }} = window.tokenglass;
            delete window.tokenglass;
            const glass = init({{ ...{options}, onTurn: (turn) => report(JSON.stringify({{ version: 1, turns: [turn] }})) }});
            {{
                {ELEMENTS}
                {CONTROLS}
                const value = {{ ...commands, isMeasuring: glass.isMeasuring }};
                Object.defineProperty(window, Symbol.for('tokenglass.probe'), {{ value }});
            }}
        }})()"
    )
}

pub fn read(event: &Event, prompt: &str) -> Result<Option<Message>> {
    if event.method == "Runtime.consoleAPICalled" {
        return Ok(note(&event.params["args"], prompt).map(Message::Note));
    }
    Ok(reports::read(event)?.map(|report| Message::Report(report.into())))
}

/// The SDK's debug lines are a URL and a reason. Of the URL, which may hold the prompt or a key,
/// only the plain words of the path are kept.
fn note(arguments: &Value, prompt: &str) -> Option<String> {
    let text = |index: usize| arguments[index]["value"].as_str();
    text(0).filter(|prefix| *prefix == DEBUG_PREFIX)?;
    let url = url::Url::parse(text(1)?).ok()?;
    let is_plain = |part: &str| {
        part.len() <= WORD_CHARS && !part.contains(['%', '+']) && !part.contains(prompt)
    };
    let path = url.path().split('/').map(|part| if is_plain(part) { part } else { "*" });
    let note = format!("{}: {}", path.collect::<Vec<_>>().join("/"), text(2)?);
    Some(note.chars().filter(|char| !char.is_control()).take(NOTE_CHARS).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_note_holds_neither_the_prompt_nor_a_key() {
        let url = "https://me:pw@a.example/ask/Otters/Why%20so/0123456789abcdef01234567?key=secret";
        let line = json!([{"value": DEBUG_PREFIX}, {"value": url}, {"value": "never read"}]);
        assert_eq!(note(&line, "Otters").unwrap(), "/ask/*/*/*: never read");
    }
}
