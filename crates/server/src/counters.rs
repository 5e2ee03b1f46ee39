//! Counts what the collector took in and what it left out, with the reason.

use std::collections::BTreeMap;
use std::fmt::Write;

use parking_lot::Mutex;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Counter {
    TurnsAccepted,
    TurnsRejected,
    BeaconsRefused,
    SpansAccepted,
    SpansRejected,
    ExportsRefused,
    ValuesDropped,
}

impl Counter {
    const ALL: [Self; 7] = [
        Self::TurnsAccepted,
        Self::TurnsRejected,
        Self::BeaconsRefused,
        Self::SpansAccepted,
        Self::SpansRejected,
        Self::ExportsRefused,
        Self::ValuesDropped,
    ];

    fn name_and_help(self) -> (&'static str, &'static str) {
        match self {
            Self::TurnsAccepted => ("turns_accepted", "Turns stored from beacons."),
            Self::TurnsRejected => ("turns_rejected", "Malformed turns in beacons."),
            Self::BeaconsRefused => ("beacons_refused", "Beacons refused whole, by reason."),
            Self::SpansAccepted => ("spans_accepted", "Spans stored, repeats included."),
            Self::SpansRejected => ("spans_rejected", "Spans refused one by one, by reason."),
            Self::ExportsRefused => ("exports_refused", "OTLP exports refused whole, by reason."),
            Self::ValuesDropped => ("values_dropped", "Values left out of turns, by reason."),
        }
    }
}

#[derive(Default)]
pub(crate) struct Counters(Mutex<BTreeMap<(Counter, Option<&'static str>), u64>>);

impl Counters {
    pub fn add(&self, counter: Counter, amount: usize) {
        *self.0.lock().entry((counter, None)).or_default() += amount as u64;
    }

    pub fn add_one(&self, counter: Counter, reason: &'static str) {
        *self.0.lock().entry((counter, Some(reason))).or_default() += 1;
    }

    /// In Prometheus's text format.
    pub fn render(&self) -> Result<String, std::fmt::Error> {
        let counts = self.0.lock().clone();
        let mut text = String::new();
        for counter in Counter::ALL {
            let (name, help) = counter.name_and_help();
            let name = format!("tokenglass_{name}_total");
            writeln!(text, "# HELP {name} {help}\n# TYPE {name} counter")?;
            for ((_, reason), count) in counts.iter().filter(|((own, _), _)| *own == counter) {
                let labels = reason.map(|reason| format!("{{reason=\"{reason}\"}}"));
                writeln!(text, "{name}{} {count}", labels.unwrap_or_default())?;
            }
        }
        Ok(text)
    }
}
