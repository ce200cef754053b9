//! The tile engine: every generation is computed, but only where something is happening.
//!
//! A tile is awake if a cell in or beside it differs from two generations ago. Any other tile's next
//! state is the one that it had a generation ago, which the [`Board`] still holds.

mod board;
mod chunk;
mod convert;
mod edge;
mod sweep;

use std::sync::Arc;

use board::{Address, Board};
use chunk::{Mask, OWN, SIDES, TILES};
use sweep::{EdgeChanges, Sweep, Visit};

use super::Context;
use crate::kernel::Changes;
use crate::tree::ones;
use crate::{Cell, Result};

/// With fewer tiles than this for each thread, meeting after each generation costs more than it saves.
const TILES_PER_THREAD: usize = 160;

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
}

impl Tiles {
    pub fn memory(&self) -> usize {
        self.board.memory()
    }

    pub fn activity(&self) -> usize {
        self.activity
    }

    /// The number of tiles that a snapshot has to read.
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
        if threads > 1 { context.pool()?.install(run) } else { run() }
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
        let [even, odd] = &mut self.board.cells;
        let (cells, next) = if self.odd { (odd, even) } else { (even, odd) };
        let (chunks, edge) = (&self.board.chunks, self.board.edge.as_ref());
        let sweep = Sweep { visits: &mut self.woken, chunks, cells, next, first: 0, edge, odd: self.odd };
        self.edge_changes = sweep.share(&self.context.kernel, threads.min(self.activity / TILES_PER_THREAD));
        self.woken.append(&mut self.edited);
        self.odd = !self.odd;
        Ok(())
    }

    /// Updates the images, makes the chunks that woke, and leaves `woken` with one visit for each, in
    /// order. After a failure it can be run again.
    fn gather(&mut self) -> Result<()> {
        if let Some(topology) = self.board.edge.as_ref().map(|edge| edge.topology) {
            for index in 0..self.edge_changes.len() {
                let ((cell, alive), mut outcome) = (self.edge_changes[index], Ok(()));
                topology.images(cell, |image| {
                    if let Err(error) = self.write(image, alive) {
                        outcome = Err(error);
                    }
                });
                outcome?;
            }
        }

        self.make_room();
        for index in 0..self.woken.len() {
            let Visit { chunk, tiles } = self.woken[index];
            self.wake(chunk, tiles & OWN);
            let mut beside = tiles & !OWN;
            while beside != 0 {
                let position = beside.trailing_zeros() as usize;
                let side = &SIDES[position % 64];
                let mut neighbour = self.board.chunks[chunk as usize].tiles[position] / TILES as u32;
                if neighbour == 0 {
                    let (x, y) = self.board.chunks[chunk as usize].place;
                    neighbour = self.board.open((x + i64::from(side.dx), y + i64::from(side.dy)))?;
                    self.make_room();
                }
                self.wake(neighbour, (beside & side.tiles).rotate_left(side.rotation));
                beside &= !side.tiles;
            }
        }

        self.woken.clear();
        self.activity = 0;
        for (word, chunks) in self.awake_chunks.iter_mut().enumerate() {
            for chunk in ones(std::mem::take(chunks)).map(|bit| word as u32 * 64 + bit) {
                let tiles = std::mem::take(&mut self.awake[chunk as usize]);
                self.activity += tiles.count_ones() as usize;
                self.woken.push(Visit { chunk, tiles });
            }
        }
        Ok(())
    }

    fn make_room(&mut self) {
        self.awake.resize(self.board.chunks.len(), 0);
        self.awake_chunks.resize(self.board.chunks.len().div_ceil(64), 0);
    }

    #[inline(always)]
    fn wake(&mut self, chunk: u32, tiles: Mask) {
        self.awake[chunk as usize] |= tiles;
        self.awake_chunks[chunk as usize / 64] |= u64::from(tiles != 0) << (chunk % 64);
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
        self.tidy_at = self.board.len() * 3 / 2 + 8;
    }
}
