//! The worlds that the diagnosis is held to.

use tokenglass_analysis::{Cause, Finding, When};
use tokenglass_model::Dimension::{self, Device, Feature, Instance, Os, Provider, Region};

use crate::dice::Dice;
use crate::world::NEW_RELEASE;
use crate::{Fault, Incident, Kind, Time, Trial, Who, World};

type Labels = &'static [(Dimension, &'static str)];

/// One incident, with the finding that must lead.
pub struct Case {
    pub name: &'static str,
    pub world: World,
    cause: Cause,
    segment: Labels,
    is_on_time: fn(Option<&When>) -> bool,
}

impl Case {
    pub fn is_solved_by(&self, trial: &Trial) -> bool {
        trial.diagnosis.findings.first().is_some_and(|Finding { cause, segment, when, .. }| {
            let has = |(name, label): &(Dimension, &str)| {
                segment.get(name.name()).is_some_and(|own| own == label)
            };
            *cause == self.cause
                && segment.len() == self.segment.len()
                && self.segment.iter().all(has)
                && (self.is_on_time)(when.as_ref())
        })
    }
}

pub fn cases(seed: u64) -> Vec<Case> {
    let always = |when: Option<&When>| when.is_none();
    let case = |name, kind, turns, fault: Fault, ms, segment: Labels, time, is_on_time| {
        let incident =
            Incident { who: Who::Labelled(segment.into()), time, ..Incident::new(fault, ms) };
        let world =
            World { turns, people: 900, incidents: vec![incident], ..World::new(seed, kind) };
        Case { name, world, cause: fault.cause(), segment, is_on_time }
    };
    let noon = |name, reports_queue| {
        let at_noon = |when: Option<&When>| {
            matches!(when, Some(When::Daily { from, to, .. })
                if ("11:50"..="12:10").contains(&from.as_str()) && ("12:20"..="12:40").contains(&to.as_str()))
        };
        let daily = Time::Daily(12.0 * 60.0, 30.0);
        let mut case = case(
            name,
            Kind::Chat,
            8000,
            Fault::Queue,
            1700.0,
            &[(Provider, "beta")],
            daily,
            at_noon as fn(Option<&When>) -> bool,
        );
        case.world.reports_queue = reports_queue;
        case
    };
    let pauses = |name, reports_gc| {
        let every_240_s = |when: Option<&When>| matches!(when, Some(When::Periodic { period_s, .. }) if (period_s - 240.0).abs() < 1.0);
        let mut case = case(
            name,
            Kind::Voice,
            8000,
            Fault::Pause,
            1800.0,
            &[(Instance, "web-3")],
            Time::Every(240_000.0),
            every_240_s,
        );
        (case.world.days, case.world.reports_gc) = (1.0, reports_gc);
        case.cause = if reports_gc { Cause::GcPause } else { Cause::Unexplained };
        case
    };
    let weak = |name, kind| {
        let mut case = case(name, kind, 6000, Fault::WeakNetwork, 500.0, &[], Time::Always, always);
        case.world.incidents[0].who = Who::People(0.01);
        case
    };
    let since_release = |when: Option<&When>| matches!(when, Some(When::Since { release: Some(name), until: None, .. }) if name == NEW_RELEASE);
    let since = |when: Option<&When>| matches!(when, Some(When::Since { until: None, .. }));
    let mut splits = case(
        "utterances cut in two",
        Kind::Voice,
        3000,
        Fault::Split,
        0.1,
        &[],
        Time::Since(0.6),
        since,
    );
    splits.world.incidents[0].chance = 0.2;
    vec![
        case(
            "slow TLS in one region",
            Kind::Chat,
            3000,
            Fault::Tls,
            1000.0,
            &[(Region, "sg")],
            Time::Always,
            always,
        ),
        case(
            "a release that paints slowly",
            Kind::Chat,
            4000,
            Fault::Paint,
            400.0,
            &[(Device, "low"), (Os, "Android")],
            Time::InTheNewRelease,
            since_release,
        ),
        noon("a queue at noon", true),
        noon("a queue at noon, not reported", false),
        weak("1% of callers on a weak network", Kind::Voice),
        weak("1% of chat users on a weak network", Kind::Chat),
        splits,
        pauses("a pause every 240 s", true),
        pauses("a pause every 240 s, no gc spans", false),
    ]
}

/// The shares of the planted time.
pub const MIX: [(Fault, f64); 6] = [
    (Fault::Queue, 0.32),
    (Fault::CacheMiss, 0.18),
    (Fault::SlowAsr, 0.15),
    (Fault::SerialTts, 0.12),
    (Fault::WeakNetwork, 0.11),
    (Fault::Pause, 0.06),
];

/// Each fault hits turns at random, so that some suffer two. The shares leave 6% for slow tools.
pub fn mix(seed: u64) -> World {
    const PLANTED_MS_PER_TURN: f64 = 400.0;
    let mut dice = Dice::new(seed);
    let incidents = MIX.into_iter().chain([(Fault::SlowTool, 0.06)]).map(|(fault, share)| {
        let ms = dice.between(800.0, 1800.0);
        Incident { chance: share * PLANTED_MS_PER_TURN / ms, ..Incident::new(fault, ms) }
    });
    World { turns: 6000, incidents: incidents.collect(), ..World::new(seed, Kind::Voice) }
}

pub fn healthy(seed: u64) -> World {
    let kind = if seed.is_multiple_of(2) { Kind::Chat } else { Kind::Voice };
    World { has_browsers: !seed.is_multiple_of(5), ..World::new(seed, kind) }
}

const OF_BACKENDS: [Fault; 7] = [
    Fault::Queue,
    Fault::CacheMiss,
    Fault::LongPrompt,
    Fault::RateLimit,
    Fault::SlowTool,
    Fault::Pause,
    Fault::ColdStart,
];
const OF_AGENTS: [Fault; 4] = [Fault::SlowAsr, Fault::Split, Fault::SerialTts, Fault::SlowTts];
const OF_PAGES: [Fault; 7] = [
    Fault::WeakNetwork,
    Fault::Reasoning,
    Fault::Tls,
    Fault::Buffering,
    Fault::Input,
    Fault::Paint,
    Fault::Gateway,
];
/// So many consecutive seeds plant each fault once.
pub const FAULTS: u64 = (OF_BACKENDS.len() + OF_AGENTS.len() + OF_PAGES.len()) as u64;

/// One fault by the seed, and up to two more, each of its own size, segment and time.
pub fn random(seed: u64) -> World {
    let dice = &mut Dice::new(seed.rotate_left(32));
    let first = [&OF_BACKENDS[..], &OF_AGENTS, &OF_PAGES].concat()[(seed % FAULTS) as usize];
    let can_be_either = OF_BACKENDS.contains(&first) || first == Fault::WeakNetwork;
    let is_voice = OF_AGENTS.contains(&first) || (can_be_either && dice.chance(0.5));
    let mut world = World::new(seed, if is_voice { Kind::Voice } else { Kind::Chat });
    world.has_browsers = OF_PAGES.contains(&first) || dice.chance(0.7);

    let of_pages: &[Fault] = if is_voice { &OF_PAGES[..1] } else { &OF_PAGES };
    let others: Vec<Fault> = (OF_BACKENDS.iter())
        .chain(OF_AGENTS.iter().filter(|_| is_voice))
        .chain(of_pages.iter().filter(|_| world.has_browsers))
        .copied()
        .filter(|&fault| fault != first)
        .collect();
    world.incidents.push(incident(first, 1.0, dice));
    for _ in 0..dice.between(0.0, 3.0) as usize {
        let fault = one_of(&others, dice);
        world.incidents.push(incident(fault, dice.between(0.2, 0.8), dice));
    }
    world
}

fn incident(fault: Fault, size: f64, dice: &mut Dice) -> Incident {
    let segments: &[Labels] = match fault {
        Fault::Input | Fault::Paint => {
            &[&[(Os, "Android")], &[(Device, "low")], &[(Os, "Windows"), (Device, "mid")]]
        }
        Fault::Tls | Fault::WeakNetwork | Fault::Buffering | Fault::Gateway => {
            &[&[(Region, "sg")], &[(Region, "br")], &[(Region, "eu")]]
        }
        _ => &[
            &[(Provider, "beta")],
            &[(Instance, "web-2")],
            &[(Feature, "search")],
            &[(Region, "us"), (Feature, "chat")],
        ],
    };
    let time = match dice.between(0.0, 4.0) as u8 {
        0 => Time::Daily(dice.between(0.0, 1440.0), dice.between(120.0, 360.0)),
        1 => Time::Since(dice.between(0.5, 0.85)),
        2 => Time::InTheNewRelease,
        _ => Time::Always,
    };
    let has_segment = dice.chance(0.6);
    let who = Who::Labelled(if has_segment { one_of(segments, dice).into() } else { Vec::new() });
    let chance = match (has_segment, time) {
        (false, Time::Always) => dice.between(0.04, 0.2),
        (true, Time::Always) | (false, _) => dice.between(0.2, 0.9),
        _ => dice.between(0.7, 1.0),
    };
    let least_ms = if matches!(fault, Fault::Reasoning) { 1200.0 } else { 500.0 };
    Incident {
        fault,
        ms: dice.between(least_ms, least_ms + 2000.0),
        who,
        time,
        chance: chance * size,
    }
}

fn one_of<T: Copy>(choices: &[T], dice: &mut Dice) -> T {
    choices[dice.between(0.0, choices.len() as f64) as usize]
}
