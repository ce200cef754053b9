//! Squares of cells, laid out for the vector registers.

use std::array;

use crate::tree::Leaf;

/// 32 x 32 cells. A row is a `u32` whose bit x is column x.
///
/// Rows are dealt out to four vectors like cards: vector i holds rows i, i + 4, i + 8 and so on. The
/// rows above and below are then in the same lane of another vector, and only two of the eight
/// vertical neighbours of the four vectors need a lane shuffle.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, align(64))]
pub(crate) struct Tile(pub(super) [[u32; 8]; 4]);

impl Tile {
    pub const LEVEL: u32 = 5;
    pub const EMPTY: Tile = Tile([[0; 8]; 4]);

    #[inline(always)]
    pub fn from_rows(row: impl Fn(usize) -> u32) -> Tile {
        Tile(array::from_fn(|vector| array::from_fn(|lane| row(4 * lane + vector))))
    }

    #[inline(always)]
    pub fn row(&self, y: usize) -> u32 {
        self.0[y % 4][y / 4]
    }

    pub fn row_mut(&mut self, y: usize) -> &mut u32 {
        &mut self.0[y % 4][y / 4]
    }

    /// Combines two tiles row by row.
    #[inline(always)]
    pub fn zip(&self, other: &Tile, combine: impl Fn(u32, u32) -> u32) -> Tile {
        Tile(array::from_fn(|vector| array::from_fn(|lane| combine(self.0[vector][lane], other.0[vector][lane]))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.as_flattened().iter().fold(0, |all, row| all | row) == 0
    }

    pub fn population(&self) -> u32 {
        if self.is_empty() { 0 } else { self.0.as_flattened().iter().map(|row| row.count_ones()).sum() }
    }

    /// The tile with these quarters: NW, NE, SW, SE.
    pub fn from_leaves(leaves: [&Leaf; 4]) -> Tile {
        Tile::from_rows(|y| u32::from(leaves[y / 16 * 2][y % 16]) | u32::from(leaves[y / 16 * 2 + 1][y % 16]) << 16)
    }

    pub fn leaves(&self) -> [Leaf; 4] {
        array::from_fn(|q| array::from_fn(|y| (self.row(q / 2 * 16 + y) >> (q % 2 * 16)) as u16))
    }
}

/// A leaf with its rows dealt out as in a [`Tile`], so that a few shuffles join four into one: as
/// sixteen `u16`s it is rows 0, 4, 8, 12, 1, 5, 9, 13 and so on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct PackedLeaf(pub [u32; 8]);

impl PackedLeaf {
    #[inline(always)]
    pub fn pack(leaf: &Leaf) -> PackedLeaf {
        PackedLeaf(bytemuck::cast(transpose(leaf)))
    }

    #[inline(always)]
    pub fn unpack(&self) -> Leaf {
        transpose(&bytemuck::cast(self.0))
    }
}

#[inline(always)]
fn transpose(rows: &Leaf) -> Leaf {
    array::from_fn(|i| rows[i % 4 * 4 + i / 4])
}
