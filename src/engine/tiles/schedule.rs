//! Which tiles the next generation must visit.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::board::Board;
use super::chunk::{ALL, AROUND, Mask, OWN, SIDES};
use crate::Result;

/// A list of the chunks that may have tiles awake, and a note for each chunk on the board.
///
/// A generation that watches for changes leaves in each chunk's note the tiles that the chunk's own woke, in and around
/// it. The next collects each chunk's from the nine notes. So threads write only their own notes, and between two
/// generations there is nothing to do, unless tiles were woken in a chunk that is not listed.
#[derive(Default)]
pub struct Schedule {
    pub visits: Vec<u32>,
    notes: Vec<Note>,
    /// Chunks whose notes wake tiles of chunks that are not listed.
    strays: Vec<u32>,
    /// Which word of each note the next generation reads.
    turn: usize,
    is_sorted: bool,
    /// Whether anything may be awake.
    pub is_busy: bool,
    /// Whether the rosters are out of date.
    pub is_new: bool,
}

#[derive(Default)]
#[repr(align(64))]
struct Note {
    /// Two masks, which generations read and write in turn. [`LATER`] bits above an own tile, a bit wakes it one
    /// generation later.
    woken: [AtomicU64; 2],
    /// The tiles in and around the chunk that lie in listed chunks; none if it is not listed itself.
    listed: Mask,
    /// The chunks [`AROUND`] it, or 0 for those that are not listed.
    neighbours: [u32; 8],
}

const LATER: u32 = 32;

impl Schedule {
    pub fn is_listed(&self, chunk: u32) -> bool {
        self.notes.get(chunk as usize).is_some_and(|note| note.listed != 0)
    }

    /// The tiles of a listed chunk that are awake.
    #[inline(always)]
    pub fn awake(&self, chunk: u32) -> Mask {
        let (note, turn) = (&self.notes[chunk as usize], self.turn % 2);
        let mut tiles = note.woken[turn].load(Relaxed) & OWN;
        for side in 0..AROUND.len() {
            let (theirs, facing) = (&self.notes[note.neighbours[side] as usize], SIDES[AROUND[7 - side]]);
            tiles |= (theirs.woken[turn].load(Relaxed) & facing.tiles).rotate_left(facing.rotation);
        }
        tiles
    }

    /// Readies a chunk's note for the next generation that watches.
    #[inline(always)]
    pub fn clear_note(&self, chunk: u32) {
        let (note, turn) = (&self.notes[chunk as usize], self.turn % 2);
        note.woken[1 - turn].store(note.woken[turn].load(Relaxed) >> LATER & OWN, Relaxed);
    }

    /// Notes that a generation which watches woke tiles in and around a chunk.
    #[inline(always)]
    pub fn note(&self) -> impl Fn(usize, Mask) {
        let (notes, next) = (&self.notes[..], 1 - self.turn % 2);
        move |chunk, tiles| {
            let woken = &notes[chunk].woken[next];
            woken.store(woken.load(Relaxed) | tiles, Relaxed);
        }
    }

    /// Whether that generation woke tiles of chunks that are not listed.
    #[inline(always)]
    pub fn strays_from(&self, chunk: u32) -> bool {
        let note = &self.notes[chunk as usize];
        note.woken[1 - self.turn % 2].load(Relaxed) & !note.listed != 0
    }

    /// Ends a generation that watched.
    pub fn finish(&mut self, strays: Vec<u32>) {
        (self.turn, self.strays, self.is_new) = (1 - self.turn, strays, true);
    }

    /// Wakes tiles in and around a chunk.
    #[inline]
    pub fn wake(&mut self, board: &Board, chunk: u32, tiles: Mask) {
        if !self.is_listed(chunk) {
            self.list(board, chunk);
        }
        let note = &mut self.notes[chunk as usize];
        let (word, unlisted) = (note.woken[self.turn % 2].get_mut(), ALL & !note.listed);
        if *word & unlisted == 0 && tiles & unlisted != 0 {
            self.strays.push(chunk);
        }
        (*word, self.is_busy) = (*word | tiles, true);
    }

    /// Wakes a chunk's own tile for the generation after the next.
    pub fn wake_later(&mut self, board: &Board, chunk: u32, position: usize) {
        self.wake(board, chunk, 1 << position << LATER);
    }

    /// Lists every chunk that has tiles awake, and makes those that do not exist. After a failure it can be run again.
    #[inline]
    pub fn prepare(&mut self, board: &mut Board) -> Result<()> {
        while let Some(&chunk) = self.strays.last() {
            let note = &mut self.notes[chunk as usize];
            let unlisted = *note.woken[self.turn].get_mut() & ALL & !note.listed;
            if unlisted == 0 {
                self.strays.pop();
                continue;
            }
            let (side, (x, y)) = (SIDES[unlisted.trailing_zeros() as usize], board.chunks[chunk as usize].place);
            let neighbour = board.open((x + i64::from(side.dx), y + i64::from(side.dy)))?;
            self.list(board, neighbour);
        }
        Ok(())
    }

    #[cold]
    fn list(&mut self, board: &Board, chunk: u32) {
        self.notes.resize_with(self.notes.len().max(chunk as usize + 1), Note::default);
        self.is_sorted &= self.visits.last() < Some(&chunk);
        self.visits.push(chunk);
        self.is_new = true;
        self.notes[chunk as usize].listed = OWN;
        for (side, position) in AROUND.into_iter().enumerate() {
            let neighbour = board.neighbour(chunk, position);
            if self.is_listed(neighbour) {
                self.point(chunk, side, neighbour);
                self.point(neighbour, 7 - side, chunk);
            }
        }
    }

    fn point(&mut self, chunk: u32, side: usize, neighbour: u32) {
        let (note, tiles) = (&mut self.notes[chunk as usize], SIDES[AROUND[side]].tiles);
        note.neighbours[side] = neighbour;
        note.listed = if neighbour == 0 { note.listed & !tiles } else { note.listed | tiles };
    }

    /// Takes the chunks that have fallen asleep off the list.
    pub fn prune(&mut self) {
        let mut visits = std::mem::take(&mut self.visits);
        visits.retain(|&chunk| {
            let is_kept = self.notes[chunk as usize].woken[self.turn].load(Relaxed) != 0 || self.awake(chunk) != 0;
            if !is_kept {
                let Note { neighbours, .. } = std::mem::take(&mut self.notes[chunk as usize]);
                for (side, neighbour) in neighbours.into_iter().enumerate().filter(|&(_, neighbour)| neighbour != 0) {
                    self.point(neighbour, 7 - side, 0);
                }
            }
            is_kept
        });
        (self.visits, self.is_new) = (visits, true);
    }

    /// Puts the visits in the order of their chunks.
    pub fn sort(&mut self) {
        if !std::mem::replace(&mut self.is_sorted, true) {
            self.visits.sort();
        }
    }

    /// The chunks at which to cut the sorted visits into parts that have about these shares of the work.
    pub fn borders(&self, shares: &[f64]) -> Vec<u32> {
        let works = Vec::from_iter(self.visits.iter().map(|&chunk| self.awake(chunk).count_ones() + 1));
        let (total, mut left, mut borders) = (f64::from(works.iter().sum::<u32>()), shares[0], Vec::new());
        for (&chunk, work) in self.visits.iter().zip(works) {
            let work = f64::from(work) / total;
            if let Some(share) = shares.get(borders.len() + 1).filter(|_| work / 2.0 >= left) {
                borders.push(chunk);
                left += share;
            }
            left -= work;
        }
        borders
    }
}
