//! The tile engine: every generation is computed, but only where something is happening.
//!
//! A tile is awake if a cell in or beside it differs from two generations ago. Any other tile's next
//! state is the one that it had a generation ago, which the [`Board`] still holds.

mod board;
mod chunk;
mod convert;
mod edge;
mod measure;
mod sweep;

use std::sync::Arc;

use board::{Address, Board};
use chunk::{Mask, OWN, Place, SIDES, TILES};
use sweep::{EdgeChanges, Sweep, Visit};

use super::Context;
use crate::kernel::{Changes, LinkedTiles};
use crate::{Cell, Result};

/// With fewer tiles than this for each thread, meeting after each generation costs more than it saves.
const TILES_PER_THREAD: usize = 64;

/// Work is shared out anew after this many steps. In between, tiles stay in their thread's cache.
const STEPS_PER_SHARE: u64 = 16;

/// No tile with cells can sleep through the first steps, because there is no past to compare with.
pub(crate) const WAKEFUL_STEPS: u64 = 2;

pub(crate) struct Tiles {
    context: Arc<Context>,
    board: Board,
    odd: bool,
    /// The tiles to step next. They may lie beside their chunk, and a chunk may occur often.
    woken: Vec<Visit>,
    /// Edited tiles. They did not follow from the generation before, so they are stepped twice.
    edited: Vec<Visit>,
    /// Cells whose images are out of date.
    edge_changes: EdgeChanges,
    /// Scratch for sorting `woken`: the tiles of each chunk, and a bit for each chunk that has any.
    awake: Vec<Mask>,
    awake_chunks: Vec<u64>,
    /// Empty chunks are freed when there are this many in all.
    tidy_at: usize,
    /// The number of tiles in the last step.
    activity: usize,
    steps: u64,
    /// The first chunk of each thread but the first.
    borders: Vec<u32>,
}

impl Tiles {
    pub fn memory(&self) -> usize {
        self.board.memory()
    }

    /// The number of tiles in the last step, unless there will be no more, or that step still had every
    /// tile awake after loading.
    pub fn activity(&self) -> Option<usize> {
        (self.steps > WAKEFUL_STEPS && !self.is_settled()).then_some(self.activity)
    }

    /// The number of tiles, empty ones included.
    pub fn size(&self) -> usize {
        self.board.len() * TILES
    }

    /// Whether everything has period 1 or 2.
    pub fn is_settled(&self) -> bool {
        self.woken.iter().all(|visit| visit.tiles == 0) && self.edited.is_empty()
    }

    /// Skips any number of generations of a settled board.
    pub fn skip(&mut self, odd_number: bool) {
        self.odd ^= odd_number;
    }

    pub fn get(&self, cell: Cell) -> bool {
        let Address { chunk, position, column, row } = Address::of(cell);
        self.board.tile(self.odd, self.board.find(chunk), position).row(row) >> column & 1 == 1
    }

    pub fn set(&mut self, cell: Cell, alive: bool) -> Result<()> {
        if self.edited.len() > 2 * self.board.len() + 64 {
            // Many edits between two steps must not take memory in proportion.
            self.update_images()?;
            [&mut self.woken, &mut self.edited].into_iter().for_each(merge);
        }
        let edited = self.write(cell, alive)?;
        self.edited.push(edited);
        if self.board.edge.is_some() {
            self.edge_changes.push((cell, alive));
        }
        Ok(())
    }

    /// Writes a cell, wakes the tiles that see it, and returns its own.
    fn write(&mut self, cell: Cell, alive: bool) -> Result<Visit> {
        let Address { chunk, position, column, row } = Address::of(cell);
        let chunk = self.board.open(chunk)?;
        *self.board.counts[chunk as usize][usize::from(self.odd)].get_mut() = 0;
        let cells = self.board.tile_mut(self.odd, chunk, position).row_mut(row);
        *cells = *cells & !(1 << column) | u32::from(alive) << column;
        let changes = Changes { any: true, west: column == 0, east: column == 31, north: row == 0, south: row == 31 };
        self.woken.push(Visit { chunk, tiles: chunk::woken(changes, position) });
        Ok(Visit { chunk, tiles: 1 << position })
    }

    /// Steps until `generations` are done, about `work` tiles have been stepped, or the board settles.
    /// Returns the generations done; fails only if there are none.
    pub fn advance(&mut self, generations: u64, work: usize) -> Result<u64> {
        let context = Arc::clone(&self.context);
        let threads = context.threads_for(self.activity / TILES_PER_THREAD);
        let mut run = || {
            let (mut done, mut worked) = (0, 0);
            while done < generations && worked < work {
                match self.step(threads) {
                    Err(error) if done == 0 => return Err(error),
                    Err(_) => break,
                    Ok(()) => (done, worked) = (done + 1, worked + self.activity + 1),
                }
                if self.activity == 0 {
                    break;
                }
            }
            Ok(done)
        };
        if threads > 1 { context.with_eager_threads(threads, run)? } else { run() }
    }

    /// One generation. If memory runs out, the cells stay as they were.
    fn step(&mut self, threads: usize) -> Result<()> {
        if self.board.len() >= self.tidy_at {
            self.tidy();
        }
        if self.gather().is_err() {
            self.tidy();
            self.gather()?;
        }
        if threads == 1 {
            self.borders.clear();
        } else if self.steps.is_multiple_of(STEPS_PER_SHARE) {
            self.borders = sweep::borders(&self.woken, threads);
        }
        let [even, odd] = &mut self.board.cells;
        let (cells, next) = if self.odd { (odd, even) } else { (even, odd) };
        let (chunks, edge) = (&self.board.chunks, self.board.edge.as_ref());
        let sweep = Sweep {
            visits: &mut self.woken,
            chunks,
            cells: LinkedTiles::new(cells),
            next,
            first: 0,
            edge,
            odd: self.odd,
        };
        (self.activity, self.edge_changes) = sweep.share(&self.context.kernel, &self.borders);
        if !self.edited.is_empty() {
            self.woken.append(&mut self.edited);
        }
        (self.odd, self.steps) = (!self.odd, self.steps + 1);
        Ok(())
    }

    /// Updates the images, makes the chunks that woke, and leaves `woken` with one visit for each, in
    /// order. After a failure it can be run again.
    fn gather(&mut self) -> Result<()> {
        self.update_images()?;
        let mut strays = self.spread(0);
        while let Some((place, tiles)) = strays.pop() {
            let chunk = self.board.open(place)?;
            self.woken.push(Visit { chunk, tiles });
            self.spread(self.woken.len() - 1);
        }

        self.woken.clear();
        let (awake, counts) = (&mut self.awake[..], &mut self.board.counts[..]);
        for (word, chunks) in self.awake_chunks.iter_mut().enumerate() {
            let mut chunks = std::mem::take(chunks);
            self.woken.extend((0..chunks.count_ones()).map(|_| {
                let chunk = word * 64 + chunks.trailing_zeros() as usize;
                chunks &= chunks - 1;
                *counts[chunk][usize::from(!self.odd)].get_mut() = 0;
                Visit { chunk: chunk as u32, tiles: std::mem::take(&mut awake[chunk]) }
            }));
        }
        Ok(())
    }

    fn update_images(&mut self) -> Result<()> {
        let Some(images) = self.board.edge.as_ref().map(|edge| edge.images) else { return Ok(()) };
        for index in 0..self.edge_changes.len() {
            let ((cell, alive), mut outcome) = (self.edge_changes[index], Ok(()));
            images.of(cell, |image| {
                if let Err(error) = self.write(image, alive) {
                    outcome = Err(error);
                }
            });
            outcome?;
        }
        self.edge_changes.clear();
        Ok(())
    }

    /// Files the tiles in `woken[from..]` under their own chunks. Returns those whose chunks do not exist.
    fn spread(&mut self, from: usize) -> Vec<(Place, Mask)> {
        let chunks = &self.board.chunks[..];
        self.awake.resize(chunks.len(), 0);
        self.awake_chunks.resize(chunks.len().div_ceil(64), 0);
        let (awake, awake_chunks, mut strays) = (&mut self.awake[..], &mut self.awake_chunks[..], Vec::new());
        let mut wake = |chunk: usize, tiles: Mask| {
            awake[chunk] |= tiles;
            awake_chunks[chunk / 64] |= u64::from(tiles != 0) << (chunk % 64);
        };
        for &Visit { chunk, tiles } in &self.woken[from..] {
            wake(chunk as usize, tiles & OWN);
            let (chunk, mut beside) = (&chunks[chunk as usize], tiles & !OWN);
            while beside != 0 {
                let position = beside.trailing_zeros() as usize;
                let side = &SIDES[position];
                let tiles = (beside & side.tiles).rotate_left(side.rotation);
                match chunk.tiles[position].index() / TILES {
                    0 => strays.push(((chunk.place.0 + i64::from(side.dx), chunk.place.1 + i64::from(side.dy)), tiles)),
                    neighbour => wake(neighbour, tiles),
                }
                beside &= !side.tiles;
            }
        }
        strays
    }

    #[cold]
    fn tidy(&mut self) {
        let mut is_needed = vec![false; self.board.chunks.len()];
        for visit in self.woken.iter().chain(&self.edited) {
            is_needed[visit.chunk as usize] = true;
        }
        self.board.free_empty(|chunk| is_needed[chunk as usize]);
        self.awake.clear();
        self.awake_chunks.clear();
        self.tidy_at = self.board.len() * 2 + 8;
    }
}

/// Leaves one visit for each chunk.
fn merge(visits: &mut Vec<Visit>) {
    visits.sort_unstable_by_key(|visit| visit.chunk);
    visits.dedup_by(|later, earlier| {
        let is_same = later.chunk == earlier.chunk;
        earlier.tiles |= if is_same { later.tiles } else { 0 };
        is_same
    });
}
