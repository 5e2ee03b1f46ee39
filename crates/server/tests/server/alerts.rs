//! Alerts on an injected clock, delivered to a local receiver.

use std::time::SystemTime;

use serde_json::{Value, json};
use tokenglass_model::Timestamp;
use tokenglass_server::Watcher;
use tokenglass_store::Document;

use crate::inbox::Inbox;
use crate::support::{Answer, TestCollector, turn};

/// Made by Python's `hmac`, as Feishu's guide describes, for "bot-secret" at the time of [`at`]`(0)`.
const FEISHU_SIGNATURE: &str = "NNefn2tfO2KCaYOoWtJpVUIcYixttyBA6i0eytuIZLo=";

fn at(minutes: i64) -> Timestamp {
    Timestamp(1_600_000_000_000 + minutes * 60_000)
}

fn watching(inbox: &Inbox, receiver: &str) -> TestCollector {
    TestCollector::new(&format!(
        r#"dashboard.url = "https://glass.example/"
        receivers.team = {{ url = "{}", {receiver} }}
        [[budgets]]
        rule = "ttft.visible p90 < 1s"
        name = "<!channel> & <at id=all></at>"
        where = ["app:shop"]
        receiver = "team"
        [[budgets]]
        rule = "total p95 < 2s"
        receiver = "team""#,
        inbox.url
    ))
}

/// Sends 30 turns that started just before `time`, and has a fresh watcher check and deliver.
async fn traffic(collector: &TestCollector, time: Timestamp, ms: u32) {
    let turns = (0..30).map(|user| {
        let fields = json!({"started_at": time.plus_ms(-1), "marks": {"visible": ms, "end": ms},
                            "dimensions": {"app": "shop", "user": user}});
        turn((time.0 / 1000 % 1_000_000) as u32 * 100 + user + 1, fields)
    });
    assert_eq!(collector.beacon(turns).status().await, 202);
    watcher(collector).check(time).await.unwrap();
    watcher(collector).deliver(time).await.unwrap();
}

fn watcher(collector: &TestCollector) -> Watcher {
    Watcher::new(collector.collector.clone(), at(0))
}

async fn post(collector: &TestCollector, route: &str, body: Value) -> Answer {
    let call = collector.call("POST", &format!("/api/v1/alerts/{route}"));
    call.header("content-type", "application/json").body(body.to_string()).send().await
}

#[tokio::test]
async fn a_refused_message_is_retried_under_its_id_and_is_not_overtaken() {
    let inbox = Inbox::answering(&[(500, ""), (404, "Cannot POST /hook/SECRET")]).await;
    let collector = watching(&inbox, "kind = 'webhook', secret = 'SECRET-token'");
    traffic(&collector, at(0), 5000).await;
    assert_eq!(watcher(&collector).deliver(at(0)).await.unwrap(), Some(at(0).plus_ms(2000)));
    traffic(&collector, at(31), 100).await;

    let alerts = collector.query("alerts").await;
    assert_eq!(alerts["incidents"][0]["messages"][0]["error"], "it answered 404 Not Found");
    let stored = collector.store.document(Document::Alerts).await.unwrap().unwrap();
    for text in [alerts.to_string(), stored] {
        assert!(!text.contains("SECRET") && !text.contains("127.0.0.1"), "{text}");
    }

    while watcher(&collector).deliver(at(32)).await.unwrap().is_some() {}
    assert_eq!(inbox.each("status"), ["firing", "firing", "firing", "resolved"]);
    let ids = inbox.each("id");
    assert!(ids[0] == ids[2] && ids[2] != ids[3]);
    let (headers, first) = &inbox.requests()[0];
    assert_eq!(first["id"], headers["idempotency-key"].to_str().unwrap());
    assert_eq!(headers["authorization"], "Bearer SECRET-token");
    assert_eq!(first["incident"]["breaches"].as_array().unwrap().len(), 2);
    assert_eq!(
        first["link"],
        "https://glass.example/?where=app:shop&where=source:user&from=2020-09-13T06:26:40Z&metric=ttft.visible"
    );
}

#[tokio::test]
async fn slack_gets_names_as_plain_text() {
    let inbox = Inbox::answering(&[]).await;
    traffic(&watching(&inbox, "kind = 'slack'"), at(0), 5000).await;
    let [(_, body)] = &inbox.requests()[..] else { panic!() };
    assert!(body["text"].as_str().unwrap().contains("&lt;!channel&gt; &amp; "));
    let [plain @ .., link] = &body["blocks"].as_array().unwrap()[..] else { panic!() };
    assert!(plain.iter().all(|block| block["text"]["type"] == "plain_text"));
    assert!(plain[1].to_string().contains("30 of 30 turns missed in 1 h"), "{body}");
    assert!(link["text"]["text"].as_str().unwrap().starts_with("<https://glass.example/?"));
}

#[tokio::test]
async fn feishu_gets_a_signed_card_and_may_refuse_with_status_200() {
    let inbox = Inbox::answering(&[(200, r#"{"code":19021,"msg":"sign match fail"}"#)]).await;
    let collector = watching(&inbox, "kind = 'feishu', secret = 'bot-secret'");
    traffic(&collector, at(0), 5000).await;
    let message = async || collector.query("alerts").await["incidents"][0]["messages"][0].clone();
    assert!(message().await["error"].as_str().unwrap().contains("19021, a wrong secret"));
    watcher(&collector).deliver(at(1)).await.unwrap();
    assert_eq!(message().await["delivery"]["state"], "delivered");

    assert_eq!(inbox.each("timestamp"), ["1600000000", "1600000060"]);
    assert_eq!(inbox.each("sign")[0], FEISHU_SIGNATURE);
    assert_eq!(inbox.each("msg_type")[0], "interactive");
    assert_eq!(inbox.each("card")[0]["elements"][0]["text"]["tag"], "plain_text");
}

#[tokio::test]
async fn a_mute_holds_messages_back_but_not_a_test() {
    let inbox = Inbox::answering(&[(403, "invalid_token")]).await;
    let collector = watching(&inbox, "kind = 'webhook'");
    assert_eq!(post(&collector, "mute", json!({"minutes": 60})).await.status, 200);
    let now = Timestamp::from(SystemTime::now());
    traffic(&collector, now, 5000).await;
    assert!(collector.query("alerts").await["muted_until"].as_i64().unwrap() > now.0);

    for (receiver, status) in [("team", 502), ("team", 204), ("nobody", 400)] {
        assert_eq!(post(&collector, "test", json!({"receiver": receiver})).await.status, status);
    }
    assert_eq!(inbox.each("status"), ["test", "test"]);

    post(&collector, "mute", json!({"minutes": 0})).await;
    traffic(&collector, now.plus_ms(1000), 5000).await;
    assert_eq!(inbox.each("status"), ["test", "test", "firing"]);
}

#[tokio::test]
async fn a_form_on_another_local_page_cannot_mute() {
    let collector = TestCollector::new("");
    let form = collector.call("POST", "/api/v1/alerts/mute").header("content-type", "text/plain");
    assert_eq!(form.body(r#"{"minutes": 60}"#).status().await, 415);
    assert_eq!(post(&collector, "mute", json!({"minutes": 50_000})).await.status, 400);
    assert_eq!(collector.query("alerts").await["muted_until"], Value::Null);
}
