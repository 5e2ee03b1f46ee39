//! A queue that the vendor does not report also hits turns that happen to miss the cache. No one
//! turn shows which it was, but the rate among turns that did not miss says how many there are.

use super::Rule;
use super::incident::Incident;
use super::judge::{Charge, missed_cache};
use super::sample::evenly;
use crate::Table;

/// Moves that many of the charges for `misses` to the `queue`.
pub(super) fn reclaim(table: &Table, queue: &mut Incident, misses: &mut Vec<Charge>) {
    let missed = |row| missed_cache(table, row) == Some(true);
    let hidden = queue.charges.iter().filter(|charge| charge.rule == Rule::HiddenQueue);
    let (with_miss, without): (Vec<&Charge>, Vec<&Charge>) =
        hidden.partition(|own| missed(own.row));
    let exposed_misses = queue.exposed.iter().filter(|&&row| missed(row)).count();
    let due = without.len() * exposed_misses / (queue.exposed.len() - exposed_misses).max(1);

    let rows = misses.iter().map(|charge| charge.row);
    let inside: Vec<usize> = rows.filter(|row| queue.exposed.binary_search(row).is_ok()).collect();
    let moved: Vec<usize> = evenly(&inside, due.saturating_sub(with_miss.len())).collect();
    let taken = misses.extract_if(.., |charge| moved.binary_search(&charge.row).is_ok());
    queue.charges.extend(taken.map(|charge| Charge { rule: Rule::HiddenQueue, ..charge }));
    queue.charges.sort_by_key(|charge| charge.row);
}
