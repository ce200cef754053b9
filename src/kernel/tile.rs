//! Squares of cells, laid out for the vector registers.

use std::array;

use super::vector::logic;
use crate::tree::Leaf;

/// 32 x 32 cells. A row is a `u32` whose bit x is column x.
///
/// Rows are dealt out to four planes like cards: plane i holds rows i, i + 4, i + 8 and so on. The
/// rows above and below are then in the same lane of another plane, and only two of the eight
/// vertical neighbours of the four planes need a lane shuffle. The planes lie in the order 0, 2, 1, 3, so
/// that 512 bits hold the even rows or the odd ones.
#[derive(Clone, Copy, Default, PartialEq, Eq, bytemuck::Zeroable, bytemuck::Pod)]
#[repr(C, align(64))]
pub(crate) struct Tile([[u32; 8]; 4]);

impl Tile {
    pub const LEVEL: u32 = 5;
    pub const EMPTY: Tile = Tile([[0; 8]; 4]);
    pub const FULL: Tile = Tile([[u32::MAX; 8]; 4]);

    /// Where the plane of a row lies.
    #[inline(always)]
    fn slot(y: usize) -> usize {
        y % 2 * 2 + y / 2 % 2
    }

    #[inline(always)]
    pub(super) fn from_planes([a, b, c, d]: [[u32; 8]; 4]) -> Tile {
        Tile([a, c, b, d])
    }

    #[inline(always)]
    pub(super) fn plane(&self, plane: usize) -> &[u32; 8] {
        &self.0[Tile::slot(plane)]
    }

    #[inline(always)]
    pub fn from_rows(row: impl Fn(usize) -> u32) -> Tile {
        let mut tile = Tile::EMPTY;
        for plane in 0..4 {
            for lane in 0..8 {
                tile.0[Tile::slot(plane)][lane] = row(4 * lane + plane);
            }
        }
        tile
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> u32 {
        self.0[Tile::slot(y)][y / 4]
    }

    pub fn rows(&self) -> [u32; 32] {
        array::from_fn(|y| self.row(y))
    }

    #[inline(always)]
    pub fn row_mut(&mut self, y: usize) -> &mut u32 {
        &mut self.0[Tile::slot(y)][y / 4]
    }

    /// Combines two tiles row by row.
    #[inline(always)]
    pub fn zip(&self, other: &Tile, combine: impl Fn(u32, u32) -> u32) -> Tile {
        let mut tile = *self;
        for (row, other) in tile.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *row = combine(*row, *other);
        }
        tile
    }

    /// A bit for each column that has a live cell.
    #[inline(always)]
    pub fn occupied_columns(&self) -> u32 {
        self.0.as_flattened().iter().fold(0, |all, row| all | row)
    }

    #[inline]
    pub fn occupied_rows(&self) -> u32 {
        Tile::from_rows(|y| if self.row(y) == 0 { 0 } else { 1 << y }).occupied_columns()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.occupied_columns() == 0
    }

    #[inline(always)]
    pub fn population(&self) -> u16 {
        bytemuck::cast::<_, [u64; 16]>(self.0).iter().map(|rows| rows.count_ones()).sum::<u32>() as u16
    }

    /// The tile with these quarters: NW, NE, SW, SE.
    pub fn from_leaves(leaves: [&Leaf; 4]) -> Tile {
        Tile::from_rows(|y| u32::from(leaves[y / 16 * 2][y % 16]) | u32::from(leaves[y / 16 * 2 + 1][y % 16]) << 16)
    }

    #[inline(always)]
    pub fn quarter(&self, quarter: usize) -> Leaf {
        array::from_fn(|y| (self.row(quarter / 2 % 2 * 16 + y) >> (quarter % 2 * 16)) as u16)
    }

    pub fn leaves(&self) -> [Leaf; 4] {
        [self.quarter(0), self.quarter(1), self.quarter(2), self.quarter(3)]
    }
}

logic!(Tile, |a, b| and: a.zip(&b, |a, b| a & b), or: a.zip(&b, |a, b| a | b), xor: a.zip(&b, |a, b| a ^ b));
