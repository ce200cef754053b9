//! What a search has found, in a form that adds up exactly.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::Range;

use super::Soups;
use super::growth::{PATHOLOGICAL, md5};
use crate::analysis::names::name_of;
use crate::{Error, Result};

/// So many soups are kept for each code, and of the longest-lived.
pub(super) const KEPT: usize = 10;

/// How often a code was met, and the first soups that have it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    pub count: u64,
    pub samples: Vec<u64>,
}

impl Tally {
    /// Soups must come in rising order.
    #[inline]
    pub fn add(&mut self, soup: u64) {
        self.count += 1;
        if self.samples.len() < KEPT && self.samples.last() != Some(&soup) {
            self.samples.push(soup);
        }
    }
}

/// One line of a [`Census`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// An apgcode, a `yl` or `zz_` name for growth, `PATHOLOGICAL`, or a tag.
    pub code: &'a str,
    /// How often it was met.
    pub count: u64,
    /// The ten lowest numbers of soups that have it.
    pub samples: &'a [u64],
}

/// How long a soup lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Lifespan {
    /// The soup's number.
    pub soup: u64,
    /// The first generation from which its population is periodic.
    pub generations: u64,
}

/// What some of the soups of a seed leave behind.
///
/// It depends only on which soups those are: not on threads, interruptions, or the order of [`merge`](Self::merge).
/// With the feature `serde` it has a versioned serde form, which is what `sparselife search --json` prints.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Census {
    pub(super) soups: Soups,
    /// In order, not empty, and not touching.
    pub(super) ranges: Vec<Range<u64>>,
    pub(super) tallies: BTreeMap<String, Tally>,
    /// The longest first, and among equals the lowest number.
    pub(super) longest: Vec<Lifespan>,
}

impl Census {
    /// The census of none of these soups.
    pub fn new(soups: Soups) -> Census {
        Census { soups, ranges: Vec::new(), tallies: BTreeMap::new(), longest: Vec::new() }
    }

    /// The series that the soups are from.
    pub fn soups(&self) -> &Soups {
        &self.soups
    }

    /// The numbers of the soups that were counted, in order.
    pub fn ranges(&self) -> &[Range<u64>] {
        &self.ranges
    }

    /// The parts of a range that are yet to be counted, in order.
    pub fn missing(&self, wanted: Range<u64>) -> Vec<Range<u64>> {
        let starts = [0].into_iter().chain(self.ranges.iter().map(|range| range.end));
        let ends = self.ranges.iter().map(|range| range.start).chain([u64::MAX]);
        let gaps = starts.zip(ends).map(|(start, end)| start.max(wanted.start)..end.min(wanted.end));
        gaps.filter(|gap| !gap.is_empty()).collect()
    }

    /// How many soups were counted.
    pub fn soup_count(&self) -> u64 {
        self.ranges.iter().map(|range| range.end - range.start).sum()
    }

    /// How many objects they leave.
    pub fn object_count(&self) -> u64 {
        self.total(|code| !is_tag(code))
    }

    /// How many soups neither settled nor grew linearly: those with a `zz_` name, and the pathological ones.
    pub fn unsettled_count(&self) -> u64 {
        self.total(|code| code.starts_with("zz_") || code == PATHOLOGICAL)
    }

    /// How often an object or a tag was met.
    pub fn count(&self, code: &str) -> u64 {
        self.tallies.get(code).map_or(0, |tally| tally.count)
    }

    /// The objects, commonest first.
    pub fn objects(&self) -> Vec<Entry<'_>> {
        self.entries(|code| !is_tag(code))
    }

    /// What is remarkable about whole soups in Life, commonest first: `methuselah_25k` for a lifespan of 25,000 or
    /// more, `messless_5h` for dying after 500 generations or more, and `megasized_30h` for leaving 3,000 cells or
    /// more.
    pub fn tags(&self) -> Vec<Entry<'_>> {
        self.entries(is_tag)
    }

    /// The ten longest-lived of the soups that settle, the longest first.
    pub fn longest_lived(&self) -> &[Lifespan] {
        &self.longest
    }

    /// The usual name of an object, if the rule is Life and the object a common one.
    pub fn name_of(&self, code: &str) -> Option<&'static str> {
        name_of(code).filter(|_| *self.soups.rule() == crate::Rule::life())
    }

    /// Adds another census. Fails, and changes nothing, if that is of another series or any soup is in both.
    pub fn merge(&mut self, other: &Census) -> Result<()> {
        if self.soups != other.soups {
            let (ours, theirs) = (&self.soups, &other.soups);
            return Err(Error::Invalid(format!("a census of {theirs} cannot be added to one of {ours}")));
        }
        self.ranges = joined([&self.ranges[..], &other.ranges].concat())?;
        for (code, Tally { count, samples }) in &other.tallies {
            let tally = self.tallies.entry(code.clone()).or_default();
            tally.count = tally.count.saturating_add(*count);
            tally.samples.extend(samples);
            tally.samples.sort_unstable();
            tally.samples.truncate(KEPT);
        }
        other.longest.iter().for_each(|&lifespan| rank(&mut self.longest, lifespan));
        Ok(())
    }

    /// Writes the text that apgsearch calls a haul. Its first line, where apgsearch signs for an upload, is `unsigned`.
    pub fn write_haul(&self, mut out: impl Write) -> io::Result<()> {
        let (seed, rule) = (self.soups.seed(), self.soups.rule().to_string());
        let rule = if rule.starts_with("MAP") { rule } else { rule.replace('/', "").to_ascii_lowercase() };
        writeln!(out, "unsigned\n@VERSION sparselife-{}", env!("CARGO_PKG_VERSION"))?;
        writeln!(out, "@MD5 {}\n@ROOT {seed}\n@RULE {rule}\n@SYMMETRY {}", md5(seed), self.soups.symmetry())?;
        writeln!(out, "@NUM_SOUPS {}\n@NUM_OBJECTS {}\n\n@CENSUS TABLE", self.soup_count(), self.object_count())?;
        let entries = self.entries(|_| true);
        entries.iter().try_for_each(|entry| writeln!(out, "{} {}", entry.code, entry.count))?;
        writeln!(out, "\n@SAMPLE_SOUPIDS")?;
        for Entry { code, samples, .. } in entries {
            writeln!(out, "{code}{}", String::from_iter(samples.iter().map(|soup| format!(" {soup}"))))?;
        }
        Ok(())
    }

    fn total(&self, is_wanted: impl Fn(&str) -> bool) -> u64 {
        let tallies = self.tallies.iter().filter(|(code, _)| is_wanted(code));
        tallies.fold(0, |sum, (_, tally)| sum.saturating_add(tally.count))
    }

    fn entries(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Entry<'_>> {
        let entries =
            self.tallies.iter().map(|(code, tally)| Entry { code, count: tally.count, samples: &tally.samples });
        let mut entries = Vec::from_iter(entries.filter(|entry| is_wanted(entry.code)));
        entries.sort_by_key(|entry| Reverse(entry.count));
        entries
    }
}

fn is_tag(code: &str) -> bool {
    ["methuselah_", "messless_", "megasized_"].iter().any(|tag| code.starts_with(tag))
}

/// Gives a lifespan its place among the longest, if it has one.
pub(super) fn rank(longest: &mut Vec<Lifespan>, lifespan: Lifespan) {
    let key = |lifespan: &Lifespan| (Reverse(lifespan.generations), lifespan.soup);
    longest.insert(longest.partition_point(|other| key(other) < key(&lifespan)), lifespan);
    longest.truncate(KEPT);
}

/// Sorts ranges and joins those that touch. Fails if they overlap.
pub(super) fn joined(mut ranges: Vec<Range<u64>>) -> Result<Vec<Range<u64>>> {
    ranges.sort_unstable_by_key(|range| range.start);
    let mut joined = Vec::<Range<u64>>::new();
    for range in ranges.into_iter().filter(|range| !range.is_empty()) {
        match joined.last_mut() {
            Some(last) if last.end > range.start => {
                let (first, last) = (range.start, last.end.min(range.end) - 1);
                return Err(Error::Invalid(format!(
                    "the ranges overlap: soups {first} to {last} would be counted twice"
                )));
            }
            Some(last) if last.end == range.start => last.end = range.end,
            _ => joined.push(range),
        }
    }
    Ok(joined)
}
