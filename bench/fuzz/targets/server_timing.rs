//! A Server-Timing value, as the tap and the probe read it.

#![no_main]

use std::time::Duration;

use tokenglass_stream::{Ending, Framing, Meter, ServerShare};

libfuzzer_sys::fuzz_target!(|list: &str| {
    let share = of_header(list);
    assert_eq!(of_header(&list.to_ascii_uppercase()), share);
    if !list.contains(['\r', '\n']) {
        assert_eq!(of_comment(list), share);
    }

    let quoted = list.replace('\\', r"\\").replace('"', "\\\"");
    let described = of_header(&format!("queue;desc=\"{quoted}\";dur=5, prefill;dur=7"));
    let [queue, prefill] = [5, 7].map(|ms| Some(Duration::from_millis(ms)));
    assert_eq!(described, ServerShare { queue, prefill }, "a description is never a figure");
});

fn of_header(list: &str) -> ServerShare {
    let mut meter = Meter::default();
    meter.server_timing(list);
    meter.finish(Ending::Closed).server
}

fn of_comment(list: &str) -> ServerShare {
    let mut meter = Meter::new(Framing::Events);
    meter.read(Duration::ZERO, format!(": server-timing {list}\n\n").as_bytes());
    meter.finish(Ending::Closed).server
}
