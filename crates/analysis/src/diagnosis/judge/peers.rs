//! Groups turns with their peers, and finds what is usual in each group.

use std::collections::HashMap;

use tokenglass_model::{Dimension, Metric};

use super::signs::Prompts;
use crate::diagnosis::parts::{INNER, Subject, guide, is_prefill, is_the_models};
use crate::diagnosis::sample::evenly;
use crate::diagnosis::spread::Spread;
use crate::{Labels, Table};

/// More turns than this would not change what is usual.
const MOST_FITTED: usize = 4000;

/// A turn's peers are those of its app, and for the model's own time, those of its model too.
pub(super) struct Peers {
    /// For each row, its place in `groups`.
    group_of: Vec<u32>,
    groups: Vec<Group>,
}

#[derive(Default)]
pub(super) struct Group {
    /// Those that have the metric, in order of time.
    pub rows: Vec<usize>,
    pub rows_of_app: usize,
    /// In the order of the subject's parts and then the inner figures.
    pub spreads: Vec<Option<Spread>>,
    pub prompts: Prompts,
}

impl Peers {
    pub fn new(table: &Table, subject: &Subject, rows: &[usize]) -> Self {
        let columns =
            [Dimension::App, Dimension::Model, Dimension::Provider, Dimension::ServerBasis]
                .map(|dimension| table.column(&dimension));
        let mut places: HashMap<[u32; 3], u32> = HashMap::new();
        let mut group_of = vec![0; table.len()];
        let mut groups: Vec<Group> = Vec::new();
        let mut apps = vec![Vec::new(); columns[0].map_or(1, Labels::code_count)];
        for &row in rows {
            let [app, model, provider, basis] =
                columns.map(|column| column.map_or(Labels::NONE, |column| column.code(row)));
            // One model's vendors are peers, so that a vendor that is always slow stands out.
            let model = if model == Labels::NONE { u32::MAX - provider } else { model };
            group_of[row] = *places.entry([app, model, basis]).or_insert_with(|| {
                groups.push(Group::default());
                groups.len() as u32 - 1
            });
            groups[group_of[row] as usize].rows.push(row);
            apps[app as usize].push(row);
        }

        let parts = || subject.parts.iter().chain(&INNER).copied();
        let fit = |rows: &[usize], part: Metric| {
            let sizes = evenly(rows, MOST_FITTED).filter_map(|row| subject.size(table, row, part));
            Spread::fit(sizes.collect(), &guide(part))
        };
        let of_apps: Vec<Vec<Option<Spread>>> =
            apps.iter().map(|rows| parts().map(|part| fit(rows, part)).collect()).collect();
        for ([app, ..], place) in places {
            let group = &mut groups[place as usize];
            group.rows_of_app = apps[app as usize].len();
            group.spreads = (parts().zip(&of_apps[app as usize]))
                .map(
                    |(part, &of_app)| {
                        if is_the_models(part) { fit(&group.rows, part) } else { of_app }
                    },
                )
                .collect();
            let prefill = parts().zip(&group.spreads).find(|&(part, _)| is_prefill(part));
            if let Some((part, Some(spread))) = prefill {
                group.prompts = Prompts::new(table, evenly(&group.rows, MOST_FITTED), part, spread);
            }
        }
        Self { group_of, groups }
    }

    pub fn of(&self, row: usize) -> &Group {
        &self.groups[self.group_of[row] as usize]
    }
}
