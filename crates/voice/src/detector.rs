//! Tells speech from silence and noise, one frame at a time.

/// Of the mono audio that a detector takes, in hertz.
pub const SAMPLE_RATE: u32 = 16_000;
/// Samples in a frame: 16 ms.
pub const FRAME: usize = 256;

/// A voice activity detector (VAD). Any closure over a frame is one.
pub trait VoiceDetector {
    /// Whether the next frame of the stream holds speech.
    fn is_voice(&mut self, frame: &[i16; FRAME]) -> bool;
}

impl<F: FnMut(&[i16; FRAME]) -> bool> VoiceDetector for F {
    fn is_voice(&mut self, frame: &[i16; FRAME]) -> bool {
        self(frame)
    }
}

/// The threshold that earshot recommends.
const LEAST_SCORE: f32 = 0.5;
/// 35 dB under the loudest recent speech.
const LEAST_SHARE_OF_PEAK: f32 = 3e-4;
/// For each frame: about 7 dB a second, so that one shout does not hide what follows.
const PEAK_DECAY: f32 = 0.975;

/// The neural detector of the [earshot](https://docs.rs/earshot) library.
#[derive(Default)]
pub struct Earshot {
    network: Box<earshot::Detector>,
    peak_power: f32,
}

impl VoiceDetector for Earshot {
    fn is_voice(&mut self, frame: &[i16; FRAME]) -> bool {
        let is_speech = self.network.predict_i16(frame) >= LEAST_SCORE;
        let power = frame.iter().map(|&sample| f32::from(sample).powi(2)).sum();
        self.peak_power = (self.peak_power * PEAK_DECAY).max(if is_speech { power } else { 0.0 });
        // The network's score fades slowly after a word, which would put the end of speech late.
        is_speech && power > self.peak_power * LEAST_SHARE_OF_PEAK
    }
}
