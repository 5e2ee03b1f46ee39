//! The command line.

use std::path::PathBuf;
use std::str::FromStr;

const USAGE: &str = "usage: load beacons|spans|both [--NAME VALUE]...
  beacons            turns as pages report them; 30% name a trace
  spans              the backend's trace of every turn, as OTLP protobuf
  both               beacons, and the traces that they name
  --collector ADDR   host and port (127.0.0.1:4318)
  --turns N          stop after this many turns
  --seconds S        stop after this long
  --rate R           turns a second (flat out)
  --batch N          turns in a beacon, up to 500 (100)
  --connections N    requests in flight (8)
  --days D           spread --turns in order over this many past days (date each turn now)
  --until MS         where those days end, in milliseconds since 1970 (now)
  --seed N           another seed gives other turns (1)
  --ledger FILE      list what was acknowledged: `turn ID SEQ` and `span TRACE_ID SPAN_ID`
Without --turns or --seconds, it runs until its standard input ends.
Each second, and last, it prints the totals that were acknowledged as a line of JSON.";

#[derive(Clone, Copy, PartialEq)]
pub enum Witnesses {
    Beacons,
    Spans,
    Both,
}

pub struct Options {
    pub witnesses: Witnesses,
    pub collector: String,
    pub turns: Option<u64>,
    pub seconds: Option<f64>,
    pub rate: Option<f64>,
    pub batch: usize,
    pub connections: usize,
    pub days: Option<f64>,
    pub until: Option<f64>,
    pub seed: u64,
    pub ledger: Option<PathBuf>,
}

impl Options {
    pub fn parse(mut words: impl Iterator<Item = String>) -> Result<Self, String> {
        let witnesses = match words.next().as_deref() {
            Some("beacons") => Witnesses::Beacons,
            Some("spans") => Witnesses::Spans,
            Some("both") => Witnesses::Both,
            _ => return Err(USAGE.into()),
        };
        let mut options = Self {
            witnesses,
            collector: "127.0.0.1:4318".into(),
            turns: None,
            seconds: None,
            rate: None,
            batch: 100,
            connections: 8,
            days: None,
            until: None,
            seed: 1,
            ledger: None,
        };
        while let Some(name) = words.next() {
            let value = words.next().ok_or(USAGE)?;
            match name.as_str() {
                "--collector" => options.collector = value,
                "--turns" => options.turns = Some(positive(&name, &value)?),
                "--seconds" => options.seconds = Some(positive(&name, &value)?),
                "--rate" => options.rate = Some(positive(&name, &value)?),
                "--batch" => options.batch = positive(&name, &value)?,
                "--connections" => options.connections = positive(&name, &value)?,
                "--days" => options.days = Some(positive(&name, &value)?),
                "--until" => options.until = Some(positive(&name, &value)?),
                "--seed" => options.seed = positive(&name, &value)?,
                "--ledger" => options.ledger = Some(value.into()),
                _ => return Err(USAGE.into()),
            }
        }
        if options.days.is_some() && options.turns.is_none() {
            return Err("--days needs --turns".into());
        }
        Ok(options)
    }
}

fn positive<T: FromStr + Default + PartialOrd>(name: &str, value: &str) -> Result<T, String> {
    let number = value.parse().ok().filter(|number| *number > T::default());
    number.ok_or_else(|| format!("{name}: expected a number above 0"))
}
