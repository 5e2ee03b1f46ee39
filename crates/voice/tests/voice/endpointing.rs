use std::time::{Duration, Instant};

use tokenglass_voice::{Endpointer, Endpointing, FRAME, Mode, Sentence, Speech, VoiceDetector};

/// Synthesized by espeak-ng.
const QUESTION: &[u8] = include_bytes!("../../../../web/demo/src/voice/question.wav");

fn sound(level: i16, ms: usize) -> Vec<i16> {
    vec![level; ms * 16]
}

/// Feeds audio in real time. Returns the last voice and the end of each utterance, in ms.
fn ends<D: VoiceDetector>(
    mut endpointer: Endpointer<D>,
    audio: &[i16],
    said: &str,
) -> Vec<[u128; 2]> {
    let (start, mut ends) = (Instant::now(), Vec::new());
    for (samples, ms) in audio.chunks(16).zip(1..) {
        for event in endpointer.push(samples, start + Duration::from_millis(ms)) {
            match event {
                Speech::Paused => endpointer.transcript(said),
                Speech::Ended { last_voice } => {
                    ends.push([(last_voice - start).as_millis(), ms.into()])
                }
                Speech::Started | Speech::Resumed => {}
            }
        }
    }
    ends
}

fn scripted(settings: Endpointing) -> Endpointer<impl VoiceDetector> {
    Endpointer::with_detector(settings, |frame: &[i16; FRAME]| frame[0] != 0)
}

#[test]
fn the_silence_that_it_waits_for_depends_on_the_mode_and_the_sentence() {
    let audio = [sound(1, 320), sound(0, 3000)].concat();
    for (mode, silence, said, wait) in [
        (Mode::Fixed, 600, "I need a", 600),
        (Mode::Adaptive, 600, "I need help", 600),
        (Mode::Adaptive, 300, "I need help", 300),
        (Mode::Adaptive, 600, "I need a", 1500),
        (Mode::Adaptive, 600, "我要退货，因为", 1500),
        (Mode::Strict, 600, "I need help.", 800),
        (Mode::Strict, 1000, "我要退货。", 1000),
        (Mode::Strict, 600, "I need help", 1700),
    ] {
        let settings =
            Endpointing { mode, silence: Duration::from_millis(silence), ..Default::default() };
        let expected = [[320, 320 + u128::next_multiple_of(wait, 16)]];
        assert_eq!(ends(scripted(settings), &audio, said), expected, "{mode:?} {said}");
    }
}

#[test]
fn a_pause_in_an_unfinished_sentence_does_not_split_it() {
    let audio = [sound(1, 320), sound(0, 800), sound(1, 320), sound(0, 2000)].concat();
    let count =
        |mode| ends(scripted(Endpointing { mode, ..Default::default() }), &audio, "and").len();
    assert_eq!((count(Mode::Fixed), count(Mode::Adaptive)), (2, 1));
}

#[test]
fn a_click_neither_starts_nor_prolongs_an_utterance() {
    let click = [sound(0, 320), sound(1, 32), sound(0, 608)].concat();
    let audio = [click.clone(), sound(1, 320), click].concat();
    assert_eq!(ends(scripted(Endpointing::default()), &audio, ""), [[1280, 1888]]);
}

#[test]
fn audio_that_is_held_up_is_no_silence() {
    let (mut endpointer, now) = (scripted(Endpointing::default()), Instant::now());
    assert_eq!(endpointer.push(&sound(1, 320), now), [Speech::Started]);
    assert_eq!(endpointer.push(&sound(1, 320), now + Duration::from_secs(5)), []);
}

#[test]
fn the_real_detector_finds_the_end_of_speech_also_in_noise() {
    let speech = QUESTION[44..].as_chunks().0.iter().map(|&pair| i16::from_le_bytes(pair));
    let clean = [sound(0, 1000), speech.collect(), sound(0, 1500)].concat();
    // A faint echo follows, 40 dB under full scale.
    let spoken_until = clean.iter().rposition(|sample| sample.abs() > 327).unwrap() as u128 / 16;
    for (noise, slack) in [(0, 48), (200, 160)] {
        let mut seed = 1_u32;
        let noisy = clean.iter().map(|sample| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            sample.saturating_add(((i32::from((seed >> 16) as i16) * noise) >> 15) as i16)
        });
        let found = ends(Endpointer::new(Endpointing::default()), &noisy.collect::<Vec<_>>(), "");
        let is_near =
            matches!(found[..], [[last_voice, _]] if last_voice.abs_diff(spoken_until) <= slack);
        assert!(is_near, "{found:?} for speech until {spoken_until}, in noise of {noise}");
    }
}

#[test]
fn reads_how_a_sentence_ends() {
    let closed =
        ["What is it made of?", "I would like to.", "Take plan A.", "“好的。”", "为什么？"];
    let open = ["", "play some jazz", "the band", "今天很暖和"];
    let unfinished = ["I need, um.", "Well... ", "I would like to", "Milk AND", "首先，", "但是。"];
    for (texts, expected) in [
        (&closed[..], Sentence::Closed),
        (&open, Sentence::Open),
        (&unfinished, Sentence::Unfinished),
    ] {
        texts.iter().for_each(|text| assert_eq!(Sentence::of(text), expected, "{text}"));
    }
}
