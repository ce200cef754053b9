//! Tiles come in chunks of 4 x 4, so that a set of tiles is a bit mask and most neighbours are near.

use crate::kernel::{Changes, Links, Tile};

/// A chunk is a square of this level: 128 x 128 cells.
pub const LEVEL: u32 = Tile::LEVEL + 2;
pub const TILES: usize = 16;
pub const LINKS: usize = Mask::BITS as usize;

/// A chunk's place in the grid of chunks, in which (0, 0) starts at the tree's centre.
pub type Place = (i64, i64);

/// A set of tiles in and around a chunk. They form a 6 x 6 square, numbered in reading order.
pub type Mask = u64;

pub const STRIDE: usize = Links::STRIDE;
pub const ALL: Mask = (1 << (STRIDE * STRIDE)) - 1;
/// A position in each of the eight neighbouring chunks, in reading order, so that i is opposite 7 - i.
pub const AROUND: [usize; 8] = [0, 1, 5, 6, 11, 30, 31, 35];
/// The chunk's own sixteen tiles.
pub const OWN: Mask = 0b011110 * (1 << 6 | 1 << 12 | 1 << 18 | 1 << 24);

/// The position in a [`Mask`] of the tile in column `x` and row `y` of the chunk, each from -1 to 4.
pub const fn position(x: i64, y: i64) -> usize {
    ((y + 1) * STRIDE as i64 + x + 1) as usize
}

/// The chunk that holds the tile in this column and row of tiles, and the tile's position there.
#[inline]
pub fn locate((x, y): Place) -> (Place, usize) {
    ((x >> 2, y >> 2), position(x & 3, y & 3))
}

pub const fn coordinates(position: usize) -> (i64, i64) {
    ((position % STRIDE) as i64 - 1, (position / STRIDE) as i64 - 1)
}

/// The tiles that must be stepped after these changes to the tile at `position`.
#[inline(always)]
pub fn woken(changes: Changes, position: usize) -> Mask {
    Mask::from(changes.reached()) << (position - STRIDE - 1)
}

/// The tiles of a mask that belong to one neighbouring chunk.
#[derive(Clone, Copy)]
pub struct Side {
    pub tiles: Mask,
    pub dx: i8,
    pub dy: i8,
    /// Rotating left by this turns them into the neighbour's own tiles.
    pub rotation: u32,
    /// Which of that chunk's sixteen tiles this position is.
    slot: u8,
}

/// The side that each position belongs to.
pub const SIDES: [Side; 64] = {
    let mut sides = [Side { tiles: 0, dx: 0, dy: 0, rotation: 0, slot: 0 }; 64];
    let mut at = 0;
    while at < STRIDE * STRIDE {
        let (dx, dy) = (coordinates(at).0 >> 2, coordinates(at).1 >> 2);
        let rotation = (-4 * (dx + STRIDE as i64 * dy)).rem_euclid(64) as u32;
        let tiles = OWN.rotate_right(rotation) & columns(dx) & ALL;
        let slot = ((coordinates(at).1 & 3) * 4 + (coordinates(at).0 & 3)) as u8;
        sides[at] = Side { tiles, dx: dx as i8, dy: dy as i8, rotation, slot };
        at += 1;
    }
    sides
};

/// The columns of a mask that lie in the chunks `dx` to the right.
const fn columns(dx: i64) -> Mask {
    [0b000001, 0b011110, 0b100000][(dx + 1) as usize] * 0b000001_000001_000001_000001_000001_000001
}

/// What a chunk knows apart from its cells and links.
///
/// Chunk n owns the tiles from 16 n on, and has a link for each position from 64 n on. Chunk 0, which stays empty,
/// stands in for every chunk that does not exist.
#[derive(Clone)]
pub struct Chunk {
    /// Own tiles that are wholly inside the grid and clear of its edge.
    pub inner: Mask,
    /// Own tiles that hold cells of a bounded grid which are near its edge.
    pub edge: Mask,
    pub place: Place,
}

impl Chunk {
    pub const UNUSED: Chunk = Chunk { inner: 0, edge: 0, place: (0, 0) };

    /// The index of the tile at `position`, given the index of the chunk that it falls in.
    pub fn tile_index(chunk: u32, position: usize) -> usize {
        if chunk == 0 { 0 } else { chunk as usize * TILES + usize::from(SIDES[position].slot) }
    }

    /// The place of the tile at `position` in the grid of tiles.
    pub fn tile_place(&self, position: usize) -> Place {
        let (x, y) = coordinates(position);
        (self.place.0 * 4 + x, self.place.1 * 4 + y)
    }
}
