use tokenglass_model::Metric::{self, *};
use tokenglass_model::{Outcome, Timestamp, Turn, TurnId};

use super::*;
use crate::{Scale, nearest_rank};

pub(crate) fn turn(outcome: Outcome, metrics: &[(Metric, f64)], labels: &[(&str, &str)]) -> Turn {
    Turn {
        id: TurnId::new(1).unwrap(),
        started_at: Timestamp(0),
        outcome,
        dimensions: labels.iter().map(|&(name, it)| (name.parse().unwrap(), it.into())).collect(),
        metrics: metrics.iter().copied().collect(),
    }
}

fn ok(metric: Metric, value: f64) -> Turn {
    turn(Outcome::Ok, &[(metric, value)], &[])
}

fn census(scale: Scale, turns: &[Turn]) -> Census {
    let query = Census::query(vec![scale]);
    Census::each_of(&query, &query.answer(turns)).remove(0)
}

/// Also holds the counts to the same result as the turns.
fn grades(rule: &str, turns: &[Turn]) -> Vec<Grade> {
    let rule: Budget = rule.parse().unwrap();
    let rubric = Rubric::new(&rule, turns.iter());
    let grades: Vec<_> = turns.iter().filter_map(|turn| rubric.grade(turn)).collect();
    let census = census(rule.scale(), turns);
    assert_eq!(census.tally(&census.rubric(&rule)), grades.iter().map(|&it| (it, 1)).collect());
    grades
}

fn attainment(rule: &Budget, turns: &[Turn]) -> Attainment {
    let census = census(rule.scale(), turns);
    let tally = census.tally(&census.rubric(rule));
    let mut values = Vec::from_iter(turns.iter().flat_map(|it| it.metrics.values().copied()));
    Attainment::of(rule, tally, rule.ranking(tally.failed + tally.abandoned).answer(&mut values))
}

#[test]
fn a_value_on_the_limit_keeps_it_only_where_the_sign_says_so() {
    use Grade::{Beyond, Within};
    let turns = [100f64.next_down(), 100.0, 100f64.next_up()].map(|ms| ok(Total, ms));
    assert_eq!(grades("total p90 < 100ms", &turns), [Within, Beyond, Beyond]);
    assert_eq!(grades("total p90 <= 100ms", &turns), [Within, Within, Beyond]);
    assert_eq!(grades("total p90 > 100ms", &turns), [Beyond, Beyond, Within]);
    assert_eq!(grades("total p90 >= 100ms", &turns), [Beyond, Within, Within]);
}

#[test]
fn a_turn_that_failed_or_was_abandoned_after_the_limit_is_a_miss() {
    let cancelled = |metrics, labels| turn(Outcome::Cancelled, metrics, labels);
    for (turn, expected) in [
        (turn(Outcome::Error, &[(Waited, 40.0)], &[]), Some(Grade::Failed)),
        (turn(Outcome::Truncated, &[(TtftVisible, 300.0)], &[]), Some(Grade::Failed)),
        (cancelled(&[(Waited, 4000.0)], &[]), Some(Grade::Abandoned)),
        (cancelled(&[(Waited, 400.0)], &[]), None),
        (cancelled(&[(Waited, 4000.0), (TtftVisible, 300.0)], &[]), Some(Grade::Within)),
        (cancelled(&[(Waited, 4000.0)], &[("hidden", "true")]), None),
        (turn(Outcome::Error, &[], &[("witness", "server")]), None),
        (turn(Outcome::Error, &[], &[("kind", "voice")]), None),
        (turn(Outcome::Ok, &[], &[]), None),
    ] {
        let turns = [turn];
        assert_eq!(grades("ttft.visible p90 < 1s", &turns).pop(), expected, "{turns:?}");
    }
    assert_eq!(grades("long_task.max p95 < 200ms", &[cancelled(&[(Waited, 4000.0)], &[])]), []);
    let unanswered = [cancelled(&[(Waited, 4000.0)], &[("kind", "voice")])];
    assert_eq!(grades("e2e.first_audio p99 < 1500ms", &unanswered), [Grade::Abandoned]);
}

#[test]
fn failures_do_not_count_where_the_metric_is_never_measured() {
    let from = |browser, outcome, metrics| turn(outcome, metrics, &[("browser", browser)]);
    let turns = [
        from("Chrome", Outcome::Ok, &[(LongTaskMax, 0.0)]),
        from("Chrome", Outcome::Error, &[]),
        from("Safari", Outcome::Ok, &[]),
        from("Safari", Outcome::Error, &[]),
    ];
    assert_eq!(grades("long_task.max p95 < 200ms", &turns), [Grade::Within, Grade::Failed]);
    assert_eq!(grades("cache.hit_ratio p50 >= 60%", &turns), []);
}

#[test]
fn no_data_and_too_few_turns_are_no_pass() {
    let rule = "total p90 < 1s".parse().unwrap();
    let judge = |quick, failed| {
        let turns = [vec![ok(Total, 5.0); quick], vec![turn(Outcome::Error, &[], &[]); failed]];
        let Attainment { state, attainment, .. } = attainment(&rule, &turns.concat());
        (state, attainment)
    };
    assert_eq!(judge(0, 0), (State::NoData, None));
    assert_eq!(judge(9, 0), (State::TooFew, Some(1.0)));
    assert_eq!(judge(18, 2), (State::Met, Some(0.9)));
    assert_eq!(judge(17, 3), (State::Missed, Some(0.85)));
    assert_eq!(judge(0, 20), (State::Missed, Some(0.0)));
}

#[test]
fn every_preset_reads() {
    let sizes: Vec<_> = PRESETS.iter().map(|it| (it.name, it.budgets().count())).collect();
    assert_eq!(sizes, [("chat", 6), ("chat-fast", 6), ("voice", 9), ("cache", 1)]);
}

#[test]
fn the_chat_preset_passes_a_steady_rhythm_and_fails_a_pause_on_every_tenth_token() {
    let chat = Preset::named("chat").unwrap();
    let rhythm = chat.budgets().find(|budget| budget.rule.metric == PaintGapP95).unwrap().rule;
    for (tenth_gap, expected) in [(25.0, State::Met), (200.0, State::Missed)] {
        let frame = 1000.0 / 60.0;
        let paints = (1..=200).scan(0.0_f64, |at, token| {
            *at += if token % 10 == 0 { tenth_gap } else { 25.0 };
            Some((*at / frame).ceil() * frame)
        });
        let paints: Vec<f64> = paints.collect();
        let mut gaps: Vec<f64> = paints.windows(2).map(|pair| pair[1] - pair[0]).collect();
        gaps.sort_by(f64::total_cmp);
        let turns = vec![ok(PaintGapP95, nearest_rank(&gaps, 95).unwrap()); 20];
        assert_eq!(attainment(&rhythm, &turns).state, expected);
    }
}

#[test]
fn rungs_count_a_turn_that_was_given_up_only_where_it_had_passed_the_limit() {
    let gave_up = turn(Outcome::Cancelled, &[(Waited, 500.0)], &[]);
    let turns = [ok(Total, 99.0), ok(Total, 100.0), ok(Total, 5000.0), gave_up];
    let rungs = |metric| Rungs::of(metric, &census(Scale::new(metric, LADDER_MS), &turns));
    assert_eq!(rungs(Total).unwrap().under, [0.25, 0.5, 0.5, 2.0 / 3.0, 1.0]);
    assert_eq!(rungs(TtftVisible), None);
}

#[test]
fn coverage_is_the_share_of_waiting_time_after_the_first_feedback() {
    let wait =
        |blank, whole| turn(Outcome::Ok, &[(FirstFeedback, blank), (TtftVisible, whole)], &[]);
    let turns = [wait(50.0, 800.0), wait(200.0, 200.0)];
    let expected = Coverage { turns: 2, covered: 0.75, turns_without_feedback: 1, blank_p50: 50.0 };
    assert_eq!(Coverage::of(&Coverage::query().answer(&turns), 50.0), Some(expected));
    assert_eq!(Coverage::of(&[], 0.0), None);
}
