//! A notice as each kind of receiver takes it, and what their answers mean.

use base64::prelude::{BASE64_STANDARD, Engine};
use ring::hmac;
use serde_json::{Value, json};
use tokenglass_model::Timestamp;

use super::notice::Notice;

const LINK_TEXT: &str = "Open in Tokenglass";

pub(super) fn webhook(notice: &Notice) -> Value {
    let Notice { id, status, title, lines, link, incident } = notice;
    json!({
        "version": 1,
        "id": id,
        "status": status,
        "title": title,
        "text": lines.join("\n"),
        "link": link,
        "incident": incident.map(|incident| json!({
            "id": incident.id,
            "severity": incident.severity,
            "opened_at": incident.opened_at,
            "resolved_at": incident.resolved_at,
            "breaches": incident.breaches,
            "finding": incident.finding,
        })),
    })
}

/// Labels come from anyone's browser, so they go as `plain_text`, which has no links or mentions.
pub(super) fn slack(Notice { title, lines, link, .. }: &Notice) -> Value {
    let block = |kind, text: &str| json!({"type": kind, "text": {"type": "plain_text", "text": text, "emoji": false}});
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let link = link.iter().map(|link| {
        let text = format!("<{}|{LINK_TEXT}>", escaped(link));
        json!({"type": "section", "text": {"type": "mrkdwn", "text": text}})
    });
    let sections = lines.iter().map(|line| block("section", line));
    let blocks: Vec<_> = [block("header", title)].into_iter().chain(sections).chain(link).collect();
    json!({"text": escaped(title), "blocks": blocks})
}

pub(super) fn slack_error(body: &[u8]) -> Option<String> {
    let known = [
        "action_prohibited",
        "channel_is_archived",
        "channel_not_found",
        "invalid_blocks",
        "invalid_payload",
        "invalid_token",
        "no_active_hooks",
        "no_service",
        "no_team",
        "team_disabled",
    ];
    known.into_iter().find(|code| code.as_bytes() == body).map(str::to_owned)
}

/// A card, since its `plain_text` reads no `<at>` tag in a label.
pub(super) fn feishu(notice: &Notice, secret: Option<&str>, now: Timestamp) -> Value {
    let plain = |text: &str| json!({"tag": "plain_text", "content": text});
    let lines = notice.lines.iter().map(|line| json!({"tag": "div", "text": plain(line)}));
    let link = notice.link.iter().map(|link| {
        let button =
            json!({"tag": "button", "text": plain(LINK_TEXT), "url": link, "type": "default"});
        json!({"tag": "action", "actions": [button]})
    });
    let elements: Vec<_> = lines.chain(link).collect();
    let card = json!({"header": {"title": plain(&notice.title)}, "elements": elements});
    let mut body = json!({"msg_type": "interactive", "card": card});
    if let Some(secret) = secret {
        // The time and the secret make the key, and what is signed is empty.
        let seconds = now.0 / 1000;
        let key = hmac::Key::new(hmac::HMAC_SHA256, format!("{seconds}\n{secret}").as_bytes());
        body["timestamp"] = seconds.to_string().into();
        body["sign"] = BASE64_STANDARD.encode(hmac::sign(&key, b"")).into();
    }
    body
}

/// Feishu refuses with status 200 too, so only its code 0 means that a message was taken.
pub(super) fn feishu_error(body: &[u8]) -> Option<String> {
    let answer: Value = serde_json::from_slice(body).unwrap_or_default();
    let Some(code) = answer["code"].as_i64() else { return Some("no code of Feishu's".into()) };
    let meaning = match code {
        0 => return None,
        9499 => ", a bad request",
        11232 => ", too many messages",
        19021 => ", a wrong secret or clock",
        19022 => ", this address is not allowed",
        19024 => ", the bot's keyword is missing",
        _ => "",
    };
    Some(format!("code {code}{meaning}"))
}
