//! Who is hit, and when.

mod cases;
mod period;
mod when;
mod who;
mod window;

use crate::Table;
pub(super) use cases::{Cases, FEWEST_HITS};
pub(super) use when::{DAY_MS, Timing, period_of};
pub(super) use who::{Label, SEGMENTS};

/// The default is everyone, always.
#[derive(Default)]
pub(super) struct Pattern<'a> {
    pub segment: Vec<Label<'a>>,
    pub timing: Option<Timing<'a>>,
}

impl<'a> Pattern<'a> {
    /// Each half is sought again within the other. That drops a region that is merely awake at the
    /// bad hour, and an hour at which the bad region is merely awake.
    pub fn find(cases: &Cases<'a>) -> Option<Self> {
        let when_in = |segment: &[Label]| {
            when::when(&cases.within(|row| segment.iter().all(|label| label.contains(row))))
        };
        let mut segment = who::who(cases);
        let mut timing = when_in(&segment);
        if let Some(first) = timing {
            let meanwhile = who::who(&cases.within(|row| first.contains(cases.table, row)));
            if !is_same(&meanwhile, &segment) {
                timing = when_in(&meanwhile);
                segment =
                    if timing.is_some() || !meanwhile.is_empty() { meanwhile } else { segment };
            }
        }
        (!segment.is_empty() || timing.is_some()).then_some(Self { segment, timing })
    }

    pub fn contains(&self, table: &Table, row: usize) -> bool {
        self.segment.iter().all(|label| label.contains(row))
            && self.timing.is_none_or(|timing| timing.contains(table, row))
    }
}

fn is_same(a: &[Label], b: &[Label]) -> bool {
    let is_in_b = |own: &Label| {
        b.iter()
            .any(|other| other.code == own.code && other.column.dimension == own.column.dimension)
    };
    a.len() == b.len() && a.iter().all(is_in_b)
}
