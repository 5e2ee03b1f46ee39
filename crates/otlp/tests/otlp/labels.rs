//! Dimensions, clocks, and all that is not kept.

use serde_json::json;

use crate::support::{attributes, drops, export, named, read_json, read_span, span};

#[test]
fn dimensions_come_from_the_resource_and_the_span_which_wins() {
    let resource = json!({
        "service.name": "api", "service.version": "1.4.0", "service.instance.id": "pod-1",
        "deployment.environment.name": "prod", "tokenglass.app": "shop", "tokenglass.region": "eu",
    });
    let own = json!({
        "user.id": 42, "session.id": "s", "faas.coldstart": true,
        "tokenglass.region": "sg", "tokenglass.tag.plan": "pro",
    });
    let body = export(resource, &[span(json!({"attributes": attributes(own)}))]);
    let span = read_json(body).unwrap().spans.remove(0);
    let expected = json!({
        "app": "shop", "release": "1.4.0", "instance": "pod-1", "environment": "prod", "user": "42",
        "session": "s", "cold_start": "true", "region": "sg", "tag.plan": "pro",
    });
    assert_eq!((json!(span.dimensions), span.service.as_deref()), (expected, Some("api")));
}

#[test]
fn a_label_that_breaks_a_rule_is_dropped_whole() {
    let span = named(
        "",
        json!({
            "tokenglass.feature": "x".repeat(129), "tokenglass.source": "robot",
            "tokenglass.typo": "1", "tokenglass.witness": "both",
        }),
    );
    let reasons: Vec<_> = drops(&span).into_iter().map(|(_, reason)| reason).collect();
    assert_eq!(reasons, ["impossible", "impossible", "unknown_name", "derived"]);
    assert!(span.dimensions.is_empty());

    let tags = (0..9).map(|n| (format!("tokenglass.tag.t{n}"), 1));
    let span = named("", tags.collect());
    assert_eq!(
        (span.dimensions.len(), drops(&span)),
        (8, vec![("dimensions.tag.t8", "too_many_values")])
    );
}

#[test]
fn a_clock_is_shared_by_equal_resources_in_any_order_of_attributes() {
    let clock = |host: &str, is_reversed: bool| {
        let mut body =
            export(json!({"service.name": "api", "host.name": host}), &[span(json!({}))]);
        if is_reversed {
            body["resourceSpans"][0]["resource"]["attributes"].as_array_mut().unwrap().reverse();
        }
        read_json(body).unwrap().spans[0].clock
    };
    assert_eq!(clock("a", false), clock("a", true));
    assert_ne!(clock("a", false), clock("b", false));
}

#[test]
fn names_messages_events_and_other_attributes_leave_nothing_behind() {
    let secret = attributes(json!({"url.full": "SECRET", "exception.type": "SECRET"}));
    let chatty = read_span(json!({
        "name": "SECRET", "traceState": "SECRET", "attributes": secret,
        "status": {"code": 2, "message": "SECRET"},
        "events": [{"name": "exception", "attributes": secret}, {"name": "SECRET"}],
        "links": [{"attributes": secret}],
    }));
    assert_eq!(chatty, read_span(json!({"status": {"code": 2}})));
}
