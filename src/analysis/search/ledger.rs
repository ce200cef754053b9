//! One thread's counts, and its memory of which objects each group of cells is.

use std::collections::BTreeMap;

use super::census::Tally;
use super::fleet::Ship;
use super::groups::Group;
use crate::analysis::catalogue::Catalogue;
use crate::analysis::cycle::Cycle;
use crate::analysis::physics::Physics;
use crate::analysis::shape::Shape;
use crate::analysis::track::Track;
use crate::base::bits::ones;
use crate::base::hash::HashMap;
use crate::{Cell, Result};

/// With this many groups known, those that were met only once are forgotten.
const MOST_GROUPS: usize = 4096;

/// What a periodic group is.
struct Entry {
    /// The numbers of its objects' codes.
    objects: Box<[u32]>,
    track: Track,
    population: u64,
    has_recurred: bool,
}

pub(super) struct Ledger<'a> {
    physics: &'a Physics,
    catalogue: Catalogue<'a>,
    /// Groups by their rows, of which `stamp` is the one in hand.
    groups: HashMap<Box<[u64]>, Entry>,
    stamp: Vec<u64>,
    /// The number of each code, and the tallies by that number.
    numbers: HashMap<String, u32>,
    tallies: Vec<Tally>,
    pub noted: Noted,
}

/// What is known of the soup in hand.
#[derive(Default)]
pub(super) struct Noted {
    /// The numbers of its objects' codes.
    objects: Vec<u32>,
    pub tracks: Vec<Track>,
    pub population: u64,
}

impl Noted {
    pub fn clear(&mut self) {
        self.objects.clear();
        self.tracks.clear();
        self.population = 0;
    }

    #[inline]
    fn add(&mut self, group: &Entry, corner: Cell) {
        self.objects.extend(&group.objects);
        self.tracks.push(group.track.at(corner));
        self.population += group.population;
    }
}

impl<'a> Ledger<'a> {
    pub fn new(physics: &'a Physics) -> Ledger<'a> {
        let (groups, stamp, numbers, tallies, noted) = Default::default();
        Ledger { physics, catalogue: Catalogue::new(physics), groups, stamp, numbers, tallies, noted }
    }

    /// Notes a group that is known to return within `span` generations.
    #[inline]
    pub fn note_group(&mut self, group: Group, span: u64) -> Result<()> {
        if let Some(corner) = group.stamp(&mut self.stamp) {
            return self.note_stamp(corner, span);
        }
        let (shape, corner) = group.shape();
        let entry = self.identify(&shape, span)?;
        self.noted.add(&entry, corner);
        Ok(())
    }

    pub fn note_ship(&mut self, ship: &Ship, span: u64) -> Result<()> {
        let height = ship.sprite.0.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
        self.stamp.clear();
        self.stamp.extend(ship.sprite.0[..height].iter().map(|&row| u64::from(row)));
        self.note_stamp(Cell::new(ship.x.into(), ship.y.into()), span)
    }

    pub fn note_code(&mut self, code: &str) {
        let number = self.number(code);
        self.noted.objects.push(number);
    }

    /// Counts what was noted. Soups must come in rising order.
    pub fn count(&mut self, soup: u64) {
        self.noted.objects.iter().for_each(|&number| self.tallies[number as usize].add(soup));
    }

    pub fn count_code(&mut self, code: &str, soup: u64) {
        let number = self.number(code);
        self.tallies[number as usize].add(soup);
    }

    /// Hands over the counts so far, and starts from none.
    pub fn take_tallies(&mut self) -> BTreeMap<String, Tally> {
        let tallies =
            self.numbers.iter().map(|(code, &number)| (code, std::mem::take(&mut self.tallies[number as usize])));
        tallies.filter(|(_, tally)| tally.count > 0).map(|(code, tally)| (code.clone(), tally)).collect()
    }

    #[inline]
    fn note_stamp(&mut self, corner: Cell, span: u64) -> Result<()> {
        let entry = match self.groups.get_mut(self.stamp.as_slice()) {
            Some(entry) => {
                entry.has_recurred = true;
                entry
            }
            None => {
                let entry = self.learn(span)?;
                self.groups.entry(self.stamp.as_slice().into()).or_insert(entry)
            }
        };
        self.noted.add(entry, corner);
        Ok(())
    }

    #[cold]
    fn learn(&mut self, span: u64) -> Result<Entry> {
        if self.groups.len() >= MOST_GROUPS {
            self.groups.retain(|_, entry| std::mem::take(&mut entry.has_recurred));
            self.catalogue = Catalogue::new(self.physics);
        }
        let cells = (0..).zip(&self.stamp).flat_map(|(y, &row)| ones(row).map(move |x| Cell::new(x.into(), y)));
        self.identify(&Shape::placed(cells).0, span)
    }

    fn identify(&mut self, shape: &Shape, span: u64) -> Result<Entry> {
        let cycle = Cycle::find(shape, self.physics, span)?.expect("the group was seen to return");
        let parts = self.catalogue.parts(shape, cycle.motion)?;
        let objects = parts.iter().map(|part| self.number(part.code.as_str())).collect();
        Ok(Entry { objects, track: Track::of(&cycle), population: shape.population(), has_recurred: false })
    }

    fn number(&mut self, code: &str) -> u32 {
        *self.numbers.entry_ref(code).or_insert_with(|| {
            self.tallies.push(Tally::default());
            self.tallies.len() as u32 - 1
        })
    }
}
