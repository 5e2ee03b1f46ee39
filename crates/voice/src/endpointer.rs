//! Decides when a speaker has finished.

use std::time::{Duration, Instant};

use crate::{Earshot, FRAME, SAMPLE_RATE, Sentence, VoiceDetector};

const FRAME_TIME: Duration = Duration::from_millis(FRAME as u64 * 1000 / SAMPLE_RATE as u64);
/// Anything shorter is a click or a knock.
const SHORTEST_SPEECH: Duration = Duration::from_millis(64);
/// Anything shorter is a gap inside a word or between two.
const SHORTEST_PAUSE: Duration = Duration::from_millis(96);
const STRICT_SILENCE: Duration = Duration::from_millis(800);

/// How far the transcript bears on the end of an utterance.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Mode {
    /// Not at all: the same silence ends every utterance.
    Fixed,
    /// A sentence that is clearly unfinished gets more time.
    #[default]
    Adaptive,
    /// Only closing punctuation and at least 800 ms end it. All else counts as unfinished.
    Strict,
}

/// One speaker's settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Endpointing {
    /// Default: [`Mode::Adaptive`].
    pub mode: Mode,
    /// The silence that ends an utterance. Default: 600 ms.
    pub silence: Duration,
    /// How much longer an unfinished sentence may pause. Default: 900 ms.
    pub patience: Duration,
}

impl Default for Endpointing {
    fn default() -> Self {
        let (silence, patience) = (Duration::from_millis(600), Duration::from_millis(900));
        Self { mode: Mode::default(), silence, patience }
    }
}

impl Endpointing {
    fn silence_after(&self, sentence: Sentence) -> Duration {
        let (least, is_unfinished) = match self.mode {
            Mode::Fixed => (self.silence, false),
            Mode::Adaptive => (self.silence, sentence == Sentence::Unfinished),
            Mode::Strict => (self.silence.max(STRICT_SILENCE), sentence != Sentence::Closed),
        };
        if is_unfinished { least.saturating_add(self.patience) } else { least }
    }
}

/// What the speaker did. An utterance is `Started`, any number of `Paused` and `Resumed`, and then
/// `Paused` and `Ended`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speech {
    /// An utterance began. A reply that is playing should stop.
    Started,
    /// The speaker fell silent, perhaps for good. Now is the time for a partial transcript.
    Paused,
    /// The speaker went on, so partial transcripts are out of date.
    Resumed,
    /// The utterance is over.
    Ended {
        /// When its last voiced frame arrived: the start of the speaker's wait.
        last_voice: Instant,
    },
}

#[derive(Clone, Copy)]
enum State {
    Idle,
    Speaking { last_voice: Instant },
    Paused { last_voice: Instant },
}

/// Finds the start and end of each utterance in 16 kHz mono audio.
///
/// Silence is counted in samples, so audio that the network holds up cuts nobody off.
///
/// ```
/// use std::time::Instant;
/// use tokenglass_voice::{Endpointer, Endpointing, Speech};
///
/// let mut endpointer = Endpointer::new(Endpointing::default());
/// # let microphone = [[0; 320]];
/// for frame in microphone {
///     for event in endpointer.push(&frame, Instant::now()) {
///         if let Speech::Ended { last_voice } = event {
///             println!("waiting since {last_voice:?}");
///         }
///     }
/// }
/// ```
pub struct Endpointer<D = Earshot> {
    /// May be changed at any time.
    pub settings: Endpointing,
    detector: D,
    unframed: Vec<i16>,
    state: State,
    voice: Duration,
    silence: Duration,
    sentence: Sentence,
}

impl Endpointer {
    /// With [`Earshot`] as its detector.
    pub fn new(settings: Endpointing) -> Self {
        Self::with_detector(settings, Earshot::default())
    }
}

impl<D: VoiceDetector> Endpointer<D> {
    /// With a detector of your own.
    pub fn with_detector(settings: Endpointing, detector: D) -> Self {
        Self {
            settings,
            detector,
            unframed: Vec::new(),
            state: State::Idle,
            voice: Duration::ZERO,
            silence: Duration::ZERO,
            sentence: Sentence::Open,
        }
    }

    /// Takes any number of samples, which arrived at `now`.
    pub fn push(&mut self, samples: &[i16], now: Instant) -> Vec<Speech> {
        let mut audio = std::mem::take(&mut self.unframed);
        audio.extend_from_slice(samples);
        let (frames, rest) = audio.as_chunks();
        self.unframed = rest.to_vec();
        frames.iter().filter_map(|frame| self.step(frame, now)).collect()
    }

    /// Takes the latest transcript of the utterance. It holds until a pause ends.
    pub fn transcript(&mut self, text: &str) {
        self.sentence = Sentence::of(text);
    }

    fn step(&mut self, frame: &[i16; FRAME], now: Instant) -> Option<Speech> {
        let is_voice = self.detector.is_voice(frame);
        self.voice = if is_voice { self.voice + FRAME_TIME } else { Duration::ZERO };
        self.silence += FRAME_TIME;
        let is_speech = self.voice >= SHORTEST_SPEECH;
        let speaking = State::Speaking { last_voice: now };

        let (state, event) = match self.state {
            State::Idle if is_speech => (speaking, Some(Speech::Started)),
            State::Paused { .. } if is_speech => (speaking, Some(Speech::Resumed)),
            State::Speaking { .. } if is_voice => (speaking, None),
            State::Speaking { last_voice } if self.silence >= SHORTEST_PAUSE => {
                (State::Paused { last_voice }, Some(Speech::Paused))
            }
            State::Paused { last_voice }
                if !is_voice && self.silence >= self.settings.silence_after(self.sentence) =>
            {
                (State::Idle, Some(Speech::Ended { last_voice }))
            }
            _ => return None,
        };
        if matches!(state, State::Speaking { .. }) {
            self.silence = Duration::ZERO;
        }
        if matches!(event, Some(Speech::Started | Speech::Resumed)) {
            self.sentence = Sentence::Open;
        }
        self.state = state;
        event
    }
}
