//! Types the prompt into the page.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::json;
use tokio::time::sleep;

use super::Settings;
use crate::browser::{Press, Tab};

/// Lets the page finish its work on the typing, as it would before a person's next key.
const PAUSE_AFTER_TYPING: Duration = Duration::from_millis(200);

/// Types the prompt, and returns the press that will send it.
pub async fn type_prompt(tab: &mut Tab, settings: &Settings) -> Result<Press> {
    if tab.find("focus", settings.input.as_deref()).await?.is_none() {
        bail!(explain_missing_input(tab, settings.input.as_deref()).await?);
    }
    tab.devtools.call("Input.insertText", json!({"text": settings.prompt})).await?;
    sleep(PAUSE_AFTER_TYPING).await;
    if tab.run("holdsText", None).await? != true {
        bail!("the input box did not take the prompt; name the right one with --input");
    }

    let Some(selector) = &settings.send else { return Ok(Press::Enter) };
    let centre = tab.find("centre", Some(selector)).await?.with_context(|| {
            format!("--send {selector:?} matches nothing that can be clicked; correct it, or leave it out to press Enter")
        })?;
    Ok(Press::Click(centre))
}

async fn explain_missing_input(tab: &mut Tab, selector: Option<&str>) -> Result<String> {
    let page = tab.run("describe", None).await?;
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
