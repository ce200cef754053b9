//! One generation of the tiles that are awake, on one thread or several.

use super::chunk::{self, Chunk, Mask, TILES};
use super::edge::Edge;
use crate::Cell;
use crate::kernel::{Job, Kernel, Stepper, Tile};
use crate::tree::ones;

/// Some tiles of a chunk. A sweep takes the tiles to step and leaves those that it woke.
#[derive(Clone, Copy)]
pub struct Visit {
    pub chunk: u32,
    pub tiles: Mask,
}

/// Steps a run of visits, which are in the order of their chunks.
pub struct Sweep<'a> {
    pub visits: &'a mut [Visit],
    pub chunks: &'a [Chunk],
    pub cells: &'a [Tile],
    /// The tiles to write, from index `first` on.
    pub next: &'a mut [Tile],
    pub first: usize,
    pub edge: Option<&'a Edge>,
    pub odd: bool,
}

/// Cells along a bounded grid's edge that changed, and their new states.
pub type EdgeChanges = Vec<(Cell, bool)>;

impl Sweep<'_> {
    /// Sweeps in `parts` pieces at once.
    pub fn share(self, kernel: &Kernel, parts: usize) -> EdgeChanges {
        if parts < 2 || self.visits.len() < 2 {
            return kernel.run(self);
        }
        let tiles = |visit: &Visit| visit.tiles.count_ones() as usize + 1;
        let mut share = self.visits.iter().map(tiles).sum::<usize>() * (parts / 2) / parts;
        let is_past = |visit: &Visit| share.checked_sub(tiles(visit)).map(|rest| share = rest).is_none();
        let middle = self.visits.iter().position(is_past).unwrap_or(0);
        let first = self.visits[middle].chunk as usize * TILES;
        let (visits, later_visits) = self.visits.split_at_mut(middle);
        let (next, later_next) = self.next.split_at_mut(first - self.first);
        let earlier = Sweep { visits, next, ..self };
        let later = Sweep { visits: later_visits, next: later_next, first, ..self };
        let (mut changes, more) =
            rayon::join(|| earlier.share(kernel, parts / 2), || later.share(kernel, parts - parts / 2));
        changes.extend(more);
        changes
    }
}

impl Job for Sweep<'_> {
    type Output = EdgeChanges;

    #[inline(always)]
    fn run(self, stepper: impl Stepper) -> EdgeChanges {
        let mut edge_changes = Vec::new();
        for visit in self.visits {
            let chunk = &self.chunks[visit.chunk as usize];
            let mut woken = 0;
            for position in ones(visit.tiles & chunk.inner) {
                let position = position as usize;
                let next = &mut self.next[chunk.tiles[position] as usize - self.first];
                woken |= chunk::woken(stepper.step(chunk.around(position, self.cells), next, None, self.odd), position);
            }
            if let Some(edge) = self.edge {
                for position in ones(visit.tiles & chunk.edge) {
                    let position = position as usize;
                    let next = &mut self.next[chunk.tiles[position] as usize - self.first];
                    let (old, place) = (*next, chunk.tile_place(position));
                    let inside = edge.inside(place, 0);
                    let changes = stepper.step(chunk.around(position, self.cells), next, Some(&inside), self.odd);
                    woken |= chunk::woken(changes, position);
                    edge.list(place, &old.zip(next, |old, new| old ^ new), next, &mut edge_changes);
                }
            }
            visit.tiles = woken;
        }
        edge_changes
    }
}
