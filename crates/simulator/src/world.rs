//! A product with its people and its ordinary noise.
//!
//! Labels go together as they do in life, so every incident has bystanders: regions wake at their
//! own hours and own different phones, each feature prefers a vendor, and some people come often.

use std::f64::consts::TAU;

use tokenglass_model::{Dimension, Dimensions, Metric};

use crate::Incident;
use crate::dice::Dice;
use crate::people::Person;

pub(crate) const DAY_MS: f64 = tokenglass_model::DAY_MS as f64;
/// A midnight in UTC.
pub(crate) const START_MS: f64 = 20_800.0 * DAY_MS;
pub(crate) const NEW_RELEASE: &str = "2.1.0";
const INSTANCES: [&str; 4] = ["web-1", "web-2", "web-3", "web-4"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Chat,
    Voice,
}

#[derive(Debug, Clone)]
pub struct World {
    pub seed: u64,
    pub kind: Kind,
    pub turns: usize,
    pub days: f64,
    pub people: usize,
    pub has_browsers: bool,
    /// Whether model calls carry the vendor's queue time.
    pub reports_queue: bool,
    pub reports_gc: bool,
    /// Scales every spread.
    pub noise: f64,
    /// The chance that any one stage is a straggler, with a delay from a power law.
    pub stragglers: f64,
    pub cache_misses: f64,
    pub splits: f64,
    /// The share of the range after which the new release spreads.
    pub released_at: f64,
    pub incidents: Vec<Incident>,
}

pub(crate) struct Member {
    pub person: Person,
    /// From 0 to 1, and unrelated to anything else.
    pub rank: f64,
    plan: &'static str,
}

/// One turn before it is timed.
pub(crate) struct Visit<'a> {
    pub member: &'a Member,
    /// Milliseconds since the epoch.
    pub at: f64,
    /// The share of the range that has passed.
    pub progress: f64,
    pub has_new_release: bool,
    pub is_first: bool,
    /// From 0 to 1, and the same throughout a session.
    pub luck: f64,
    pub labels: Dimensions,
}

impl World {
    /// A healthy one.
    pub fn new(seed: u64, kind: Kind) -> Self {
        let mut dice = Dice::new(seed);
        Self {
            seed,
            kind,
            turns: dice.between(1500.0, 4000.0) as usize,
            days: dice.between(3.0, 8.0).floor(),
            people: dice.between(150.0, 900.0) as usize,
            has_browsers: true,
            reports_queue: dice.chance(0.5),
            reports_gc: true,
            noise: dice.between(0.7, 1.4),
            stragglers: dice.between(0.002, 0.015),
            cache_misses: dice.between(0.05, 0.3),
            splits: dice.between(0.01, 0.04),
            released_at: dice.between(0.3, 0.7),
            incidents: Vec::new(),
        }
    }

    /// The wait that is nearest to what its people feel.
    pub fn metric(&self) -> Metric {
        match (self.kind, self.has_browsers) {
            (Kind::Chat, true) => Metric::TtftVisible,
            (Kind::Chat, false) => Metric::TtftServer,
            (Kind::Voice, true) => Metric::E2eFirstAudio,
            (Kind::Voice, false) => Metric::E2eFirstAudioSent,
        }
    }

    /// A stage's ordinary time: log-normal, with a Pareto tail.
    pub(crate) fn stage(&self, median: f64, spread: f64, dice: &mut Dice) -> f64 {
        let is_straggler = dice.chance(self.stragglers);
        let factor =
            if is_straggler { 1.5 * dice.between(0.01, 1.0).powf(-1.0 / 1.5) } else { 1.0 };
        dice.around(median * factor, spread * self.noise)
    }

    pub(crate) fn members(&self, dice: &mut Dice) -> Vec<Member> {
        let mut members = Vec::new();
        while members.len() < self.people {
            let person = Person::draw(dice);
            let likelihood = match (person.region, person.device.class) {
                ("in" | "br", "high") | ("us" | "eu", "low") => 0.4,
                _ => 1.0,
            };
            if !person.has_weak_network && dice.chance(likelihood) {
                let pays = dice.chance(if person.device.class == "high" { 0.6 } else { 0.15 });
                let plan = if pays { "pro" } else { "free" };
                members.push(Member { person, rank: dice.between(0.0, 1.0), plan });
            }
        }
        members
    }

    /// Sessions of a few turns each.
    pub(crate) fn visits<'a>(&self, members: &'a [Member], dice: &mut Dice) -> Vec<Visit<'a>> {
        let mut visits = Vec::new();
        while visits.len() < self.turns {
            let number = (dice.between(0.0, 1.0).powf(1.7) * members.len() as f64) as usize;
            let (member, progress) = (&members[number], dice.between(0.0, 1.0));
            let mut at = START_MS + progress * self.days * DAY_MS;
            if !dice.chance(wakefulness(member.person.region, at)) {
                continue;
            }
            // A release reaches everyone over a twentieth of the range.
            let has_new_release = progress > self.released_at + dice.between(0.0, 0.05);
            let labels = session_labels(member, number, has_new_release, dice);
            let luck = dice.between(0.0, 1.0);
            for turn in 0..dice.around(2.5, 0.6).ceil() as usize {
                let mut labels = labels.clone();
                let instance = INSTANCES[dice.between(0.0, INSTANCES.len() as f64) as usize];
                labels.insert(Dimension::Instance, instance.into());
                labels.insert(Dimension::FirstTurn, (turn == 0).to_string());
                visits.push(Visit {
                    member,
                    at,
                    progress,
                    has_new_release,
                    is_first: turn == 0,
                    luck,
                    labels,
                });
                at += dice.around(35_000.0, 0.7).round();
            }
        }
        visits
    }
}

fn wakefulness(region: &str, at: f64) -> f64 {
    let busiest_hour = match region {
        "us" => 20.0,
        "br" => 17.0,
        "eu" => 12.0,
        "in" => 8.0,
        _ => 5.0,
    };
    0.55 + 0.45 * ((at / DAY_MS - busiest_hour / 24.0) * TAU).cos()
}

fn session_labels(
    member: &Member,
    number: usize,
    has_new_release: bool,
    dice: &mut Dice,
) -> Dimensions {
    let feature = dice.pick(&[(0.55, "chat"), (0.3, "search"), (0.15, "summarise")]);
    let provider =
        if dice.chance(if feature == "search" { 0.7 } else { 0.3 }) { "beta" } else { "alpha" };
    let size =
        if dice.chance(if member.plan == "pro" { 0.8 } else { 0.4 }) { "large" } else { "small" };
    let mut labels = member.person.dimensions();
    labels.extend([
        (Dimension::Source, "simulated".into()),
        (Dimension::App, "simulated-shop".into()),
        (Dimension::User, format!("simulated-{number}")),
        (Dimension::Session, format!("simulated-{:08x}", dice.id() as u32)),
        (Dimension::Release, if has_new_release { NEW_RELEASE } else { "2.0.0" }.into()),
        (Dimension::Feature, feature.into()),
        (Dimension::Provider, provider.into()),
        (Dimension::Model, format!("{provider}-{size}")),
        (Dimension::Tag("tag.plan".into()), member.plan.into()),
    ]);
    labels
}
