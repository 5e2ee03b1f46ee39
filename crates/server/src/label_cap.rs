//! Bounds the distinct values of each dimension, so that one mistaken label cannot swamp the rest.

use std::collections::{BTreeMap, HashSet};

use parking_lot::Mutex;
use tokenglass_model::{DAY_MS, Dimension, Dimensions, DropReason, Dropped, Timestamp};

const VALUES_PER_DIMENSION: usize = 1000;
const TAG_NAMES: usize = 32;
const OVERFLOW: &str = "(other)";

/// The count starts again each UTC day, so that a flood does not lock out later releases for good.
#[derive(Default)]
pub(crate) struct LabelCap(Mutex<Seen>);

#[derive(Default)]
struct Seen {
    day: i64,
    labels: BTreeMap<Dimension, HashSet<String>>,
}

impl LabelCap {
    pub fn apply(&self, dimensions: &mut Dimensions, now: Timestamp) -> Vec<Dropped> {
        let mut seen = self.0.lock();
        let day = now.0 / DAY_MS;
        if day > seen.day {
            *seen = Seen { day, labels: BTreeMap::new() };
        }

        let mut dropped = Vec::new();
        let mut note = |dimension: &Dimension, message| {
            let field = format!("dimensions.{dimension}");
            dropped.push(Dropped::new(field, DropReason::TooManyValues, message));
        };
        dimensions.retain(|dimension, label| {
            let is_known = |known: &HashSet<String>| known.contains(label);
            if dimension.is_identifier() || seen.labels.get(dimension).is_some_and(is_known) {
                return true;
            }
            if dimension.is_tag()
                && !seen.labels.contains_key(dimension)
                && seen.labels.keys().filter(|known| known.is_tag()).count() >= TAG_NAMES
            {
                note(dimension, format!("more than {TAG_NAMES} tag names today"));
                return false;
            }
            let known = seen.labels.entry(dimension.clone()).or_default();
            if known.len() < VALUES_PER_DIMENSION {
                known.insert(label.clone());
            } else {
                note(dimension, format!("more than {VALUES_PER_DIMENSION} distinct values today"));
                *label = OVERFLOW.into();
            }
            true
        });
        dropped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(cap: &LabelCap, name: &str, label: usize, now: i64) -> Option<String> {
        let mut dimensions = Dimensions::from([(name.parse().unwrap(), label.to_string())]);
        cap.apply(&mut dimensions, Timestamp(now));
        dimensions.into_values().next()
    }

    #[test]
    fn values_past_the_cap_become_other_until_the_next_day() {
        let cap = LabelCap::default();
        for n in 0..1000 {
            assert_eq!(kept(&cap, "release", n, 0), Some(n.to_string()));
            kept(&cap, "user", n, 0);
        }
        assert_eq!(kept(&cap, "release", 1000, 0).unwrap(), "(other)");
        assert_eq!(kept(&cap, "release", 7, 0).unwrap(), "7");
        assert_eq!(kept(&cap, "user", 1000, 0).unwrap(), "1000");
        assert_eq!(kept(&cap, "release", 1000, DAY_MS).unwrap(), "1000");
    }

    #[test]
    fn tag_names_past_the_cap_are_left_out() {
        let cap = LabelCap::default();
        for n in 0..32 {
            assert!(kept(&cap, &format!("tag.t{n}"), 1, 0).is_some());
        }
        assert_eq!(kept(&cap, "tag.one_more", 1, 0), None);
        assert!(kept(&cap, "tag.t3", 2, 0).is_some());
    }
}
