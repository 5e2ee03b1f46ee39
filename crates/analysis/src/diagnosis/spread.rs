//! The ordinary spread of a figure. Waits are skewed, so it is described in logarithms.

use super::parts::Guide;

/// Fewer turns than this say too little about what is usual.
pub(super) const FEWEST_PEERS: usize = 20;
/// A log-normal figure passes this many standard deviations once in a hundred turns.
const FENCE_DEVIATIONS: f64 = 2.33;
const GUIDE_DEVIATION: f64 = 0.25;
const LEAST_DEVIATION: f64 = 0.1;
/// The halves of one bell lie 2.7 of their own deviations apart, and those of a flat spread 3.5.
const SEPARATE_DEVIATIONS: f64 = 3.8;
/// A smaller fast group is an oddity, and not what is usual.
const SMALLEST_FAST_SHARE: f64 = 0.15;
const QUARTILES_IN_DEVIATIONS: f64 = 1.349;
/// The scale at which a logistic distribution has the quartiles of a normal one.
const LOGISTIC_SCALE: f64 = 0.614;

#[derive(Debug, Clone, Copy)]
pub(super) struct Spread {
    pub usual: f64,
    /// Ordinary spread ends here.
    pub fence: f64,
    /// Where it would end if the peers were all alike.
    pub least_fence: f64,
    deviation: f64,
    /// Keeps the logarithms of tiny values from counting as a wide spread.
    offset: f64,
}

impl Spread {
    pub fn of_guide(guide: &Guide) -> Self {
        Self::new(guide.usual, GUIDE_DEVIATION, guide)
    }

    /// Absent where the values are too few.
    pub fn fit(mut values: Vec<f64>, guide: &Guide) -> Option<Self> {
        if values.len() < FEWEST_PEERS {
            return None;
        }
        values.sort_unstable_by(f64::total_cmp);

        // A phase that many turns skip, such as a handshake, is compared among those that have it.
        let skipped = values.partition_point(|&value| is_skipped(value, guide));
        if skipped * 10 < values.len() {
            return Some(Self::of_sorted(&values, guide));
        }
        let present = &values[skipped..];
        let among_present =
            (present.len() >= FEWEST_PEERS).then(|| Self::of_sorted(present, guide));
        let is_ordinary = |spread: &Self| {
            skipped < present.len() || spread.usual <= guide.usual + guide.least_excess
        };
        let by_guide = Self { usual: values[skipped / 2], ..Self::of_guide(guide) };
        Some(among_present.filter(is_ordinary).unwrap_or(by_guide))
    }

    fn of_sorted(values: &[f64], guide: &Guide) -> Self {
        let offset = offset(guide);
        let logs: Vec<f64> = values.iter().map(|value| (value + offset).ln()).collect();
        let logs = fast_group(&logs, guide.least_excess);
        let at = |share: f64| logs[((logs.len() - 1) as f64 * share).round() as usize];
        let deviation = (at(0.75) - at(0.25)) / QUARTILES_IN_DEVIATIONS;
        Self::new(values[(logs.len() - 1) / 2], deviation.max(LEAST_DEVIATION), guide)
    }

    fn new(usual: f64, deviation: f64, guide: &Guide) -> Self {
        let offset = offset(guide);
        let fence = (usual + offset) * (FENCE_DEVIATIONS * deviation).exp() - offset;
        let least_fence = usual + guide.least_excess;
        Self { usual, fence: fence.max(least_fence), least_fence, deviation, offset }
    }

    /// What `value` would be among peers whose usual value is `usual`.
    pub fn rescale(&self, value: f64, usual: f64) -> f64 {
        (value + self.offset) * (usual + self.offset) / (self.usual + self.offset) - self.offset
    }

    /// The share of turns beyond `value`, were the tail as heavy as a power law (log-logistic).
    pub fn tail(&self, value: f64) -> f64 {
        let distance = ((value + self.offset) / (self.usual + self.offset)).ln();
        1.0 / (1.0 + (distance / (self.deviation * LOGISTIC_SCALE)).exp())
    }
}

pub(super) fn is_skipped(value: f64, guide: &Guide) -> bool {
    value < guide.least_excess / 1000.0
}

fn offset(guide: &Guide) -> f64 {
    guide.least_excess / 10.0
}

/// An incident can hit most turns. So where the values fall into two groups, only the faster is
/// what is usual. The cut is Otsu's: the one that leaves the least variance within the groups.
fn fast_group(logs: &[f64], least_excess: f64) -> &[f64] {
    let count = logs.len() as f64;
    let sum: f64 = logs.iter().sum();
    let variance = logs.iter().map(|log| (log - sum / count).powi(2)).sum::<f64>() / count;

    let (mut best_between, mut best) = (0.0, None);
    let mut fast_sum = 0.0;
    for cut in 1..logs.len() {
        fast_sum += logs[cut - 1];
        let share = cut as f64 / count;
        let (fast, slow) = (fast_sum / cut as f64, (sum - fast_sum) / (count - cut as f64));
        let between = share * (1.0 - share) * (slow - fast).powi(2);
        if between > best_between {
            (best_between, best) = (between, Some((cut, fast, slow)));
        }
    }
    let within = (variance - best_between).max(0.0).sqrt();
    let separate = best.filter(|&(cut, fast, slow)| {
        cut as f64 >= SMALLEST_FAST_SHARE * count
            && slow - fast > SEPARATE_DEVIATIONS * within
            && slow.exp() - fast.exp() >= least_excess
    });
    separate.map_or(logs, |(cut, ..)| &logs[..cut])
}
