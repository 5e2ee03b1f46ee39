use super::*;

/// Thirty turns of a 500 ms wait, in which `metric` lies within 1.5% of `value`.
fn run(metric: Metric, value: f64) -> Vec<Metrics> {
    let turn =
        |step| [(Metric::TtftVisible, 500.0), (metric, value * (1.0 + f64::from(step) / 1e3))];
    (-14..16).map(turn).map(Metrics::from).collect()
}

fn change(metric: Metric, before: &[Metrics], after: &[Metrics]) -> Change {
    let changes = compare(&Vec::from_iter(before), &Vec::from_iter(after));
    changes.into_iter().find(|change| change.metric == metric).unwrap()
}

#[test]
fn a_change_must_matter_and_its_direction_depends_on_the_metric() {
    for (metric, before, after, verdict) in [
        (Metric::Total, 1000.0, 1045.0, Verdict::NoClearChange),
        (Metric::Total, 1000.0, 1055.0, Verdict::Worse),
        (Metric::Total, 1000.0, 900.0, Verdict::Better),
        (Metric::PhaseParse, 0.5, 4.0, Verdict::NoClearChange),
        (Metric::PhaseParse, 0.0, 40.0, Verdict::Worse),
        (Metric::GapP50, 0.1, 0.3, Verdict::NoClearChange),
        (Metric::FpsMin, 60.0, 30.0, Verdict::Worse),
        (Metric::ReplyChars, 100.0, 200.0, Verdict::Changed),
    ] {
        let found = change(metric, &run(metric, before), &run(metric, after));
        assert_eq!((found.verdict, found.change), (verdict, after - before), "{metric} to {after}");
    }
}

#[test]
fn a_few_rounds_give_no_verdict() {
    let (before, after) = (run(Metric::Total, 100.0), run(Metric::Total, 900.0));
    let found = change(Metric::Total, &before[..3], &after[..3]);
    assert_eq!((found.verdict, found.interval), (Verdict::TooFew, None));
}

#[test]
fn seven_failures_in_thirty_are_clearly_more_than_none() {
    // By Fisher's test, six have p = 0.0119 and seven 0.0053.
    let of_thirty = |failed| Failures { failed, of: 30 };
    assert!(!of_thirty(6).clearly_exceed(of_thirty(0)));
    assert!(of_thirty(7).clearly_exceed(of_thirty(0)));
    assert!(!of_thirty(0).clearly_exceed(of_thirty(30)));
}

#[test]
fn among_a_million_turns_a_trifle_more_failures_is_no_clear_change() {
    let of_a_million = |failed| Failures { failed, of: 1_000_000 };
    assert_eq!(of_a_million(102_000).against(of_a_million(100_000)), Verdict::NoClearChange);
    assert_eq!(of_a_million(110_000).against(of_a_million(100_000)), Verdict::Worse);
    assert_eq!(of_a_million(0).against(of_a_million(20)), Verdict::Better);
}

#[test]
fn a_split_rate_that_rises_is_worse_although_its_median_stays_zero() {
    let with_splits = |splits: u32| -> Vec<Metrics> {
        (0..200).map(|n| [(Metric::VadSplitRate, f64::from(n < splits))].into()).collect()
    };
    let found = change(Metric::VadSplitRate, &with_splits(4), &with_splits(40));
    assert_eq!((found.before, found.after, found.verdict), (0.02, 0.2, Verdict::Worse));
    assert!(found.interval.is_some_and(|[low, high]| 0.1 < low && high < 0.26));
    let noise = change(Metric::VadSplitRate, &with_splits(4), &with_splits(7));
    assert_eq!(noise.verdict, Verdict::NoClearChange);
}
