//! The spread of the gaps in a stream, in bounded memory.

use std::time::Duration;

/// Beyond this many gaps, the quantiles are those of a uniform sample.
const MOST_KEPT: usize = 8192;

/// Quantiles are nearest-rank.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Gaps {
    pub p50: Duration,
    pub p95: Duration,
    pub max: Duration,
    pub stddev: Duration,
}

#[derive(Default)]
pub(crate) struct GapLog {
    kept_micros: Vec<u32>,
    count: usize,
    max: Duration,
    /// With `squares`, Welford's running variance, in seconds.
    mean: f64,
    squares: f64,
}

impl GapLog {
    pub fn add(&mut self, gap: Duration) {
        self.count += 1;
        self.max = self.max.max(gap);
        let offset = gap.as_secs_f64() - self.mean;
        self.mean += offset / self.count as f64;
        self.squares += offset * (gap.as_secs_f64() - self.mean);

        let micros = gap.as_micros().try_into().unwrap_or(u32::MAX);
        if self.count <= MOST_KEPT {
            self.kept_micros.push(micros);
        } else if let Some(slot) = self.kept_micros.get_mut(fastrand::usize(..self.count)) {
            *slot = micros;
        }
    }

    pub fn summary(mut self) -> Option<Gaps> {
        self.kept_micros.sort_unstable();
        let quantile = |percent: usize| {
            let index = (self.kept_micros.len() * percent).div_ceil(100).checked_sub(1)?;
            Some(Duration::from_micros(self.kept_micros[index].into()))
        };
        Some(Gaps {
            p50: quantile(50)?,
            p95: quantile(95)?,
            max: self.max,
            stddev: Duration::from_secs_f64((self.squares / self.count as f64).sqrt()),
        })
    }
}
