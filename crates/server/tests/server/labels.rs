//! Hostile labels stay text on their way in, and out to Prometheus and to receivers of alerts.

use std::time::SystemTime;

use serde_json::{Value, json};
use tokenglass_model::{Timestamp, printable};
use tokenglass_server::Watcher;

use crate::hostile::{everywhere, labels};
use crate::inbox::Inbox;
use crate::support::{TestCollector, id, turn};

#[tokio::test]
async fn a_beacon_keeps_each_label_and_a_span_each_that_is_one_line() {
    let collector = TestCollector::new("");
    let start = Timestamp::from(SystemTime::now()).plus_ms(-60_000).0 * 1_000_000;
    for (label, number) in labels().iter().zip(1..) {
        let dimensions = everywhere(label);
        collector.beacon([turn(number, json!({"dimensions": dimensions}))]).send().await;

        let own = dimensions.keys().map(|name| (format!("tokenglass.{name}"), &**label));
        let attributes = (own.chain([("llm.first_token_ms".into(), "300")]))
            .map(|(key, text)| json!({"key": key, "value": {"stringValue": text}}));
        let attributes = Value::from_iter(attributes);
        let spans =
            [("e2e", "00000000000000aa", ""), ("llm", "00000000000000bb", "00000000000000aa")].map(
                |(name, own, parent)| {
                    json!({"name": name, "attributes": attributes,
                "traceId": id(number), "spanId": own, "parentSpanId": parent,
                "startTimeUnixNano": start, "endTimeUnixNano": start + 900_000_000})
                },
            );
        let export = json!({"resourceSpans": [{"scopeSpans": [{"spans": spans}]}]});
        let call = collector.call("POST", "/v1/traces").header("content-type", "application/json");
        call.body(export.to_string()).send().await;

        let of_beacon = collector.query(&format!("turns/{}", id(number))).await;
        let of_span = collector.query(&format!("turns?where=trace_id:{}", id(number))).await;
        assert_eq!(of_span["total"], 1);
        let as_one_line = json!(Some(label).filter(|label| !label.contains(char::is_control)));
        for name in dimensions.keys().map(|dimension| dimension.name()) {
            assert_eq!(of_beacon["dimensions"][name], json!(label), "{name}");
            // A conversation that names no session is one of its own.
            let is_own = name == "session" && as_one_line.is_null();
            let expected = if is_own { &json!(id(number)) } else { &as_one_line };
            assert_eq!(&of_span["turns"][0]["dimensions"][name], expected, "{name}");
        }
    }
}

#[tokio::test]
async fn prometheus_gets_each_label_within_its_quotes() {
    let collector = TestCollector::new("");
    collector.beacon([turn(1, json!({"dimensions": everywhere(&labels()[0])}))]).send().await;
    let text = collector.call("GET", "/metrics").send().await.text;
    assert!(text.contains(r#"{app="=1+1,\"a\";'b'\\ </script>"#), "{text}");
    assert!(text.split('\n').all(|line| line == printable(line)), "{text:?}");
}

#[tokio::test]
async fn an_alert_names_a_label_on_one_line_of_plain_text() {
    let hostile = everywhere(&labels()[0]);
    for (kind, finding) in
        [("webhook", "/text"), ("slack", "/blocks/2/text"), ("feishu", "/card/elements/1/text")]
    {
        let inbox = Inbox::answering(&[]).await;
        let collector = TestCollector::new(&format!(
            "receivers.team = {{ kind = '{kind}', url = '{}' }}
            budgets = [{{ rule = 'ttft.visible p95 < 1s', receiver = 'team' }}]",
            inbox.url
        ));
        let turns = (1..=200).map(|number| {
            let (queue, mut dimensions) = (if number % 5 < 2 { 9000 } else { 20 }, json!(hostile));
            if queue == 20 {
                dimensions["region"] = json!("elsewhere");
            }
            dimensions["user"] = json!(number);
            let marks = json!({"request": 0, "first_output": queue + 120, "visible": queue + 130});
            let measures = json!({"phase.queue": queue, "phase.prefill": 100});
            turn(number, json!({"dimensions": dimensions, "marks": marks, "measures": measures}))
        });
        assert_eq!(collector.beacon(turns).status().await, 202);
        let now = SystemTime::now().into();
        let watcher = Watcher::new(collector.collector.clone(), now);
        watcher.check(now).await.unwrap();
        watcher.deliver(now).await.unwrap();

        let [(_, body)] = &inbox.requests()[..] else { panic!("{kind}") };
        let said = body.pointer(finding).unwrap();
        assert!(kind == "webhook" || said.to_string().contains("\"plain_text\""), "{said}");
        let text = [said, &said["text"], &said["content"]].into_iter().find_map(Value::as_str);
        assert!(text.unwrap().contains(&printable(&labels()[0])), "{said}");
    }
}
