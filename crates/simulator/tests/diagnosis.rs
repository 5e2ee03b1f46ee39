//! The diagnosis against what was planted. `bench/diagnosis/run` does the same with many seeds.

use tokenglass_simulator::{Trial, scenarios};

#[test]
fn each_incident_is_named_with_its_segment_and_time() {
    std::thread::scope(|threads| {
        for case in scenarios::cases(1) {
            threads.spawn(move || {
                let trial = Trial::run(&case.world);
                assert!(
                    case.is_solved_by(&trial),
                    "{}: {:#?}",
                    case.name,
                    trial.diagnosis.findings
                );
            });
        }
    });
}

#[test]
fn every_cause_is_found_where_it_leads() {
    for mut alone in (0..scenarios::FAULTS).map(scenarios::random) {
        alone.incidents.truncate(1);
        alone.turns = 1500;
        let trial = Trial::run(&alone);
        assert_eq!(trial.found_lead(), trial.true_lead(), "{:?}", alone.incidents);
    }
}

#[test]
fn ordinary_spread_is_no_finding() {
    for seed in 0..5 {
        assert_eq!(Trial::run(&scenarios::healthy(seed)).diagnosis.findings, [], "seed {seed}");
    }
}

#[test]
fn each_share_of_a_mix_is_within_five_points() {
    let trial = Trial::run(&scenarios::mix(1));
    for (fault, share) in scenarios::MIX {
        let found = trial.found_share(fault.cause());
        assert!((found - share).abs() <= 0.05, "{fault:?} has {found}, and {share} was planted");
    }
    let (p99, lead) = (trial.diagnosis.p99.unwrap(), &trial.diagnosis.findings[0]);
    assert!(lead.p99_without.unwrap() < p99);
}
