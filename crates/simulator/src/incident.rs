//! What is planted, for whom and when.

use tokenglass_analysis::Cause;
use tokenglass_model::Dimension;

use crate::dice::Dice;
use crate::world::{DAY_MS, Visit};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fault {
    Queue,
    CacheMiss,
    LongPrompt,
    RateLimit,
    SlowTool,
    Reasoning,
    SlowAsr,
    Split,
    SerialTts,
    SlowTts,
    WeakNetwork,
    Tls,
    Buffering,
    /// The process stands still.
    Pause,
    ColdStart,
    Input,
    Paint,
    /// A delay in front of the backend, which no witness sees into.
    Gateway,
}

impl Fault {
    /// What a right diagnosis calls it.
    pub fn cause(self) -> Cause {
        match self {
            Self::Queue => Cause::Queueing,
            Self::CacheMiss => Cause::CacheMiss,
            Self::LongPrompt => Cause::LongPrompt,
            Self::RateLimit => Cause::RateLimit,
            Self::SlowTool => Cause::SlowTool,
            Self::Reasoning => Cause::LongReasoning,
            Self::SlowAsr => Cause::SlowAsr,
            Self::Split => Cause::SplitUtterance,
            Self::SerialTts => Cause::SerialTts,
            Self::SlowTts => Cause::SlowTts,
            Self::WeakNetwork => Cause::WeakNetwork,
            Self::Tls => Cause::SlowHandshake,
            Self::Buffering => Cause::ProxyBuffering,
            Self::Pause => Cause::GcPause,
            Self::ColdStart => Cause::ColdStart,
            Self::Input => Cause::ClientInput,
            Self::Paint => Cause::ClientRender,
            Self::Gateway => Cause::Unexplained,
        }
    }
}

#[derive(Debug, Clone)]
pub enum Who {
    /// Turns with all of these labels. With none, that is everyone.
    Labelled(Vec<(Dimension, &'static str)>),
    /// This share of the people, whom no label marks.
    People(f64),
}

#[derive(Debug, Clone, Copy)]
pub enum Time {
    Always,
    /// From a minute of the day, for some minutes.
    Daily(f64, f64),
    /// From this share of the range on.
    Since(f64),
    InTheNewRelease,
    /// A pause of the whole process, with this period in milliseconds.
    Every(f64),
}

#[derive(Debug, Clone)]
pub struct Incident {
    pub fault: Fault,
    /// The median delay.
    pub ms: f64,
    pub who: Who,
    pub time: Time,
    /// The share of those turns that it hits.
    pub chance: f64,
}

impl Incident {
    /// For everyone, always.
    pub fn new(fault: Fault, ms: f64) -> Self {
        Self { fault, ms, who: Who::Labelled(Vec::new()), time: Time::Always, chance: 1.0 }
    }

    pub(crate) fn reaches(&self, visit: &Visit) -> bool {
        let is_theirs = match &self.who {
            Who::Labelled(labels) => labels
                .iter()
                .all(|(name, label)| visit.labels.get(name).is_some_and(|own| own == label)),
            Who::People(share) => visit.member.rank < *share,
        };
        is_theirs
            && match self.time {
                Time::Always | Time::Every(_) => true,
                Time::Daily(from, minutes) => {
                    (visit.at / 60_000.0 - from).rem_euclid(DAY_MS / 60_000.0) < minutes
                }
                Time::Since(share) => visit.progress >= share,
                Time::InTheNewRelease => visit.has_new_release,
            }
    }
}

/// The incidents of one turn, and the time that each really added to it.
pub(crate) struct Planting<'a> {
    pub incidents: Vec<&'a Incident>,
    pub added: Vec<(Cause, f64)>,
}

impl<'a> Planting<'a> {
    pub fn new(incidents: &'a [Incident], visit: &Visit, dice: &mut Dice) -> Self {
        // A network is weak for a whole session.
        let mut is_hit = |own: &Incident| match own.fault {
            Fault::WeakNetwork => visit.luck < own.chance,
            _ => dice.chance(own.chance),
        };
        let hitting = incidents.iter().filter(|own| own.reaches(visit) && is_hit(own));
        Self { incidents: hitting.collect(), added: Vec::new() }
    }

    /// The delay that `fault` adds, or 0.
    pub fn delay(&mut self, fault: Fault, dice: &mut Dice) -> f64 {
        let own = self.incidents.iter().filter(|own| own.fault == fault);
        let ms = own.fold(0.0, |sum, own| sum + dice.around(own.ms, 0.25));
        self.added.extend((ms > 0.0).then_some((fault.cause(), ms)));
        ms
    }

    /// Lengthens whichever of the backend's `stages` a pause falls in. Returns when the pause
    /// begins, counted from `at`, and how long it is.
    pub fn pause(
        &mut self,
        at: f64,
        stages: &mut [&mut f64],
        dice: &mut Dice,
    ) -> Option<(f64, f64)> {
        let incident = self.incidents.iter().find(|own| own.fault == Fault::Pause)?;
        let (start, length) = match incident.time {
            Time::Every(period) => match at.rem_euclid(period) {
                // A request that comes during the pause waits out the rest of it.
                since if since < incident.ms => (0.0, incident.ms - since),
                since => (period - since, incident.ms),
            },
            _ => {
                let whole: f64 = stages.iter().map(|stage| **stage).sum();
                (dice.between(0.0, whole), dice.around(incident.ms, 0.25))
            }
        };
        let mut end = 0.0;
        let stage = stages.iter_mut().find(|stage| {
            end += ***stage;
            start < end
        })?;
        **stage += length;
        self.added.push((Cause::GcPause, length));
        Some((start, length))
    }
}
