//! Runs a world through parsing, assembly and the diagnosis, and keeps the truth beside the result.

use std::collections::BTreeMap;

use tokenglass_analysis::{Cause, Diagnosis, Subject, Table, diagnose, dimensions_for_diagnosis};
use tokenglass_model::{Dimension, Evidence, Timestamp, Turn, assemble, beacon};
use tokenglass_otlp::{Compression, Encoding};

use crate::dice::Dice;
use crate::incident::Planting;
use crate::wire::Sent;
use crate::{Kind, World, chat, voice};

pub struct Trial {
    /// Oldest first.
    pub turns: Vec<Turn>,
    /// The milliseconds that each cause really added, over all turns.
    pub planted: BTreeMap<Cause, f64>,
    pub diagnosis: Diagnosis,
}

impl Trial {
    pub fn run(world: &World) -> Self {
        let dice = &mut Dice::new(!world.seed);
        let members = world.members(dice);
        let mut planted = BTreeMap::new();
        let mut turns = Vec::new();
        for visit in world.visits(&members, dice) {
            let mut planting = Planting::new(&world.incidents, &visit, dice);
            let sent = match world.kind {
                Kind::Chat => chat::turn(world, &visit, &mut planting, dice),
                Kind::Voice => voice::turn(world, &visit, &mut planting, dice),
            };
            for (cause, ms) in planting.added {
                *planted.entry(cause).or_default() += ms;
            }
            turns.push(receive(&sent, Timestamp(visit.at as i64 + 10_000), world.has_browsers));
        }
        turns.sort_by_key(|turn| turn.started_at);

        let subject = Subject::of(world.metric()).expect("a wait can be diagnosed");
        let diagnosis = diagnose(&Self::table(&turns, &subject), &subject);
        Self { turns, planted, diagnosis }
    }

    /// With only the columns that a collector would read.
    pub fn table<'a>(turns: impl IntoIterator<Item = &'a Turn>, subject: &Subject) -> Table {
        let dimensions =
            [dimensions_for_diagnosis(), vec![Dimension::Tag("tag.plan".into())]].concat();
        let metrics = subject.metrics();
        let mut table = Table::new(dimensions.clone());
        for turn in turns {
            let row = table.push(turn.id, turn.started_at);
            for (metric, value) in metrics.iter().filter_map(|own| turn.metrics.get_key_value(own))
            {
                table.set_figure(row, *metric, *value);
            }
            for (column, dimension) in dimensions.iter().enumerate() {
                if let Some(label) = turn.dimensions.get(dimension) {
                    table.set_label(row, column, label);
                }
            }
        }
        table
    }

    /// The cause that added the most time.
    pub fn true_lead(&self) -> Option<Cause> {
        self.planted.iter().max_by(|a, b| a.1.total_cmp(b.1)).map(|(&cause, _)| cause)
    }

    pub fn found_lead(&self) -> Option<Cause> {
        self.diagnosis.findings.first().map(|finding| finding.cause)
    }

    pub fn found_share(&self, cause: Cause) -> f64 {
        let own = self.diagnosis.findings.iter().filter(|finding| finding.cause == cause);
        own.fold(0.0, |sum, finding| sum + finding.share)
    }
}

fn receive(sent: &Sent, at: Timestamp, has_browser: bool) -> Turn {
    let export = tokenglass_otlp::read(sent.export.as_bytes(), Encoding::Json, Compression::None);
    let mut evidence: Vec<Evidence> =
        export.expect("the export is valid").spans.into_iter().map(Evidence::Span).collect();
    if has_browser {
        let beacon = beacon::parse(sent.beacon.as_bytes(), at).expect("the beacon is valid");
        evidence.extend(beacon.reports.into_iter().map(Evidence::Client));
    }
    let [detail] = <[_; 1]>::try_from(assemble(&evidence)).expect("the witnesses make one turn");
    assert_eq!(detail.dropped, [], "the witnesses agree");
    detail.turn
}
