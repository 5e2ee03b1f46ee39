//! What holds for any mix of spans and beacons.

use proptest::prelude::*;
use tokenglass_model::{Clock, Evidence, assemble};

use crate::any_trace::{evidence, evidence_and_replay};
use crate::properties::seeded;
use crate::spans::split;
use crate::support::{metric, phases};

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn phases_add_up_and_none_is_negative(evidence in evidence()) {
        for turn in assemble(&evidence) {
            prop_assert!(turn.turn.metrics.values().all(|value| *value >= 0.0), "{turn:?}");
            if let Some(visible) = metric(&turn, "ttft.visible") {
                let sum: f64 = phases(&turn).iter().map(|(_, ms)| ms).sum();
                prop_assert!((sum - visible).abs() < 1e-6, "{turn:?}");
                prop_assert!(metric(&turn, "ttft.server") <= metric(&turn, "ttft.request"));
            }
            if let [Some(server), Some(queue), Some(prefill)] = split(&turn) {
                prop_assert!((queue + prefill - server).abs() < 1e-6, "{turn:?}");
            }
        }
    }

    #[test]
    fn order_and_repeats_never_matter((evidence, replay) in evidence_and_replay()) {
        prop_assert_eq!(assemble(&replay), assemble(&evidence));
    }

    #[test]
    fn no_beacon_alters_the_turn_of_another(evidence in evidence()) {
        let turns = assemble(&evidence);
        for turn in turns.iter().filter(|detail| !detail.turn.id.is_of_request()) {
            let own = evidence.iter().filter(|piece| match piece {
                Evidence::Client(report) => report.id == turn.turn.id,
                Evidence::Span(_) => true,
            });
            prop_assert!(assemble(own).contains(turn));
        }
    }

    #[test]
    fn a_wrong_clock_changes_nothing_but_the_date(evidence in evidence()) {
        let mut skewed = evidence.clone();
        for piece in &mut skewed {
            if let Evidence::Span(span) = piece && span.clock == Clock(1) {
                span.start_ns -= 300_000_000_000;
            }
        }
        let undated = |evidence| -> Vec<_> {
            let turns = assemble(evidence).into_iter();
            turns.map(|own| (own.turn.id, own.turn.metrics, own.turn.dimensions, own.spans)).collect()
        };
        prop_assert_eq!(undated(&skewed), undated(&evidence));
    }

    #[test]
    fn turns_have_distinct_ids_and_list_parents_before_children(evidence in evidence()) {
        let turns = assemble(&evidence);
        prop_assert!(turns.is_sorted_by(|a, b| a.turn.id < b.turn.id));
        for turn in &turns {
            for (index, span) in turn.spans.iter().enumerate() {
                let above = turn.spans[..index].iter().rfind(|other| other.depth < span.depth);
                prop_assert_eq!(above.map(|parent| parent.id), span.parent_id);
            }
        }
    }
}
