//! The request's body: the dialect's own or the user's, with any extra fields.

use anyhow::{Context, Result, ensure};
use serde_json::{Map, Value};

use super::{Dialect, Wishes};

const PROMPT: &str = "{{prompt}}";
const MODEL: &str = "{{model}}";

pub(super) fn write(wishes: &Wishes, dialect: Dialect) -> Result<String> {
    let (model, prompt) = (wishes.model.as_deref(), wishes.prompt.as_deref());
    let Some(template) = &wishes.body else {
        let prompt = prompt.context("give a --prompt, or a whole --body")?;
        return with_extra(dialect.body(model, prompt), wishes.extra.as_deref());
    };
    ensure!(
        prompt.is_some() || !template.contains(PROMPT),
        "--body holds {PROMPT}, so it needs a --prompt"
    );
    ensure!(
        model.is_some() || !template.contains(MODEL),
        "--body holds {MODEL}, so it needs a --model"
    );
    let body = template.replace(MODEL, &escaped(model)).replace(PROMPT, &escaped(prompt));
    serde_json::from_str::<Value>(&body).context("--body is not JSON")?;
    Ok(body)
}

/// All that shapes the request but its model, which a run records apart.
pub(super) fn input(wishes: &Wishes) -> String {
    let prompt = wishes.prompt.as_deref();
    match &wishes.body {
        Some(template) => template.replace(PROMPT, &escaped(prompt)),
        None => prompt.into_iter().chain(wishes.extra.as_deref()).collect(),
    }
}

fn with_extra(mut body: Value, extra: Option<&str>) -> Result<String> {
    let extra: Value =
        serde_json::from_str(extra.unwrap_or("{}")).context("--extra is not JSON")?;
    let extra: &Map<_, _> = extra.as_object().context("--extra is not a JSON object")?;
    if let Value::Object(fields) = &mut body {
        fields.extend(extra.clone());
        fields.retain(|_, value| !value.is_null());
    }
    Ok(body.to_string())
}

/// As the inside of a JSON string.
fn escaped(text: Option<&str>) -> String {
    let quoted = Value::from(text.unwrap_or_default()).to_string();
    quoted[1..quoted.len() - 1].to_owned()
}
