//! What holds for any evidence. The seed is fixed, so a failure repeats.

use proptest::collection::{btree_map, vec};
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use tokenglass_model::{
    ClientReport, Marks, Metric, MetricGroup, Outcome, Timestamp, TurnId, Unit,
};

use crate::support::{NOW, assemble_reports, metric, phases};

/// Small values make ties and near misses common, and huge ones make parts oversized.
fn duration() -> impl Strategy<Value = f64> {
    prop_oneof![2 => Just(0.0), 6 => 0.0..8.0, 3 => 0.0..2000.0, 1 => 0.0..86_400_000.0]
}

/// Marks left to chance are seldom in order, so most sets are sorted first.
fn marks() -> impl Strategy<Value = Marks> {
    let slots = vec((duration(), prop::bool::weighted(0.85)), 7);
    (slots, prop::bool::weighted(0.7), weighted(0.8, duration())).prop_map(
        |(mut slots, is_ordered, feedback)| {
            if is_ordered {
                slots.sort_by(|a, b| a.0.total_cmp(&b.0));
            }
            let mark = |index: usize| slots[index].1.then_some(slots[index].0);
            Marks {
                feedback,
                request: mark(0),
                first_output: mark(2),
                first_answer: mark(3),
                dom: mark(4),
                visible: mark(5),
                end: mark(6),
                ..Marks::default()
            }
        },
    )
}

/// Few ids, numbers and starts, so that reports often tie and differ only in content.
fn report() -> impl Strategy<Value = ClientReport> {
    let parts: Vec<Metric> = Metric::of_group(MetricGroup::Connect)
        .chain([Metric::PhaseQueue, Metric::PhasePrefill])
        .collect();
    let measures = btree_map(select(parts), duration(), 0..=5);
    (1..3u128, 0..2u32, 0..2i64, select(Outcome::ALL.to_vec()), marks(), measures).prop_map(
        |(id, seq, delay, outcome, marks, measures)| ClientReport {
            seq,
            marks,
            measures,
            ..ClientReport::new(TurnId::new(id).unwrap(), Timestamp(NOW + delay), outcome)
        },
    )
}

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn phases_add_up_to_the_visible_wait(report in report()) {
        let turn = assemble_reports(&[report]).remove(0);
        let Marks { request, first_output, first_answer, dom, .. } = turn.marks;
        let last_mark = metric(&turn, "ttft.visible").or(dom).or(first_answer).or(first_output);
        let wait = last_mark.or(request).unwrap_or(0.0);
        let sum: f64 = phases(&turn).iter().map(|(_, ms)| ms).sum();
        prop_assert!((sum - wait).abs() < 1e-6, "{:?} is not {wait}", phases(&turn));
    }

    #[test]
    fn no_duration_is_negative(report in report()) {
        let metrics = assemble_reports(&[report]).remove(0).turn.metrics;
        for (metric, ms) in metrics.iter().filter(|(metric, _)| metric.unit() == Unit::Ms) {
            prop_assert!(ms.is_finite() && ms.is_sign_positive(), "{metric} is {ms}");
        }
    }

    #[test]
    fn the_parts_of_connecting_add_up_to_its_phase(report in report()) {
        let metrics = assemble_reports(&[report]).remove(0).turn.metrics;
        if let Some(phase) = metrics.get(&Metric::PhaseConnect) {
            let parts = Metric::of_group(MetricGroup::Connect).filter_map(|part| metrics.get(&part));
            prop_assert!((parts.sum::<f64>() - phase).abs() < 1e-6);
        }
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn order_and_repeats_of_evidence_never_matter(
        (reports, shuffled) in vec((report(), 1..4usize), 1..8).prop_flat_map(|counted| {
            let repeated = counted.iter().flat_map(|(report, times)| vec![report.clone(); *times]);
            let shuffled = Just(repeated.collect::<Vec<_>>()).prop_shuffle();
            (Just(counted.into_iter().map(|(report, _)| report).collect::<Vec<_>>()), shuffled)
        })
    ) {
        prop_assert_eq!(assemble_reports(&shuffled), assemble_reports(&reports));
    }

    #[test]
    fn the_highest_seq_wins_whole(others in vec(report(), 0..6), latest in report()) {
        let latest = [ClientReport { seq: 2, ..latest }];
        let turns = assemble_reports(&[&others[..], &latest, &others].concat());
        prop_assert!(turns.contains(&assemble_reports(&latest)[0]));
    }
}
