//! Divides one cause's charges into incidents, and leaves out what is ordinary spread.

use std::collections::BTreeMap;

use tokenglass_model::Metric;

use super::chance::{is_significant, surprise};
use super::judge::{Charge, Judge, missed_cache};
use super::parts::guide;
use super::pattern::{Cases, FEWEST_HITS, Pattern};
use super::rule::Proof;
use super::sample::{evenly, median};
use super::spread::{Spread, is_skipped};
use super::{Cause, Rule};
use crate::Labels;

/// A pattern's turns are hit at least this many times as often as the rest.
pub(super) const LEAST_LIFT: f64 = 3.0;
const LEAST_SPLIT_LIFT: f64 = 2.0;
const MOST_PATTERNS: usize = 4;
const MOST_FITTED: usize = 4000;
/// The depths of the tail at which hits are counted.
const TAILS: [f64; 5] = [0.05, 0.02, 0.005, 0.001, 0.0001];
/// A segment is slow as a whole where its median is this many times the usual.
const SHIFT: f64 = 2.0;
/// Some utterances are cut in two under any endpointer. Above this share, it is a finding by itself.
const ORDINARY_SPLIT_RATE: f64 = 0.1;
const ORDINARY_SLOW_SPLITS: f64 = 0.01;
const LEAST_SPLIT_RATE: f64 = 0.05;
/// Any round trip spikes now and then, and a far region's passes for weak more often.
const ORDINARY_SPIKES: f64 = 0.03;
const ORDINARY_SPIKES_OF_SEGMENT: f64 = 0.12;
/// One person's hits gather this much where few people bear a cause.
const FEW_PEOPLE_CLUSTERING: f64 = 2.0;

pub(super) struct Incident<'a> {
    pub pattern: Pattern<'a>,
    pub charges: Vec<Charge>,
    /// The rule and part with the most excess, which the sentence is about.
    pub lead: (Rule, Metric),
    /// The pattern's turns that could have been hit.
    pub exposed: Vec<usize>,
    pub hits_few_people: bool,
}

/// `charges` are of one cause. Less excess than `least_excess` is not worth a finding.
pub(super) fn incidents<'a>(
    judge: &Judge<'a>,
    mut charges: Vec<Charge>,
    least_excess: f64,
) -> Vec<Incident<'a>> {
    let table = judge.table;
    let Some((rule, part)) = lead(&charges) else { return Vec::new() };
    let is_split = rule == Rule::Split;
    let is_worthwhile = |charges: &[Charge]| {
        charges.len() as f64 >= FEWEST_HITS && (is_split || excess(charges) >= least_excess)
    };
    if !is_worthwhile(&charges) {
        return Vec::new();
    }
    let mut is_hit = vec![false; table.len()];
    charges.iter().for_each(|charge| is_hit[charge.row] = true);
    let mut exposed = exposed(judge, rule, part, &is_hit);

    let mut found = Vec::new();
    let mut searched = exposed.clone();
    let mut clustering = 1.0;
    for _ in 0..MOST_PATTERNS {
        let (hits, others): (Vec<usize>, Vec<usize>) =
            searched.iter().partition(|&&row| is_hit[row]);
        let cases =
            Cases::new(table, &hits, &others, if is_split { LEAST_SPLIT_LIFT } else { LEAST_LIFT });
        clustering = cases.clustering;
        let Some(pattern) = is_worthwhile(&charges).then(|| Pattern::find(&cases)).flatten() else {
            break;
        };

        let inside: Vec<usize> =
            searched.extract_if(.., |row| pattern.contains(table, *row)).collect();
        let is_inside = |row: &usize| inside.binary_search(row).is_ok();
        let own: Vec<Charge> = charges.iter().copied().filter(|own| is_inside(&own.row)).collect();
        let incident = Incident::new(pattern, own, inside.clone(), false);
        if let Some(incident) =
            incident.filter(|own| is_worthwhile(&own.charges) && own.is_unusual(judge))
        {
            charges.retain(|charge| !is_inside(&charge.row));
            exposed.retain(|row| !is_inside(row));
            found.push(incident);
        }
    }
    let rest =
        Incident::new(Pattern::default(), charges, exposed, clustering >= FEW_PEOPLE_CLUSTERING);
    found.extend(rest.filter(|own| is_worthwhile(&own.charges) && own.is_unusual(judge)));
    found
}

/// The rows in which the cause could have shown: a handshake needs a new connection, say.
fn exposed(judge: &Judge, rule: Rule, part: Metric, is_hit: &[bool]) -> Vec<usize> {
    let table = judge.table;
    if rule == Rule::Split {
        return (0..table.len())
            .filter(|&row| table.figure(row, Metric::VadSplitRate).is_some())
            .collect();
    }
    let needs_part = rule.cause() == Cause::SlowHandshake;
    let shows = |row| {
        let size = judge.subject.size(table, row, part);
        size.is_some_and(|size| !(needs_part && is_skipped(size, &guide(part))))
    };
    judge.rows.iter().copied().filter(|&row| is_hit[row] || shows(row)).collect()
}

pub(super) fn excess(charges: &[Charge]) -> f64 {
    charges.iter().fold(0.0, |sum, charge| sum + charge.excess)
}

pub(super) fn lead(charges: &[Charge]) -> Option<(Rule, Metric)> {
    let mut sums: BTreeMap<(Rule, Metric), f64> = BTreeMap::new();
    for charge in charges {
        *sums.entry((charge.rule, charge.part)).or_default() += charge.excess;
    }
    sums.into_iter().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(lead, _)| lead)
}

impl<'a> Incident<'a> {
    fn new(
        pattern: Pattern<'a>,
        charges: Vec<Charge>,
        exposed: Vec<usize>,
        hits_few_people: bool,
    ) -> Option<Self> {
        Some(Self { pattern, lead: lead(&charges)?, charges, exposed, hits_few_people })
    }

    /// In order of time.
    pub fn rows(&self) -> Vec<usize> {
        let mut rows: Vec<usize> = self.charges.iter().map(|charge| charge.row).collect();
        rows.dedup();
        rows
    }

    fn is_unusual(&self, judge: &Judge) -> bool {
        let (rule, _) = self.lead;
        let (hits, count) = (self.rows().len() as f64, self.exposed.len() as f64);
        let has_pattern = !self.pattern.segment.is_empty() || self.pattern.timing.is_some();
        let is_above = |share| is_significant(surprise(hits, count, share), 1.0);
        match rule {
            Rule::Split if has_pattern => hits >= LEAST_SPLIT_RATE * count,
            Rule::Split => {
                let slow = self.charges.iter().filter(|charge| charge.excess > 0.0).count() as f64;
                is_above(ORDINARY_SPLIT_RATE)
                    || is_significant(surprise(slow, count, ORDINARY_SLOW_SPLITS), 1.0)
            }
            Rule::WeakNetwork | Rule::BadNetwork => {
                let lasting = self.on_lasting_weak_networks(judge) as f64;
                is_significant(surprise(lasting, count, stragglers(Rule::BadNetwork)), 1.0)
                    || match has_pattern {
                        true => 2.0 * hits >= count || is_above(ORDINARY_SPIKES_OF_SEGMENT),
                        false => is_above(ORDINARY_SPIKES),
                    }
            }
            _ if rule.proof() == Proof::Reported => is_above(stragglers(rule)),
            _ if has_pattern && (2.0 * hits >= count || self.is_shifted(judge, &self.exposed)) => {
                true
            }
            Rule::CacheMiss if is_above(stragglers(rule)) => {
                let missed = |row: &usize| missed_cache(judge.table, *row) == Some(true);
                let misses: Vec<usize> = self.exposed.iter().copied().filter(missed).collect();
                self.is_shifted(judge, &misses) || self.outgrows_its_tail(judge)
            }
            _ => self.outgrows_its_tail(judge),
        }
    }

    /// The hits that were no passing spike: with loss too, or of a person who is mostly hit.
    fn on_lasting_weak_networks(&self, judge: &Judge) -> usize {
        let people = judge.table.people();
        let person = |row| people.map_or(Labels::NONE, |people| people.code(row)) as usize;
        let by_person = |rows: &[usize]| {
            let mut counts = vec![0; people.map_or(1, Labels::code_count)];
            rows.iter().for_each(|&row| counts[person(row)] += 1);
            counts
        };
        let (hits, turns) = (by_person(&self.rows()), by_person(&self.exposed));
        let is_lasting = |charge: &Charge| {
            let own = person(charge.row);
            charge.rule == Rule::BadNetwork
                || (own != Labels::NONE as usize
                    && hits[own] >= 2
                    && 3 * hits[own] >= 2 * turns[own])
        };
        let of_turns = self.charges.chunk_by(|a, b| a.row == b.row);
        of_turns.filter(|charges| charges.iter().any(is_lasting)).count()
    }

    /// The leading part's size in `row`, on a scale on which `usual` is usual for every model.
    fn comparable(&self, judge: &Judge, row: usize, usual: f64) -> Option<f64> {
        let (_, part) = self.lead;
        let (spread, _) = judge.peers_of(row, part)?;
        Some(spread.rescale(judge.subject.size(judge.table, row, part)?, usual).max(0.0))
    }

    pub fn usual(&self) -> f64 {
        median(self.leading().map(|charge| charge.usual)).unwrap_or(0.0)
    }

    pub fn leading(&self) -> impl Iterator<Item = &Charge> {
        self.charges.iter().filter(|charge| (charge.rule, charge.part) == self.lead)
    }

    fn is_shifted(&self, judge: &Judge, rows: &[usize]) -> bool {
        let usual = self.usual();
        let sizes = evenly(rows, MOST_FITTED).filter_map(|row| self.comparable(judge, row, usual));
        let least = (SHIFT * usual).max(usual + guide(self.lead.1).least_excess);
        median(sizes).is_some_and(|middle| middle >= least)
    }

    /// Whether more turns lie far out than a heavy tail on the same turns' own spread would give.
    fn outgrows_its_tail(&self, judge: &Judge) -> bool {
        let (rule, part) = self.lead;
        let usual = self.usual();
        let size = |row| self.comparable(judge, row, usual);
        let sizes = evenly(&self.exposed, MOST_FITTED).filter_map(size).collect();
        let Some(spread) = Spread::fit(sizes, &guide(part)) else { return false };
        let of_part = self.charges.iter().filter(|charge| charge.part == part);
        let tails: Vec<f64> =
            of_part.filter_map(|own| size(own.row)).map(|own| spread.tail(own)).collect();
        TAILS.iter().any(|&depth| {
            let beyond = tails.iter().filter(|&&tail| tail <= depth).count() as f64;
            let surprise = surprise(beyond, self.exposed.len() as f64, depth + stragglers(rule));
            is_significant(surprise, TAILS.len() as f64)
        })
    }
}

/// The share of turns that may be far out for no reason worth chasing.
fn stragglers(rule: Rule) -> f64 {
    match rule.proof() {
        Proof::Reported => 0.002,
        Proof::Phase => 0.01,
        Proof::Elimination => 0.02,
    }
}
