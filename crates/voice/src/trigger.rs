//! Starts the model on a partial transcript, and lets its reply out only if the final one agrees.

use crate::sentence::{reads_as_complete, words};

/// When a partial transcript is good enough to start on. It must also read as complete.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TriggerRule {
    /// How many partials in a row must have the same words. Default: 3.
    pub repeats: u32,
    /// From 0 to 1. Default: 0.85.
    pub least_confidence: f64,
}

impl Default for TriggerRule {
    fn default() -> Self {
        Self { repeats: 3, least_confidence: 0.85 }
    }
}

/// Names one call of the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Call(u64);

/// What the agent must do next.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Action<T> {
    /// Call the model with this question, and pass its reply to [`Trigger::reply`].
    Start(Call, String),
    /// Stop this call. What it still yields is dropped.
    Cancel(Call),
    /// This call answers the final transcript.
    Commit(Call),
    /// Send this piece of the committed reply to the listener.
    Speak(T),
}

/// What became of the calls that were started early.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    /// Committed.
    pub hits: u64,
    /// Cancelled before a commit, and paid for all the same.
    pub wasted: u64,
}

enum Track<T> {
    Idle,
    Early { call: Call, words: Vec<String>, held: Vec<T> },
    Committed(Call),
}

/// The two-track trigger. `T` is a piece of a reply, such as text or audio: all of it passes through
/// here, so nothing is spoken before the commit.
///
/// An early call may be thrown away, so it must not run tools that have effects.
///
/// ```
/// use tokenglass_voice::{Action, Trigger, TriggerRule};
///
/// let mut trigger = Trigger::new(TriggerRule::default());
/// let actions: Vec<_> = (0..3).flat_map(|_| trigger.partial("Is it late?", Some(0.9))).collect();
/// let [Action::Start(call, _)] = actions[..] else { panic!() };
/// assert_eq!(trigger.reply(call, "No."), None);
/// assert_eq!(trigger.finish("is it late"), [Action::Commit(call), Action::Speak("No.")]);
/// ```
pub struct Trigger<T> {
    rule: TriggerRule,
    track: Track<T>,
    last_words: Vec<String>,
    repeats: u32,
    calls: u64,
    tally: Tally,
}

impl<T> Trigger<T> {
    /// One trigger serves a whole conversation.
    pub fn new(rule: TriggerRule) -> Self {
        let (track, tally) = (Track::Idle, Tally::default());
        Self { rule, track, last_words: Vec::new(), repeats: 0, calls: 0, tally }
    }

    /// Takes a partial transcript. Without a confidence, it starts nothing. From a commit until
    /// [`reset`](Self::reset), partials are stragglers, and are ignored.
    pub fn partial(&mut self, text: &str, confidence: Option<f64>) -> Vec<Action<T>> {
        if matches!(self.track, Track::Committed(_)) {
            return Vec::new();
        }
        let (mut actions, words) = (Vec::new(), words(text));
        if words != self.last_words {
            actions.extend(self.reset());
            self.last_words = words.clone();
        }
        self.repeats = self.repeats.saturating_add(1);
        if matches!(self.track, Track::Idle)
            && self.repeats >= self.rule.repeats
            && confidence.is_some_and(|confidence| confidence >= self.rule.least_confidence)
            && reads_as_complete(text)
        {
            let call = self.next_call();
            self.track = Track::Early { call, words, held: Vec::new() };
            actions.push(Action::Start(call, text.to_owned()));
        }
        actions
    }

    /// Takes the final transcript. It agrees with a partial that differs only in case, spacing and
    /// punctuation. One without words commits nothing.
    pub fn finish(&mut self, text: &str) -> Vec<Action<T>> {
        let said = words(text);
        if let Track::Early { call, words, held } = &mut self.track
            && *words == said
        {
            let (call, held) = (*call, std::mem::take(held));
            self.track = Track::Committed(call);
            self.tally.hits += 1;
            let pieces = held.into_iter().map(Action::Speak);
            return std::iter::once(Action::Commit(call)).chain(pieces).collect();
        }
        let mut actions = Vec::from_iter(self.reset());
        if !said.is_empty() {
            let call = self.next_call();
            self.track = Track::Committed(call);
            actions.extend([Action::Start(call, text.to_owned()), Action::Commit(call)]);
        }
        actions
    }

    /// Takes a piece of a call's reply, and returns it if it may be spoken now. An early call's
    /// pieces are held for the commit, and a cancelled call's are dropped.
    pub fn reply(&mut self, from: Call, piece: T) -> Option<T> {
        match &mut self.track {
            Track::Committed(call) if *call == from => return Some(piece),
            Track::Early { call, held, .. } if *call == from => held.push(piece),
            _ => {}
        }
        None
    }

    /// The speaker went on, or began anew. Cancels the last call, early or committed.
    pub fn reset(&mut self) -> Option<Action<T>> {
        self.repeats = 0;
        match std::mem::replace(&mut self.track, Track::Idle) {
            Track::Idle => None,
            Track::Committed(call) => Some(Action::Cancel(call)),
            Track::Early { call, .. } => {
                self.tally.wasted += 1;
                Some(Action::Cancel(call))
            }
        }
    }

    /// Since the trigger was made.
    pub fn tally(&self) -> Tally {
        self.tally
    }

    fn next_call(&mut self) -> Call {
        self.calls += 1;
        Call(self.calls)
    }
}
