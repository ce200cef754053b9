//! The tiles that one thread steps, as a plain list. It serves until the next generation that watches for changes.

use std::time::Duration;

use super::chunk::{LINKS, Mask, STRIDE};

/// Threads write their own at the same time, so each has its cache lines to itself.
#[derive(Default)]
#[repr(align(128))]
pub struct Roster {
    /// For each inner tile, where its links start: at that to its north-west neighbour. Those past `len` are spare.
    corners: Vec<u32>,
    len: usize,
    /// The chunks with tiles near a bounded grid's edge, which may wake in any generation.
    pub edge_chunks: Vec<u32>,
    /// The time that its thread has taken since the work was shared out, if it is shared.
    pub time: Duration,
}

/// The positions of the bits of each number below 16.
const POSITIONS: [[u32; 4]; 16] = {
    let (mut positions, mut bits) = ([[0; 4]; 16], 1usize);
    while bits < 16 {
        let [a, b, c, _] = positions[bits & (bits - 1)];
        positions[bits] = [bits.trailing_zeros(), a, b, c];
        bits += 1;
    }
    positions
};

impl Roster {
    /// Starts again, with room for the tiles of so many chunks.
    #[inline(always)]
    pub fn clear(&mut self, chunks: usize) {
        self.corners.resize(self.corners.len().max(16 * chunks), 0);
        self.len = 0;
        self.edge_chunks.clear();
    }

    /// Adds own tiles of a chunk. It has no branches, since each would be mispredicted.
    #[inline(always)]
    pub fn add(&mut self, chunk: u32, tiles: Mask) {
        let (room, mut added) = (&mut self.corners[self.len..][..16], 0);
        for row in 0..4 {
            let (bits, first) = (tiles >> (STRIDE * (row + 1) + 1) & 15, chunk * LINKS as u32 + (STRIDE * row) as u32);
            let [a, b, c, d] = POSITIONS[bits as usize];
            room[added..][..4].copy_from_slice(&[first + a, first + b, first + c, first + d]);
            added += bits.count_ones() as usize;
        }
        self.len += added;
    }

    #[inline(always)]
    pub fn corners(&self) -> &[u32] {
        &self.corners[..self.len]
    }
}
