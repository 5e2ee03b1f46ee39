//! A process that stands still delays whichever phase a turn is in, so its time is scattered over
//! several rules. This gathers it again where it recurs with a period.

use std::cmp::Reverse;

use tokenglass_model::Dimension;

use super::Rule;
use super::judge::{Charge, Judge};
use super::parts::is_the_backends;
use super::pattern::{Cases, period_of};
use super::rule::Proof;
use crate::Labels;

/// Anything longer is load that comes and goes, and keeps its cause.
const LONGEST_STALL_MS: f64 = 20_000.0;
/// The instances with the most slow turns are searched one by one.
const MOST_INSTANCES: usize = 8;

pub(super) fn gather(judge: &Judge, charges: &mut [Charge], least_lift: f64) {
    let table = judge.table;
    let is_open =
        |charge: &Charge| is_the_backends(charge.part) && charge.rule.proof() != Proof::Reported;
    let column = table.column(&Dimension::Instance);
    let instance = |row| column.map_or(Labels::NONE, |column| column.code(row));

    let mut counts = vec![0; column.map_or(1, Labels::code_count)];
    for charge in charges.iter().filter(|charge| is_open(charge)) {
        counts[instance(charge.row) as usize] += 1;
    }
    let mut worst: Vec<u32> = (1..counts.len() as u32).collect();
    worst.sort_by_key(|&code| Reverse(counts[code as usize]));

    // A rare stall is lost among all slow turns, and stands out among the slowest third of them.
    let mut excesses: Vec<f64> =
        charges.iter().filter(|own| is_open(own)).map(|own| own.excess).collect();
    excesses.sort_unstable_by(f64::total_cmp);
    let Some(&large) = excesses.get(excesses.len() * 2 / 3) else { return };

    let scopes = worst.into_iter().take(MOST_INSTANCES).map(Some).chain([None]);
    for (only, least) in scopes.flat_map(|only| [(only, 0.0), (only, large)]) {
        let is_searched = |row| only.is_none_or(|code| instance(row) == code);
        let mut is_hit = vec![false; table.len()];
        for charge in charges.iter().filter(|charge| is_open(charge) && charge.excess >= least) {
            is_hit[charge.row] = true;
        }
        let rows = judge.rows.iter().copied().filter(|&row| is_searched(row));
        let (hits, others): (Vec<usize>, Vec<usize>) = rows.partition(|&row| is_hit[row]);
        let cycle = period_of(&Cases::new(table, &hits, &others, least_lift));
        let Some(cycle) = cycle.filter(|cycle| cycle.length <= LONGEST_STALL_MS) else { continue };
        for charge in charges.iter_mut().filter(|charge| is_open(charge)) {
            if is_searched(charge.row) && cycle.contains(table.started_at(charge.row).0) {
                charge.rule = Rule::Clockwork;
            }
        }
    }
}
