//! Where a tile has changed, and which tiles must therefore be stepped.

use super::vector::{Portable, Tiling};
use super::{Links, Tile};

/// For the first [`Changes::REACH`] columns, all columns and the last few: a bit for each band of as many rows in which
/// a cell has changed. Either byte may have it, as suits the vectors.
#[derive(Clone, Copy)]
pub(crate) struct Changes(pub [u16; 3]);

impl Changes {
    /// So many rows are one lane of each plane.
    pub const REACH: u32 = 4;
    pub(super) const WEST: u32 = (1 << Changes::REACH) - 1;
    pub(super) const EAST: u32 = Changes::WEST.reverse_bits();

    #[inline(always)]
    pub fn of(cells: &Tile) -> Changes {
        Portable::changes(Portable::load_tile(cells))
    }

    #[inline(always)]
    pub fn at(column: u32, row: usize) -> Changes {
        let band = |columns: u32| (columns >> column & 1) as u16 * (1 << (row / Changes::REACH as usize));
        Changes([band(Changes::WEST), band(u32::MAX), band(Changes::EAST)])
    }

    /// Adds changes that no neighbour can see.
    #[inline(always)]
    pub(super) fn and_within(self, Changes([_, hidden, _]): Changes) -> Changes {
        let Changes([west, all, east]) = self;
        Changes([west, all | u16::from(hidden != 0) << 4, east])
    }

    /// The tile and its neighbours, as far as the changes are within reach of them, laid out as their [`Links`] are.
    #[inline(always)]
    pub fn reached(self) -> u16 {
        let column = |bands: u16| {
            let (north, south) = (u16::from(bands & 0x0101 != 0), u16::from(bands & 0x8080 != 0));
            north | u16::from(bands != 0) << Links::STRIDE | south << (2 * Links::STRIDE)
        };
        column(self.0[0]) | column(self.0[1]) << 1 | column(self.0[2]) << 2
    }
}
