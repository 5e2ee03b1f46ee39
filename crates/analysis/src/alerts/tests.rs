use tokenglass_model::{Dimension, Metric, Outcome, Timestamp, Turn};

use super::News::{Firing, Resolved};
use super::*;
use crate::budgets::tests::turn;
use crate::budgets::{ScopedBudget, Severity};

/// Seeded traffic, with a check after each of its minutes.
struct World {
    budgets: Vec<ScopedBudget>,
    ledger: Ledger,
    turns: Vec<Turn>,
    now: Timestamp,
    policy: Policy,
    is_muted: bool,
    /// How many people the misses fall on.
    sufferers: u32,
    dice: fastrand::Rng,
}

impl World {
    fn new(rules: &[&str]) -> Self {
        let budget = |rule: &&str| ScopedBudget {
            receiver: Some("team".into()),
            ..ScopedBudget::new(rule.parse().unwrap())
        };
        let now = Timestamp(0);
        let silence_ms = 15 * MINUTE_MS;
        Self {
            budgets: rules.iter().map(budget).collect(),
            ledger: Ledger::default(),
            turns: Vec::new(),
            now,
            policy: Policy { min_turns: 20, min_clients: 3, silence_ms, listening_since: now },
            is_muted: false,
            sufferers: 1000,
            dice: fastrand::Rng::with_seed(1),
        }
    }

    /// A slow turn takes 2 s to its first word and 4 s in all.
    fn run(&mut self, minutes: usize, per_minute: i64, slow_share: f64) -> &mut Self {
        for _ in 0..minutes {
            for index in 1..=per_minute {
                let is_slow = self.dice.f64() < slow_share;
                let (ms, people) = if is_slow { (2000.0, self.sufferers) } else { (100.0, 1000) };
                let metrics = [(Metric::TtftVisible, ms), (Metric::Total, 2.0 * ms)];
                let user = self.dice.u32(..people).to_string();
                let started_at = self.now.plus_ms(index * MINUTE_MS / per_minute);
                let turn = turn(Outcome::Ok, &metrics, &[("user", &user)]);
                self.turns.push(Turn { started_at, ..turn });
            }
            self.now = self.now.plus_ms(MINUTE_MS);
            let budgets: Vec<_> = self.budgets.iter().map(|it| (it, &self.turns[..])).collect();
            self.ledger.check_turns(&budgets, &self.policy, self.is_muted, self.now);
        }
        self
    }

    fn news(&self) -> Vec<News> {
        self.ledger.incidents.iter().flat_map(|it| &it.messages).map(|it| it.status).collect()
    }
}

const P90: &str = "ttft.visible p90 < 1s";

#[test]
fn a_breach_fires_once_and_resolves_once_at_any_quantile() {
    for (quantile, slow_share) in
        [("p50", 0.95), ("p90", 0.6), ("p95", 0.5), ("p99", 0.3), ("max", 0.1)]
    {
        let mut world = World::new(&[&format!("ttft.visible {quantile} < 1s")]);
        assert_eq!(world.run(60, 5, 0.0).news(), [], "{quantile}");
        assert_eq!(world.run(60, 5, slow_share).news(), [Firing], "{quantile}");
        assert_eq!(world.run(45, 5, 0.0).news(), [Firing, Resolved], "{quantile}");
    }
}

#[test]
fn a_slow_burn_fires_too_and_does_not_flap_at_its_threshold() {
    assert_eq!(World::new(&[P90]).run(240, 10, 0.22).news(), [Firing]);
    assert_eq!(World::new(&[P90]).run(24 * 60, 1, 0.26).news(), [Firing]);
}

#[test]
fn traffic_that_just_keeps_its_budget_does_not_fire() {
    for (quantile, slow_share) in [("p50", 0.5), ("p90", 0.1), ("p95", 0.05), ("p99", 0.01)] {
        let mut world = World::new(&[&format!("ttft.visible {quantile} < 1s")]);
        assert_eq!(world.run(24 * 60, 1, slow_share).news(), [], "{quantile}");
    }
}

#[test]
fn a_burst_that_is_over_does_not_fire() {
    let mut world = World::new(&[P90]);
    let budgets = std::mem::take(&mut world.budgets);
    world.run(25, 5, 1.0).run(31, 5, 0.0).budgets = budgets;
    assert_eq!(world.run(5, 5, 0.0).news(), []);
}

#[test]
fn a_small_sample_or_two_unlucky_people_do_not_fire() {
    let mut world = World::new(&[P90]);
    assert_eq!(world.run(19, 1, 1.0).news(), []);
    assert_eq!(world.run(1, 1, 1.0).news(), [Firing]);

    let mut world = World { sufferers: 2, ..World::new(&[P90]) };
    assert_eq!(world.run(60, 5, 0.8).news(), []);
}

#[test]
fn traffic_that_vanishes_fires_and_its_return_resolves() {
    let mut world = World::new(&[P90]);
    assert_eq!(world.run(60, 5, 0.0).run(14, 0, 0.0).news(), []);
    assert_eq!(world.run(1, 0, 0.0).news(), [Firing]);
    assert_eq!(world.run(24 * 60, 0, 0.0).news(), [Firing]);
    assert_eq!(world.run(5, 5, 0.0).news(), [Firing, Resolved]);
}

#[test]
fn a_silence_is_no_news_after_a_trickle_or_the_collectors_own_downtime() {
    assert_eq!(World::new(&[P90]).run(10, 1, 0.0).run(300, 0, 0.0).news(), []);

    let mut world = World::new(&[P90]);
    world.run(60, 5, 0.0);
    world.now = world.now.plus_ms(HOUR_MS);
    world.policy.listening_since = world.now;
    assert_eq!(world.run(14, 0, 0.0).news(), []);
}

#[test]
fn missing_data_never_resolves_an_alert() {
    let mut world = World::new(&[P90]);
    world.budgets[0].alert_on_silence = false;
    assert_eq!(world.run(30, 5, 1.0).run(5, 5, 0.0).run(24 * 60, 0, 0.0).news(), [Firing]);
    assert_eq!(world.run(19, 1, 0.0).news(), [Firing]);
    assert_eq!(world.run(1, 1, 0.0).news(), [Firing, Resolved]);
}

#[test]
fn stages_that_fail_one_after_another_make_one_message() {
    let mut world = World::new(&[P90, "total p99 < 3s"]);
    assert_eq!(world.run(60, 5, 0.0).run(40, 5, 1.0).run(60, 5, 0.0).news(), [Firing, Resolved]);
    let [first, second] = &world.ledger.incidents[0].breaches[..] else { panic!() };
    assert!(first.began_at < second.began_at);
}

#[test]
fn a_graver_breach_is_told_and_so_is_one_in_another_app() {
    let mut world = World::new(&[P90, "total p99 < 3s"]);
    world.budgets[0].severity = Severity::Critical;
    assert_eq!(world.run(60, 5, 0.0).run(40, 5, 1.0).news(), [Firing, Firing]);
    assert_eq!(world.ledger.incidents.len(), 1);

    let mut world = World::new(&[P90, P90]);
    for (budget, app) in world.budgets.iter_mut().zip(["shop", "help"]) {
        budget.scope.insert(Dimension::App, vec![app.into()]);
    }
    assert_eq!(world.run(10, 5, 1.0).ledger.incidents.len(), 2);
}

#[test]
fn a_mute_hides_what_ends_within_it_and_delays_what_does_not() {
    let mut world = World { is_muted: true, ..World::new(&[P90]) };
    assert_eq!(world.run(10, 5, 1.0).run(60, 5, 0.0).run(40, 5, 1.0).news(), []);
    assert_eq!(world.ledger.incidents.len(), 2);
    world.is_muted = false;
    assert_eq!(world.run(1, 5, 1.0).news(), [Firing]);
}

#[test]
fn a_budget_that_leaves_the_config_ends_without_claiming_to_have_recovered() {
    let mut world = World::new(&[P90]);
    world.run(10, 5, 1.0).budgets.clear();
    assert_eq!(world.run(1, 5, 1.0).news(), [Firing, Resolved]);
    assert!(world.ledger.incidents[0].breaches[0].retired);
}

#[test]
fn attempts_slow_down_and_end_after_about_a_day() {
    let mut message = Message::new("1".into(), Firing, Severity::Info, Timestamp(0));
    let mut times = Vec::new();
    while let Some(now) = message.due_at() {
        times.push(now.0);
        message.begin_attempt(now);
        message.fail("refused".into(), if now.0 == 2000 { 30_000 } else { 0 }, now);
    }
    assert_eq!(times[..4], [0, 2000, 32_000, 40_000]);
    assert_eq!(times[times.len() - 1] / HOUR_MS, 24);
}

#[test]
fn a_chronic_breach_does_not_hide_a_later_one() {
    let mut world = World::new(&["ttft.visible p90 < 50ms", "total p90 < 3s"]);
    assert_eq!(world.run(120, 5, 0.0).news(), [Firing]);
    assert_eq!(world.run(40, 5, 1.0).news(), [Firing, Firing]);
}

#[test]
fn traffic_that_comes_back_slow_ends_the_silence_and_fires() {
    let mut world = World::new(&[P90, "total p99 < 30s"]);
    assert_eq!(world.run(60, 5, 0.0).run(20, 0, 0.0).news(), [Firing]);
    assert_eq!(world.run(1, 300, 1.0).news(), [Firing, Resolved, Firing]);
}
