//! Suggests periods for a set of moments. Hits can be far rarer than the rounds of their cycle, so
//! gaps between them say little. As in a search for pulsars, harmonics of the spectrum are summed.

use std::f64::consts::TAU;

pub(super) const FEWEST_ROUNDS: usize = 5;
const MOST_BINS: f64 = 65_536.0;
const SHORTEST_BIN_MS: f64 = 500.0;
const HARMONICS: usize = 8;
/// Power is measured against that of this many neighbours, as one long incident lifts them all.
const BLOCK: usize = 128;
/// Summed power has a mean of 8 in noise, and passes this once in 400,000 frequencies.
const LEAST_POWER: f64 = 27.0;
/// A narrow pulse is as strong at these multiples of its frequency.
const MULTIPLES: usize = 6;
const PHASE_BINS: usize = 128;
const STEPS_EACH_WAY: i32 = 24;

/// Periods that are worth folding by, and how many could have been told apart. `times` are sorted.
pub(super) fn candidates(times: &[i64]) -> (Vec<f64>, f64) {
    let since_first: Vec<f64> = times.iter().map(|time| (time - times[0]) as f64).collect();
    let span = since_first.last().copied().unwrap_or(0.0);
    let bin_ms = (span / (MOST_BINS - 1.0)).max(SHORTEST_BIN_MS);
    let mut signal = vec![(0.0, 0.0); (2 * ((span / bin_ms) as usize + 1)).next_power_of_two()];
    for time in &since_first {
        signal[(time / bin_ms) as usize].0 = 1.0;
    }
    transform(&mut signal);

    let mut power: Vec<f64> = signal[..signal.len() / 2]
        .iter()
        .map(|(real, imaginary)| real * real + imaginary * imaginary)
        .collect();
    for block in power.chunks_mut(BLOCK) {
        let mean = block.iter().sum::<f64>() / block.len() as f64;
        block.iter_mut().for_each(|own| *own /= mean);
    }
    let period_of = |top: usize| (signal.len() * HARMONICS) as f64 * bin_ms / top as f64;
    let summed = |top: usize| -> f64 {
        (1..=HARMONICS).map(|harmonic| power[(top * harmonic + HARMONICS / 2) / HARMONICS]).sum()
    };
    let longest = span / (FEWEST_ROUNDS - 1) as f64;
    let strongest = (1..power.len())
        .filter(|&top| period_of(top) <= longest)
        .map(|top| (summed(top), top))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|&(power, _)| power >= LEAST_POWER);

    let periods = strongest.into_iter().flat_map(|(_, top)| {
        let multiples = (1..=MULTIPLES).map(move |multiple| period_of(top) * multiple as f64);
        multiples.chain([period_of(top) / 2.0, period_of(top) / 3.0])
    });
    let refined =
        periods.filter(|&period| period <= longest).map(|period| refine(&since_first, period));
    (refined.collect(), (power.len() * STEPS_EACH_WAY as usize) as f64)
}

/// The nearby period at which the moments pile up most sharply.
fn refine(times: &[f64], period: f64) -> f64 {
    let span = times[times.len() - 1];
    let sharpness = |period: f64| -> u64 {
        let mut bins = [0; PHASE_BINS];
        for time in times {
            bins[((time / period).fract() * PHASE_BINS as f64) as usize] += 1;
        }
        (0..PHASE_BINS).map(|bin| u64::pow(bins[bin] + bins[(bin + 1) % PHASE_BINS], 2)).sum()
    };
    // Each step moves the last moment by half a bin.
    let step = period * period / span / (2 * PHASE_BINS) as f64;
    let nearby = (-STEPS_EACH_WAY..=STEPS_EACH_WAY).map(|steps| period + f64::from(steps) * step);
    nearby.max_by_key(|&period| sharpness(period)).unwrap_or(period)
}

/// The fast Fourier transform, in place, of a signal whose length is a power of two.
fn transform(signal: &mut [(f64, f64)]) {
    let length = signal.len();
    for index in 0..length {
        let mirrored = index.reverse_bits() >> (usize::BITS - length.trailing_zeros());
        if index < mirrored {
            signal.swap(index, mirrored);
        }
    }
    let turns: Vec<(f64, f64)> =
        (0..length / 2).map(|step| (-TAU * step as f64 / length as f64).sin_cos()).collect();
    for half in (0..length.trailing_zeros()).map(|level| 1 << level) {
        for block in signal.chunks_exact_mut(2 * half) {
            let (evens, odds) = block.split_at_mut(half);
            let turns = turns.iter().step_by(length / (2 * half));
            for ((even, odd), (sin, cos)) in evens.iter_mut().zip(odds).zip(turns) {
                let turned = (odd.0 * cos - odd.1 * sin, odd.0 * sin + odd.1 * cos);
                *odd = (even.0 - turned.0, even.1 - turned.1);
                *even = (even.0 + turned.0, even.1 + turned.1);
            }
        }
    }
}
