//! Removes marks that contradict each other.

use super::to_microsecond;
use crate::{DropReason, Dropped, Marks};

/// The marks that cut the wait into phases, in the order that they must come.
const CHAIN: [&str; 5] = ["request", "first_output", "first_answer", "dom", "visible"];

pub(super) fn consistent(marks: Marks, dropped: &mut Vec<Dropped>) -> Marks {
    let mut out_of_order = |name: &str, value: f64| {
        let message = format!("{value} ms contradicts the order of the other marks");
        dropped.push(Dropped::new(format!("marks.{name}"), DropReason::OutOfOrder, message));
    };

    let mut chain =
        [marks.request, marks.first_output, marks.first_answer, marks.dom, marks.visible]
            .map(|mark| mark.map(to_microsecond));
    let trusted = beyond_doubt(&chain);
    for (index, mark) in chain.iter_mut().enumerate() {
        if let Some(value) = mark.take_if(|_| trusted & (1 << index) == 0) {
            out_of_order(CHAIN[index], value);
        }
    }
    let [request, first_output, first_answer, dom, visible] = chain;

    // A reply that arrives whole is painted after its end, so `end` only follows what was received.
    let last_received = first_answer.or(first_output).or(request).unwrap_or(0.0);
    let mut end = marks.end.map(to_microsecond);
    if let Some(value) = end.take_if(|end| *end < last_received) {
        out_of_order("end", value);
    }

    // The painted reply is feedback too.
    let feedback = marks.feedback.map(|at| to_microsecond(at).min(visible.unwrap_or(f64::MAX)));
    Marks { feedback, request, first_output, first_answer, dom, visible, end, ..Marks::default() }
}

/// The marks that are in every largest ordered subset, as a bit mask. Where two marks contradict
/// each other and the rest cannot say which is wrong, neither is trusted.
fn beyond_doubt(chain: &[Option<f64>; 5]) -> u8 {
    if chain.iter().flatten().is_sorted() {
        return u8::MAX;
    }
    let is_ordered = |subset: &u8| {
        let members = || (0..chain.len()).filter(|i| subset & (1 << i) != 0).map(|i| chain[i]);
        members().all(|mark| mark.is_some()) && members().is_sorted()
    };
    let ordered = || (0..1 << chain.len()).filter(is_ordered);
    let largest = ordered().map(u8::count_ones).max().unwrap_or(0);
    ordered().filter(|subset| subset.count_ones() == largest).fold(u8::MAX, |all, one| all & one)
}
