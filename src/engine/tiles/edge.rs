//! The edge of a bounded grid, as tiles see it.
//!
//! Cells outside the grid are never stepped. Those that touch it hold images of the cells that they
//! stand for, and an image is rewritten whenever its cell changes.

use super::chunk::{Chunk, OWN, Place};
use crate::Cell;
use crate::kernel::Tile;
use crate::rule::Topology;
use crate::tree::{Y_OFFSET, ones};

pub struct Edge {
    pub topology: Topology,
    /// The first and last column and row, in the tree's coordinates. `None` is an infinite side.
    columns: Option<(i64, i64)>,
    rows: Option<(i64, i64)>,
}

impl Edge {
    pub fn new(topology: Topology) -> Edge {
        let (first, last) = (topology.extent().top_left(), topology.extent().bottom_right());
        let columns = (topology.width != 0).then_some((first.x, last.x));
        let rows = (topology.height != 0).then(|| (first.y - Y_OFFSET as i64, last.y - Y_OFFSET as i64));
        Edge { topology, columns, rows }
    }

    /// The cells of a tile that are inside the grid by at least `margin`.
    #[inline(always)]
    pub fn inside(&self, (x, y): Place, margin: i64) -> Tile {
        let (columns, rows) = (span(self.columns, x, margin), span(self.rows, y, margin));
        Tile::from_rows(|y| if rows & 1 << y != 0 { columns } else { 0 })
    }

    /// Sorts a new chunk's tiles into inner ones, edge ones and those outside.
    pub fn classify(&self, chunk: &mut Chunk) {
        for position in ones(OWN) {
            let (x, y) = chunk.tile_place(position as usize);
            if span(self.columns, x, 1) & span(self.rows, y, 1) != u32::MAX {
                chunk.inner &= !(1 << position);
                chunk.edge |= u64::from(span(self.columns, x, 0) != 0 && span(self.rows, y, 0) != 0) << position;
            }
        }
    }

    /// Lists the cells of `marked` that lie along the edge, each with its state in `cells`.
    #[inline(always)]
    pub fn list(&self, place: Place, marked: &Tile, cells: &Tile, list: &mut Vec<(Cell, bool)>) {
        let along = marked.zip(&self.inside(place, 1), |marked, inner| marked & !inner);
        let rows = (0..32).fold(0, |rows, y| rows | u64::from(along.row(y) != 0) << y);
        for y in ones(rows) {
            for x in ones(along.row(y as usize).into()) {
                let cell = Cell::new(place.0 * 32 + i64::from(x), place.1 * 32 + i64::from(y) + Y_OFFSET as i64);
                list.push((cell, cells.row(y as usize) >> x & 1 == 1));
            }
        }
    }
}

/// Which of the 32 columns or rows of tile number `tile` are within the range by at least `margin`.
#[inline(always)]
fn span(range: Option<(i64, i64)>, tile: i64, margin: i64) -> u32 {
    let below = |end: i64| ((1u64 << (end - tile * 32).clamp(0, 32)) - 1) as u32;
    range.map_or(u32::MAX, |(first, last)| below(last + 1 - margin) & !below(first + margin))
}
